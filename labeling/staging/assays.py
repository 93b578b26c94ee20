"""Each assay's cut-offs, which a vet confirms or changes."""

from dataclasses import asdict, dataclass, field

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.history.services import record
from labeling.hormones.services import standing_results
from labeling.jobs.kinds import Kind
from labeling.jobs.services import enqueue
from labeling.staging.evidence import CutOffs, assay_key
from labeling.staging.levels import LITERATURE
from labeling.staging.models import CutOffVersion

LARGEST = 100_000


@dataclass
class Assay:
    name: str
    results: int = 0
    versions: list[CutOffVersion] = field(default_factory=list)  # the latest first

    @property
    def confirmed(self) -> CutOffVersion | None:
        return self.versions[0] if self.versions else None

    @property
    def cut_offs(self) -> CutOffs:
        return self.confirmed.cut_offs if self.confirmed else LITERATURE


def assays_of(farm: Farm) -> dict[str, Assay]:
    """By `assay_key`."""
    assays: dict[str, Assay] = {}
    for name, count in standing_results(farm).values_list("assay").annotate(Count("pk")).order_by("assay"):
        assays.setdefault(assay_key(name), Assay(name)).results += count
    for version in CutOffVersion.objects.filter(farm=farm).select_related("author").order_by("-number"):
        assays.setdefault(version.assay, Assay(version.assay)).versions.append(version)
    return assays


@transaction.atomic
def confirm_cut_offs(member: Member, *, assay: str, cut_offs: CutOffs, note: str = "") -> CutOffVersion:
    """Store them as the assay's next version. If they differ from the last, a job restages the farm."""
    member.require(Action.ENTER_RESULTS)
    _check(cut_offs)
    member.farm.lock()
    last = CutOffVersion.objects.filter(farm=member.farm, assay=assay_key(assay)).order_by("number").last()
    version = CutOffVersion.objects.create(
        farm=member.farm,
        assay=assay_key(assay),
        number=last.number + 1 if last else 1,
        values=asdict(cut_offs),
        note=note,
        author=member.user,
    )
    record(member, "cut_offs.confirmed", version)
    if cut_offs != (last.cut_offs if last else LITERATURE):
        enqueue(member.farm, Kind.RESTAGE, by=member.user)
    return version


def _check(lines: CutOffs) -> None:
    for name, value in asdict(lines).items():
        if name.endswith("times_baseline") and not 1 < value < LARGEST:
            raise RefusedError(_("A multiple of her baseline must be more than 1."), name)
        if name != "usable" and not 0 < value < LARGEST:
            raise RefusedError(_("A cut-off must lie between 0 and %d.") % LARGEST, name)
    if lines.p4_luteal < lines.p4_low:
        raise RefusedError(_("P4 cannot be luteal while it is still low."), "p4_luteal")
    if lines.e2_high_without_baseline < lines.e2_low_without_baseline:
        raise RefusedError(_("E2 cannot be high while it is still low."), "e2_high_without_baseline")

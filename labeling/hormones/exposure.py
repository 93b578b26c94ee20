"""Who has seen whose hormones. Blind readings by those people are reported apart."""

from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import chain, islice, product

from django.db.models import Exists, Min, OuterRef

from labeling.accounts.models import Member
from labeling.annotations.models import Revision
from labeling.herd.models import Pig, PigMerge
from labeling.hormones.models import LabResult, ResultsSeen
from labeling.staging.models import FrameStage
from labeling.staging.verdicts import Certainty

PIGS_PER_QUERY = 5000


def note_results_seen(member: Member, pig_ids: Iterable[int | None]) -> None:
    """Call this wherever a sow's results, or the stage that they support, are shown or handed over.
    It is one read, and a write only the first time. A sow with neither is passed over."""
    remaining = iter({pig_id for pig_id in pig_ids if pig_id})
    # Herd records alone can give a stage.
    staged = FrameStage.objects.filter(pig=OuterRef("pk"), certainty__in=[Certainty.FIRM, Certainty.PROBABLE])
    while some := list(islice(remaining, PIGS_PER_QUERY)):
        unseen = Pig.objects.filter(
            Exists(LabResult.objects.filter(pig=OuterRef("pk"))) | Exists(staged),
            ~Exists(ResultsSeen.objects.filter(user=member.user_id, pig=OuterRef("pk"))),
            farm=member.farm_id,
            pk__in=some,
        )
        sights = [
            ResultsSeen(farm_id=member.farm_id, user_id=member.user_id, pig_id=pig_id)
            for pig_id in unseen.order_by().values_list("pk", flat=True)
        ]
        ResultsSeen.objects.bulk_create(sights, ignore_conflicts=True)


def first_sights(farm_id: int, user_ids: Collection[int]) -> dict[tuple[int, int], datetime]:
    """When each person first knew of each sow's results, by user and pig. Having entered them counts, as does
    labelling her eyes with the hormones showing, and what was seen of a pig since merged into her."""
    noted = ResultsSeen.objects.filter(farm=farm_id, user__in=user_ids)
    entered = LabResult.objects.filter(farm=farm_id, entered_by__in=user_ids)
    beside_hormones = Revision.objects.filter(farm=farm_id, author__in=user_ids, hormones_visible=True)
    sights: dict[tuple[int, int], datetime] = {}

    def note(user: int, pig: int, at: datetime) -> None:
        sights[user, pig] = min(at, sights.get((user, pig), at))

    for user, pig, at in chain(
        noted.values_list("user", "pig", "created_at"),
        entered.values_list("entered_by", "pig").annotate(Min("created_at")),
        beside_hormones.values_list("author", "frame__pig").annotate(Min("created_at")),
    ):
        note(user, pig, at)
    for merge, user in product(PigMerge.objects.filter(farm=farm_id).order_by("pk"), user_ids):
        if not merge.undone_at and (at := sights.get((user, merge.merged_id))):
            note(user, merge.kept_id, at)
        # While they were one, the page of the one that was kept showed the other's results too.
        if merge.undone_at and (at := sights.get((user, merge.kept_id))) and at < merge.undone_at:
            note(user, merge.merged_id, max(at, merge.created_at))
    return sights

import re
from datetime import date, datetime

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError, refusing_duplicates
from labeling.herd.models import Identifier, Pen, Pig, Placement
from labeling.history.services import apply_changes, record
from labeling.times import check_year

PIG_FIELDS = ["name", "rfid", "sex", "breed", "birth_date", "parity", "pen", "stall"]


def find_pigs(farm: Farm, search: str = "") -> QuerySet[Pig]:
    """By any tag that she wears or has worn."""
    pigs = Pig.objects.filter(farm=farm).prefetch_related("identifiers", "placements__pen")
    if search := search.replace("\0", "").strip():
        tags = Identifier.objects.filter(farm=farm, value__icontains=search)
        return pigs.filter(pk__in=tags.values("pig"))
    return pigs


def pig_wearing(farm: Farm, tag: str) -> Pig:
    """By the number on her present ear tag or electronic tag."""
    worn = Identifier.objects.filter(farm=farm, until=None, value__iexact=tag).order_by("-kind")
    if identifier := worn.select_related("pig").first():
        return identifier.pig
    raise RefusedError(_("No pig wears the tag %s. Add her under Pigs first.") % tag, "pig")


@transaction.atomic
def save_pig(
    member: Member,
    pig: Pig | None = None,
    *,
    name: str,
    rfid: str = "",
    sex: str = Pig.Sex.FEMALE,
    breed: str = "",
    birth_date: date | None = None,
    parity: int | None = None,
    pen: Pen | None = None,
    stall: str = "",
) -> Pig:
    """Add a pig, or change the one given. A new tag or pen counts from now; the old one stays on record."""
    member.require(Action.EDIT_HERD, pig, pen)
    check_year(birth_date, "birth_date")
    if birth_date and birth_date > timezone.localdate(timezone=member.farm.zone):
        raise RefusedError(_("The birth date is in the future."), "birth_date")
    if stall and not pen:
        raise RefusedError(_("Choose the pen that this stall is in."), "pen")
    now = timezone.now() if pig else None
    pig = Pig.objects.select_for_update(no_key=True).get(pk=pig.pk) if pig else Pig(farm=member.farm)
    changes = apply_changes(pig, name=name, sex=sex, breed=breed, birth_date=birth_date, parity=parity)
    pig.save()
    _tag(pig, Identifier.Kind.VISUAL, name, now, field="name")
    _tag(pig, Identifier.Kind.RFID, _checked_rfid(rfid), now, field="rfid")
    _place(pig, pen, stall, now)
    record(member, "pig.saved", pig, **changes)
    return pig


def _checked_rfid(text: str) -> str:
    digits = re.sub(r"[ .\-]", "", text)
    if digits and not re.fullmatch(r"[0-9]{15}", digits):
        raise RefusedError(_("An electronic tag's number has 15 digits."), "rfid")
    return digits


def _tag(pig: Pig, kind: str, value: str, now: datetime | None, *, field: str) -> None:
    worn = pig.identifiers.filter(kind=kind, until=None)
    if worn.filter(value=value).exists():
        return
    worn.update(until=now)
    if value:
        same_number = Identifier.objects.filter(farm=pig.farm, kind=kind, value__iexact=value)
        since = now or same_number.aggregate(freed=Max("until"))["freed"]
        with refusing_duplicates(_("Another pig already wears the tag %s.") % value, field):
            Identifier.objects.create(farm=pig.farm, pig=pig, kind=kind, value=value, since=since)


def _place(pig: Pig, pen: Pen | None, stall: str, now: datetime | None) -> None:
    if (pig.pen, pig.stall) == (pen, stall):
        return
    pig.placements.filter(until=None).update(until=now)
    if pen:
        Placement.objects.create(farm=pig.farm, pig=pig, pen=pen, stall=stall, since=now)

from collections.abc import Iterable
from datetime import date
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.identifiers import put_on, refresh_name, take_off
from labeling.herd.locks import lock_pig
from labeling.herd.models import Identifier, Pen, Pig, Placement
from labeling.herd.moves import place
from labeling.herd.numbers import keys_of, read_number, tidy
from labeling.herd.periods import Boundary, When, this_minute
from labeling.herd.renaming import renaming_frames
from labeling.herd.wearers import Wearers
from labeling.history.services import apply_changes, record
from labeling.times import check_year

PIG_FIELDS = ["name", "rfid", "sex", "breed", "birth_date", "parity", "pen", "stall", "provisional"]
MAX_PARITY = 30


def find_pigs(farm: Farm, search: str = "") -> QuerySet[Pig]:
    """By part of any number that she wears or has worn. Removed pigs are among them."""
    pigs = Pig.objects.filter(farm=farm).prefetch_related("identifiers", "placements__pen")
    if search := tidy(search):
        spellings = {search, search.replace(" ", ""), *(value for _kind, value in keys_of(search))}
        matching = Q(*(Q(value__icontains=text) for text in spellings), _connector=Q.OR)
        return pigs.filter(pk__in=Identifier.objects.filter(matching, farm=farm).values("pig"))
    return pigs


def in_pen(pigs: QuerySet[Pig], pen_id: int) -> QuerySet[Pig]:
    return pigs.filter(pk__in=Placement.objects.filter(pen=pen_id, until=None).values("pig"))


def pig_wearing(farm: Farm, tag: str, times: Iterable[When | None] = ()) -> Pig:
    """By a number that a person typed for pictures taken at these times."""
    return Pig.objects.get(pk=Wearers(farm).meant(tag, list(filter(None, times))))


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
    provisional: bool = False,
    since: When | None = None,
) -> Pig:
    """Add a pig, or change the one given.

    A change of tag or place counts from `since`, else from now. A new pig has had her place from `since`,
    and her tags for as long as they were free.
    """
    member.require(Action.EDIT_HERD, pig, pen)
    check_details(member.farm.zone, birth_date, parity)
    start = Boundary.at(since or (timezone.now() if pig else None), member.farm.zone, "since")
    if pig:
        pig = lock_pig(member, pig)
        worn = {Identifier.Kind.VISUAL: pig.name, Identifier.Kind.RFID: pig.rfid}
    else:
        member.farm.lock()
        pig, worn = Pig(farm=member.farm), {}
    changes = apply_changes(
        pig, sex=sex, breed=breed, birth_date=birth_date, parity=parity, provisional=provisional
    )
    pig.save()
    for kind, field, text in ((Identifier.Kind.VISUAL, "name", name), (Identifier.Kind.RFID, "rfid", rfid)):
        old = worn.get(kind, "")
        if text != old or (field == "name" and not old):
            new = read_number(kind, text, field) if text or field == "name" else ""
            changes |= (
                {field: [old, new]}
                if _retag(pig, kind, old, new, start if worn else Boundary(), field)
                else {}
            )
    pig.name = tidy(name)
    refresh_name(pig)
    if (pig.pen, pig.stall) != (pen, stall):
        with renaming_frames(member, Placement.objects.filter(pig=pig)):
            place(pig, pen, stall, start if start.moment else _first_start(member.farm, pen, stall))
        changes["place"] = [pen and pen.pk, stall]
    record(member, "pig.saved", pig, **changes)
    events.publish(member.farm_id, "herd", pig=pig.pk)
    return pig


def check_details(zone: ZoneInfo, birth_date: date | None, parity: int | None) -> None:
    check_year(birth_date, "birth_date")
    if birth_date and birth_date > timezone.localdate(timezone=zone):
        raise RefusedError(_("The birth date is in the future."), "birth_date")
    if parity and parity > MAX_PARITY:
        raise RefusedError(_("A parity cannot be above %d.") % MAX_PARITY, "parity")


def _retag(pig: Pig, kind: str, old: str, new: str, start: Boundary, field: str) -> bool:
    worn = {tag.value: tag for tag in pig.identifiers.filter(kind=kind, until=None)}
    if new in worn:
        return False
    if old in worn:
        take_off(pig, worn[old], start, Identifier.Reason.REPLACED, field=field)
    if new:
        put_on(pig, kind, new, start, field=field)
    return True


def _first_start(farm: Farm, pen: Pen | None, stall: str) -> Boundary:
    """She cannot always have been in a stall that another pig has left."""
    left = Placement.objects.filter(farm=farm, pen=pen, stall__iexact=tidy(stall), until__isnull=False)
    return Boundary(this_minute() if left.exists() else None)

"""Pigs known only by a number in somebody's records, until they are confirmed or merged."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, QuerySet

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Identifier, Pig, Placement
from labeling.herd.numbers import Key, key_of, read_number
from labeling.herd.periods import Span, When
from labeling.herd.wearers import UnknownTagError, Wearers
from labeling.history.services import record
from labeling.tables.models import TableImport


@transaction.atomic
def add_provisional_pigs(
    member: Member, sightings: Iterable[tuple[str, When]], *, table_import: TableImport | None = None
) -> list[Pig]:
    """One pig for each number that nobody wore at its time. She wears it for as long as it was free.

    Numbers that are known, ambiguous or mangled are passed over. Make a new `Wearers` afterwards.
    """
    member.require(Action.EDIT_HERD, table_import)
    member.farm.lock()
    wearers = Wearers(member.farm)
    wanted: dict[tuple[Key, Span], Identifier] = {}
    for text, when in sightings:
        if number := _unknown_number(wearers, text, when):
            tag = Identifier(farm=member.farm, kind=number[0], value=number[1])
            tag.start, tag.end = wearers.free_period(text, when)
            tag.reason = Identifier.Reason.REUSED if tag.until else ""
            wanted.setdefault((key_of(*number), tag.span), tag)
    for tag in wanted.values():
        tag.pig = Pig(farm=member.farm, name=tag.value, provisional=True, table_import=table_import)
    pigs = Pig.objects.bulk_create(tag.pig for tag in wanted.values())
    Identifier.objects.bulk_create(wanted.values())
    if pigs:
        record(member, "pigs.provisional", table_import or member.farm, pigs=[pig.pk for pig in pigs])
        events.publish(member.farm_id, "herd")
    return pigs


@transaction.atomic
def remove_unused_pigs(member: Member, pigs: QuerySet[Pig]) -> int:
    """Delete those of whom nothing is on record but tags and places. Returns how many."""
    member.require(Action.EDIT_HERD)
    member.farm.lock()
    unused = pigs.filter(farm=member.farm)
    for relation in relations_to_pig():
        if relation.related_model not in {Identifier, Placement}:
            rows = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            unused = unused.exclude(Exists(rows))
    names = dict(unused.values_list("pk", "name"))
    if names:
        unused.delete()
        record(member, "pigs.deleted", member.farm, pigs=names)
        events.publish(member.farm_id, "herd")
    return len(names)


def relations_to_pig() -> list[ManyToOneRel]:
    return [field for field in Pig._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel)]


def _unknown_number(wearers: Wearers, text: str, when: When) -> tuple[str, str] | None:
    try:
        wearers.pig_id(text, when)
    except UnknownTagError:
        for kind in (Identifier.Kind.RFID, Identifier.Kind.VISUAL):
            try:
                return kind, read_number(kind, text)
            except RefusedError:
                continue
    except RefusedError:
        pass
    return None

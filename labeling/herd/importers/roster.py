"""Pigs with their tags and places in memory, so that a list can be tried on them before it is stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, field

from django.db.models import Q
from django.db.models.functions import Lower

from labeling.accounts.models import Farm
from labeling.herd.models import HerdEvent, Identifier, Pig, Placement
from labeling.herd.numbers import Key, key_of
from labeling.herd.snapshots import Snapshot, snapshot
from labeling.herd.stays import in_order


@dataclass(eq=False)
class Record:
    pig: Pig
    tags: list[Identifier] = field(default_factory=list)
    places: list[Placement] = field(default_factory=list)
    removal: HerdEvent | None = None  # a new one

    def draft(self) -> "Record":
        return Record(copy(self.pig), list(map(copy, self.tags)), list(map(copy, self.places)), self.removal)

    def snapshot(self) -> Snapshot:
        return {
            "pig": snapshot(self.pig),
            "tags": [snapshot(tag) for tag in sorted(self.tags, key=lambda tag: tag.pk or 0)],
            "places": [snapshot(place) for place in self.places],
        }


def records_of(pig_ids: Collection[int]) -> dict[int, Record]:
    pigs = Pig.objects.filter(pk__in=pig_ids).prefetch_related("identifiers", "placements")
    return {pig.pk: Record(pig, list(pig.identifiers.all()), in_order(pig.placements.all())) for pig in pigs}


class Roster:
    def __init__(self, farm: Farm) -> None:
        self._farm = farm
        self._by_number = defaultdict[Key, dict[Record, None]](dict)
        self._loaded: set[int] = set()

    def load(self, numbers: Iterable[str]) -> None:
        """Every pig that has worn one of these."""
        values = set(numbers)
        # SQLite lowers ASCII letters only.
        matching = Q(value__in=values) | Q(lowered__in={value.lower() for value in values})
        tags = Identifier.objects.alias(lowered=Lower("value")).filter(matching, farm=self._farm)
        for pig_id, record in records_of(set(tags.values_list("pig", flat=True)) - self._loaded).items():
            self._loaded.add(pig_id)
            self.note(record)

    def note(self, record: Record) -> None:
        for tag in record.tags:
            self._by_number[key_of(tag.kind, tag.value)][record] = None

    def wearings(self, key: Key) -> list[tuple[Record, Identifier]]:
        return [
            (record, tag)
            for record in self._by_number.get(key, {})
            for tag in record.tags
            if key_of(tag.kind, tag.value) == key
        ]

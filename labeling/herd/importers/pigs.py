from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labeling import events
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd import stays
from labeling.herd.importers.added import remove_added_pigs
from labeling.herd.importers.pig_plan import Planner
from labeling.herd.importers.pig_table import PIG_COLUMNS, PigRow, read_pigs
from labeling.herd.importers.roster import Record, records_of
from labeling.herd.models import HerdEvent, Identifier, Pen, Pig, Placement
from labeling.herd.removal import same_number
from labeling.herd.renaming import frames_showing, in_batches, rename_frames, renaming_frames
from labeling.herd.snapshots import Snapshot, restored, snapshot
from labeling.history.services import record as note_history
from labeling.staging.restage import restage_pigs
from labeling.tables.kinds import Importer
from labeling.tables.reader import Reader
from labeling.tables.report import Line, Verdict

Changed = dict[Record, Snapshot | None]  # each with what it was before; None for a new pig


class PigImporter(Importer[PigRow]):
    needs = Action.EDIT_HERD
    fields = PIG_COLUMNS
    hint = gettext_lazy(
        "A row for each pig. Only her ear tag or electronic tag is needed. "
        "A pig that is on record takes the details that are filled in."
    )
    example = (
        "Ear tag,Electronic tag,Sex,Breed,Birth date,Parity,Pen,Stall,Moved on,Removal date\r\n"
        "EXAMPLE,999 000000000001,Sow,Large White,2024-05-17,2,Breeding,12,2026-03-05,\r\n"
    )
    batch_size = 500

    def read(self, reader: Reader) -> list[PigRow]:
        self._rows = read_pigs(reader, self.member.farm.zone)
        return self._rows

    def preview(self, reader: Reader, entries: list[PigRow]) -> Iterator[Line]:
        planner = Planner(self.member.farm, reader, entries)
        for batch in self.batches(entries):
            yield from self._plan(reader, planner, batch)[0]

    def apply(self, reader: Reader, batch: list[PigRow]) -> tuple[list[Line], dict[str, Any]]:
        planner = Planner(self.member.farm, reader, self._rows)
        lines, changed = self._plan(reader, planner, batch)
        pens = self._store_pens(planner, changed)
        Pig.objects.bulk_create(record.pig for record, before in changed.items() if not before)
        pig_ids = [record.pig.pk for record in changed]
        with renaming_frames(self.member, Placement.objects.filter(pig__in=pig_ids)):
            self._store(changed)
        if changed:
            note_history(self.member, "pigs.imported", self.table_import, pigs=pig_ids)
            self._finish(pig_ids)
        after = records_of(pig_ids)
        pigs = [
            {
                "before": before,
                "after": after[record.pig.pk].snapshot(),
                "removal": record.removal and record.removal.pk,
            }
            for record, before in changed.items()
        ]
        return lines, {"pigs": pigs, "pens": pens}

    def undo(self, receipt: dict[str, Any]) -> list[str]:
        """Only for the pigs that are still as the file left them."""
        steps = {step["after"]["pig"]["id"]: step for step in receipt["pigs"]}
        untouched = {
            key for key, record in records_of(steps).items() if record.snapshot() == steps[key]["after"]
        }
        added = [key for key in untouched if not steps[key]["before"]]
        with renaming_frames(self.member, Placement.objects.filter(pig__in=untouched)):
            kept = self._take_back_added(added)
            for key, step in reversed(steps.items()):
                if key not in untouched or (step["before"] and not _put_back(step)):
                    kept.append(
                        _("%s has been changed since, and stays as she is.") % step["after"]["pig"]["name"]
                    )
        Pen.objects.filter(
            pk__in=receipt["pens"], placements=None, views=None, camera=None, frame=None
        ).delete()
        self._finish(list(untouched))
        return kept

    def _plan(self, reader: Reader, planner: Planner, batch: list[PigRow]) -> tuple[list[Line], Changed]:
        planner.roster.load(value for row in batch for value in row.tags.values())
        lines: list[Line] = []
        changed: Changed = {}
        for row in batch:
            try:
                known = planner.match(row)
                record = known or Record(Pig(farm=self.member.farm, table_import=self.table_import))
                before = record.snapshot() if record.pig.pk and record not in changed else None
                changes = planner.change(record, row)
            except RefusedError as refusal:
                key = "removed" if refusal.field == "at" else refusal.field or ""
                lines.append(reader.line(row.row, Verdict.LEFT_OUT, str(refusal), key))
                continue
            if changes:
                changed.setdefault(record, before)
            verdict = Verdict.ADD if not known else Verdict.CHANGE if changes else Verdict.SAME
            words = changes if not known and "visual" in row.tags else [row.name, *changes]
            lines.append(reader.line(row.row, verdict, " · ".join(words)))
        return lines, changed

    def _store_pens(self, planner: Planner, changed: Changed) -> list[int]:
        placed = [place for record in changed for place in record.places if place.pen_id < 0]
        names = {pen.pk: pen.name for pen in planner.pens.values()}
        pens = {
            key: Pen(farm=self.member.farm, name=names[key]) for key in {place.pen_id for place in placed}
        }
        Pen.objects.bulk_create(pens.values())
        for place in placed:
            place.pen = pens[place.pen_id]
        return [pen.pk for pen in pens.values()]

    def _store(self, changed: Changed) -> None:
        """Tags come off before any are put on, since a number may pass from one pig to the next."""
        for record, before in changed.items():
            rows: list[Any] = [*record.tags, *record.places, record.removal]
            for row in filter(None, rows):
                row.pig = record.pig
            if before:
                record.pig.save()
                stays.store(Placement.objects.filter(pig=record.pig), record.places)
                for tag in record.tags:
                    if tag.pk and snapshot(tag) not in before["tags"]:
                        tag.save()
        Identifier.objects.bulk_create(tag for record in changed for tag in record.tags if not tag.pk)
        Placement.objects.bulk_create(place for record in changed for place in record.places if not place.pk)
        removals = [record.removal for record in changed if record.removal]
        for removal in removals:
            removal.entered_by, removal.table_import = self.member.user, self.table_import
        HerdEvent.objects.bulk_create(removals)

    def _take_back_added(self, pig_ids: list[int]) -> list[str]:
        """Their places go first, and with them the names that stalls gave to frames."""
        Placement.objects.filter(pig__in=pig_ids).delete()
        for batch in in_batches(frames_showing(pig_ids)):
            rename_frames(batch)
        removals = HerdEvent.objects.filter(pig__in=pig_ids, table_import=self.table_import)
        events_before = list(removals)
        removals.delete()
        kept = remove_added_pigs(self.member, pig_ids)
        staying = set(Pig.objects.filter(pk__in=pig_ids).values_list("pk", flat=True))
        HerdEvent.objects.bulk_create(event for event in events_before if event.pig_id in staying)
        return kept

    def _finish(self, pig_ids: list[int]) -> None:
        restage_pigs(pig_ids)
        events.publish(self.member.farm_id, "herd")


def _put_back(step: dict[str, Any]) -> bool:
    """False if a number that she would get back has gone to another pig."""
    pig = restored(Pig, step["before"]["pig"])
    altered = (
        restored(Identifier, values)
        for values in step["before"]["tags"]
        if values not in step["after"]["tags"]
    )
    if any(same_number(tag).exclude(pig=pig).filter(tag.span.overlapping).exists() for tag in altered):
        return False
    pig.save()
    HerdEvent.objects.filter(pk=step["removal"] or 0).delete()
    pig.identifiers.all().delete()
    pig.placements.all().delete()
    Identifier.objects.bulk_create(restored(Identifier, values) for values in step["before"]["tags"])
    Placement.objects.bulk_create(restored(Placement, values) for values in step["before"]["places"])
    return True

"""A lab's results, matched to the farm's pigs and to what is on record."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Identifier, Pig, Placement
from labeling.herd.numbers import read_number
from labeling.herd.provisional import add_provisional_pigs, relations_to_pig, remove_unused_pigs
from labeling.herd.wearers import UnknownTagError, Wearers
from labeling.herd.words import ask_about_strangers
from labeling.hormones.entries import Entry, Outcome, Step, read_entry
from labeling.hormones.matching import match_steps
from labeling.hormones.models import LabResult, ResultsSeen
from labeling.hormones.planning import BATCH, LONGEST_REASON, apply_plan, plan_entries
from labeling.hormones.undoing import undo_results
from labeling.hormones.values import as_reported, unit_query, without_unit
from labeling.tables.kinds import Importer, Writing
from labeling.tables.lab.columns import FIELDS
from labeling.tables.lab.replicates import Well
from labeling.tables.lab.wells import WellReader
from labeling.tables.reader import Reader
from labeling.tables.report import Line, Verdict
from labeling.tables.times import Moment

VERDICTS = {Outcome.ADDED: Verdict.ADD, Outcome.CHANGED: Verdict.CHANGE, Outcome.UNCHANGED: Verdict.SAME}


class ResultImporter(Importer[Well]):
    needs = Action.ENTER_RESULTS
    fields = FIELDS
    hint = gettext_lazy(
        "A row for each draw with a column for each hormone, or a row for each hormone. "
        "It needs the pig's tag and the date of the draw."
    )
    example = "Sow,Date,Time,E2 (pg/mL),P4 (ng/mL),LH (ng/mL)\r\nEXAMPLE,2026-03-10,08:00,31.5,<0.2,0.8\r\n"
    batch_size = BATCH
    _wearers: Wearers | None = None

    def read(self, reader: Reader) -> list[Well]:
        wells = WellReader(reader)
        return wells.read(wells.tagged_rows())

    def batches(self, entries: list[Well]) -> Iterator[list[Well]]:
        """A sample's wells must be matched together, and a sow is best restaged once."""
        return self.batches_by(entries, lambda well: (well.tag.casefold(), well.drawn.year))

    def preview(self, reader: Reader, entries: list[Well]) -> Iterator[Line]:
        unknown = dict.fromkeys(well.tag for well in entries if isinstance(self._pig(well), UnknownTagError))
        adds_pigs = bool(unknown) and ask_about_strangers(reader, list(unknown))
        queries: list[Line] = []
        for batch in self.batches(entries):
            known, strangers, refusals = self._identify(reader, batch, keep_strangers=adds_pigs)
            self.exposes.update(entry.pig_id for _well, entry in known)
            planned = list(self._plan(known, strangers))
            queries += [_line(reader, *pair) for pair in planned if pair[1].outcome == Outcome.QUERIED]
            if _is_confirmed(reader) and any(step.outcome == Outcome.QUERIED for _well, step in planned):
                planned = list(self._plan(_confirmed(known), _confirmed(strangers)))
            yield from refusals
            yield from (_line(reader, *pair) for pair in planned)
        if queries:
            others = ngettext(
                "%d other value is as doubtful.", "%d other values are as doubtful.", len(queries) - 1
            )
            question = f"{min(queries)} {others % (len(queries) - 1) if queries[1:] else ''}".strip()
            options = {"import": _("The unit is right"), "leave-out": _("Leave such values out")}
            reader.ask("unusual", question, options, remember=False)

    def begin(self, reader: Reader, entries: list[Well], writing: Writing) -> None:
        if reader.mapping.answers.get("strangers") != "add":
            return
        sightings: dict[tuple[str, Moment], None] = {}
        for batch in self.batches(entries):
            _known, strangers, _refusals = self._identify(reader, batch, keep_strangers=True)
            steps = self._plan([], _confirmed(strangers) if _is_confirmed(reader) else strangers)
            sightings |= {(well.tag, well.drawn): None for well, step in steps if step.writes}
        with writing():
            add_provisional_pigs(self.member, sightings, table_import=self.table_import)
        self._wearers = None

    def apply(self, reader: Reader, batch: list[Well]) -> tuple[list[Line], None]:
        known, _strangers, refusals = self._identify(reader, batch)
        if (
            Pig.objects.filter(pk__in={entry.pig_id for _well, entry in known})
            .exclude(merged_into=None)
            .exists()
        ):
            self._wearers = None
            known, _strangers, refusals = self._identify(reader, batch)
        self.exposes.update(entry.pig_id for _well, entry in known)
        known = _confirmed(known) if _is_confirmed(reader) else known
        plan = plan_entries(self.member, (entry for _well, entry in known))
        reason = _("Corrected report: %s") % self.table_import.file_name
        apply_plan(self.member, plan, reason=reason[:LONGEST_REASON], table_import=self.table_import)
        lines = [_line(reader, well, step) for (well, _entry), step in zip(known, plan.steps, strict=True)]
        return refusals + lines, None

    def undo_rest(self, writing: Writing) -> list[str]:
        undo_results(self.member, self.table_import, writing=writing)
        pigs = Pig.objects.filter(table_import=self.table_import)
        ids = list(pigs.filter(provisional=True).values_list("pk", flat=True))
        for start in range(0, len(ids), 100):
            with writing():
                self._drop_pigs(ids[start : start + 100])
        kept = pigs.count()
        message = ngettext(
            "%d pig that the file added stays, since she was confirmed or has other records.",
            "%d pigs that the file added stay, since they were confirmed or have other records.",
            kept,
        )
        return [message % kept] if kept else []

    def _drop_pigs(self, ids: list[int]) -> None:
        """Those known only from this file go, and with them the withdrawn results that point at them."""
        self.member.farm.lock()
        pigs = Pig.objects.filter(pk__in=ids, provisional=True, merged_into=None)
        for relation in relations_to_pig():
            if (model := relation.field.model) not in (Identifier, Placement, ResultsSeen):
                rows = model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
                pigs = pigs.exclude(
                    Exists(rows.exclude(table_import=self.table_import) if model is LabResult else rows)
                )
        unused = list(pigs.values_list("pk", flat=True))
        LabResult.objects.filter(pig__in=unused).delete()
        ResultsSeen.objects.filter(pig__in=unused).delete()
        remove_unused_pigs(self.member, Pig.objects.filter(pk__in=unused))

    def _pig(self, well: Well) -> int | RefusedError:
        self._wearers = self._wearers or Wearers(self.member.farm)
        try:
            return self._wearers.pig_id(well.tag, well.drawn)
        except RefusedError as refusal:
            return refusal

    def _identify(
        self, reader: Reader, wells: list[Well], *, keep_strangers: bool = False
    ) -> tuple[list[tuple[Well, Entry]], list[tuple[Well, Entry]], list[Line]]:
        """The wells of known pigs; those of pigs to be added, under stand-in ids; and the rows left out."""
        known, strangers, refusals = [], [], []
        stand_ins: dict[str, int] = {}
        for row, grouped in groupby(wells, lambda well: well.row):
            of_row = list(grouped)
            pig = self._pig(of_row[0])
            if keep_strangers and isinstance(pig, UnknownTagError) and _could_be_worn(of_row[0].tag):
                stand_in = stand_ins.setdefault(of_row[0].tag.casefold(), -1 - len(stand_ins))
                strangers += [(well, self._entry(well, stand_in)) for well in of_row]
            elif isinstance(pig, RefusedError):
                refusals.append(reader.line(row, Verdict.LEFT_OUT, str(pig), "pig"))
            else:
                known += [(well, self._entry(well, pig)) for well in of_row]
        return known, strangers, refusals

    def _entry(self, well: Well, pig_id: int) -> Entry:
        return Entry(
            *(pig_id, well.hormone, well.drawn, well.text, well.unit, well.assay, well.number),
            lab=self.table_import.source,
            method=well.method,
            specimen=well.specimen,
            limit=well.limit,
            cut=well.cut,
            decimal_mark=well.decimal_mark,
        )

    def _plan(
        self, known: list[tuple[Well, Entry]], strangers: list[tuple[Well, Entry]]
    ) -> Iterator[tuple[Well, Step]]:
        steps = plan_entries(self.member, (entry for _well, entry in known)).steps
        fresh = [read_entry(self.member.farm, entry) for _well, entry in strangers]
        if readable := [step for step in fresh if step.measurement]:
            match_steps(self.member.farm, readable, revive=False)
        for step in readable:
            assert step.measurement
            if (
                step.writes
                and not step.entry.confirmed
                and (query := unit_query(step.entry.analyte, step.measurement))
            ):
                step.outcome, step.message = Outcome.QUERIED, query
        return zip((well for well, _entry in known + strangers), steps + fresh, strict=True)


def _could_be_worn(tag: str) -> bool:
    try:
        return bool(read_number(Identifier.Kind.VISUAL, tag))
    except RefusedError:
        return False


def _is_confirmed(reader: Reader) -> bool:
    return reader.mapping.answers.get("unusual") == "import"


def _confirmed(pairs: list[tuple[Well, Entry]]) -> list[tuple[Well, Entry]]:
    return [(well, replace(entry, confirmed=True)) for well, entry in pairs]


def _line(reader: Reader, well: Well, step: Step) -> Line:
    if step.outcome not in VERDICTS:
        return reader.line(
            well.row, Verdict.LEFT_OUT, step.message or _("It has no result."), column=well.column
        )
    text, own_unit = without_unit(well.text)
    drawn = well.drawn.isoformat()[:16].replace("T", " ")
    if step.time_known and step.drawn_at:
        drawn = step.drawn_at.astimezone(reader.zone).isoformat(" ")[:16]
    parts = [well.tag, drawn, f"{well.hormone} {as_reported(text, own_unit or well.unit)}"]
    if step.was:
        parts.append(_("was %s") % step.was)
    if step.message:
        parts.append(step.message)
    return reader.line(well.row, VERDICTS[step.outcome], " · ".join(parts), column=well.column)

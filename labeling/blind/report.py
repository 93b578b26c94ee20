"""A closed batch's readings beside the stage that the hormones give today."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import LabelledObject
from labeling.blind.models import BlindBatch, BlindReading
from labeling.blind.statistics import Pair, Score, score
from labeling.hormones.exposure import first_sights
from labeling.staging.models import FrameStage
from labeling.staging.verdicts import Certainty


@dataclass(frozen=True)
class Line:
    reading: BlindReading
    sow: int
    hormones: str
    certainty: str
    exposed: bool  # the reader had entered or opened her results by then

    @property
    def counts(self) -> bool:
        return not self.reading.late and self.certainty in (Certainty.FIRM, Certainty.PROBABLE)


@dataclass(frozen=True)
class Scores:
    firm: Score
    probable: Score

    @property
    def readings(self) -> int:
        return self.firm.readings + self.probable.readings


@dataclass(frozen=True)
class ReaderScores:
    name: str
    blind: Scores
    exposed: Scores


@dataclass(frozen=True)
class Report:
    blind: Scores
    exposed: Scores
    readers: list[ReaderScores]
    without_stage: int  # readings of eyes for which the hormones no longer give one
    late: int


def report_of(member: Member, batch: BlindBatch) -> Report:
    lines = lines_of(member, batch)
    readers = []
    for reader in sorted(batch.readers.all(), key=lambda reader: reader.name):
        own = [line for line in lines if line.reading.reader_id == reader.pk]
        readers.append(ReaderScores(reader.name, _scores(own, exposed=False), _scores(own, exposed=True)))
    late = sum(line.reading.late for line in lines)
    without_stage = sum(not line.counts for line in lines) - late
    return Report(_scores(lines, exposed=False), _scores(lines, exposed=True), readers, without_stage, late)


def lines_of(member: Member, batch: BlindBatch) -> list[Line]:
    """Each reader's last word on each eye before the batch closed, and their last one after, if any."""
    member.require(Action.VIEW, batch)
    if not batch.closed_at:
        raise PermissionDenied(_("Nothing is revealed to anybody until the batch is closed."))
    items = batch.items.in_bulk()
    readings = BlindReading.objects.filter(item__batch=batch).order_by("pk")
    last = {(reading.item_id, reading.reader_id, reading.late): reading for reading in readings}
    frames = batch.items.values("frame")
    # She may have been named otherwise since the batch was made.
    eyes = LabelledObject.objects.filter(frame__in=frames).values_list("frame", "shape_id", "pig")
    named = {(frame, shape): pig for frame, shape, pig in eyes}
    sows = {pk: named.get((item.frame_id, item.shape_id), item.pig_id) for pk, item in items.items()}
    stages = FrameStage.objects.filter(frame__in=frames).values_list("frame", "pig", "stage", "certainty")
    calls = {(frame, pig): (stage, certainty) for frame, pig, stage, certainty in stages}
    sights = first_sights(batch.farm_id, {reader for _item, reader, _late in last})
    lines = []
    for reading in last.values():
        reading.item = item = items[reading.item_id]
        sow = sows[item.pk] or item.pig_id
        call = calls.get((item.frame_id, sows[item.pk] or 0), ("unknown", Certainty.UNKNOWN))
        seen_at = sights.get((reading.reader_id, sow))
        lines.append(Line(reading, sow, *call, exposed=bool(seen_at and seen_at <= reading.created_at)))
    return lines


def _scores(lines: Iterable[Line], *, exposed: bool) -> Scores:
    pairs: dict[str, list[Pair]] = {Certainty.FIRM: [], Certainty.PROBABLE: []}
    for line in lines:
        if line.counts and line.exposed == exposed:
            pairs[line.certainty].append(Pair(line.sow, line.hormones, line.reading.stage))
    return Scores(score(pairs[Certainty.FIRM]), score(pairs[Certainty.PROBABLE]))

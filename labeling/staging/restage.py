"""Keeping each frame's hormone stage up to date, and reopening labels that it comes to contradict.

Frames are locked before pigs, as saving a label does it. A pig's lock keeps a new frame and a new result
from each missing the other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from labeling import events
from labeling.annotations.models import LabelledObject
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.history.models import HistoryEntry
from labeling.staging.hours import STAGES
from labeling.staging.models import FrameStage
from labeling.staging.records import cycles_of
from labeling.staging.verdicts import Certainty
from labeling.vocabulary import Task

PIGS_AT_ONCE = 200
ROWS_AT_ONCE = 900
UNKNOWN = ("unknown", Certainty.UNKNOWN)
_EYE = ("pk", "frame", "pig", "label", "origin", "disputed")

T = TypeVar("T")
Sighting = tuple[int, int]  # a frame and a sow in it
Call = tuple[str, str]  # stage and certainty


def restage_pigs(pig_ids: Iterable[int]) -> None:
    """Call after changing pigs' results or events, in the same transaction."""
    for pigs in _batches(sorted(set(pig_ids)), PIGS_AT_ONCE):
        rows = FrameStage.objects.filter(pig__in=pigs)
        frames = Frame.objects.filter(pk__in=rows.values("frame")).order_by("pk")
        list(frames.select_for_update(no_key=True).values_list("pk"))
        farms = _lock(pigs)
        stored = list(rows.values_list("pk", "frame", "pig", "at", "stage", "certainty"))
        cycles = cycles_of({row[2] for row in stored})
        changed: dict[Sighting, Call] = {}
        by_call = defaultdict(list)
        for pk, frame, pig, at, *before in stored:
            verdict = cycles[pig].at(at)
            if (call := (verdict.stage, verdict.certainty)) != tuple(before):
                changed[frame, pig] = call
                by_call[call].append(pk)
        for (stage, certainty), pks in by_call.items():
            for batch in _batches(pks):
                FrameStage.objects.filter(pk__in=batch).update(stage=stage, certainty=certainty)
        if changed:
            eyes = LabelledObject.objects.filter(pig__in={pig for _frame, pig in changed}).values_list(*_EYE)
            _settle_disputes([eye for eye in eyes if eye[1:3] in changed], changed, changed)
        for farm in farms:
            events.publish(farm, "stages")


def restage_frames(frames: Iterable[Frame]) -> None:
    """Call after changing frames' sows, times or labelled objects, holding their locks."""
    for batch in _batches([frame for frame in frames if frame.task == Task.EYES]):
        times = {frame.pk: frame.taken_at for frame in batch}
        eyes = list(LabelledObject.objects.filter(frame__in=times).values_list(*_EYE))
        seen = {(frame.pk, frame.pig_id) for frame in batch} | {eye[1:3] for eye in eyes}
        wanted = {(frame, pig): at for frame, pig in seen if pig and (at := times[frame])}
        before, calls, outdated = {}, {}, []
        for row in FrameStage.objects.filter(frame__in=times):
            sighting = row.frame_id, row.pig_id
            before[sighting] = row.stage, row.certainty
            if wanted.get(sighting) == row.at:
                calls[sighting] = before[sighting]
            else:
                outdated.append(row.pk)
        if outdated:
            FrameStage.objects.filter(pk__in=outdated).delete()
        calls |= _stage({sighting: at for sighting, at in wanted.items() if sighting not in calls})
        changed = {one for one in calls.keys() | before.keys() if calls.get(one) != before.get(one)}
        reopened = _settle_disputes(eyes, calls, changed)
        for frame in batch:
            if frame.pk in reopened:
                frame.state, frame.review = Frame.State.LABELLED, None


def is_disputed(label: str, origin: str, stage: str, certainty: str) -> bool:
    """Whether a label goes against a firm stage, or was taken from hormones that no longer give it."""
    return label in STAGES and label != stage and (certainty == Certainty.FIRM or origin == "hormones")


def _stage(wanted: dict[Sighting, datetime]) -> dict[Sighting, Call]:
    if not wanted:
        return {}
    pigs = {pig for _frame, pig in wanted}
    _lock(pigs)
    cycles = cycles_of(pigs)
    rows = []
    for (frame, pig), at in wanted.items():
        verdict = cycles[pig].at(at)
        rows.append(
            FrameStage(frame_id=frame, pig_id=pig, at=at, stage=verdict.stage, certainty=verdict.certainty)
        )
    FrameStage.objects.bulk_create(rows)
    return {(row.frame_id, row.pig_id): (row.stage, row.certainty) for row in rows}


def _settle_disputes(
    eyes: list[tuple], calls: dict[Sighting, Call], changed: Collection[Sighting]
) -> set[int]:
    """Returns the frames that went back to review."""
    flipped: dict[bool, list[int]] = defaultdict(list)
    contradicted = set()
    for pk, frame, pig, label, origin, was_disputed in eyes:
        disputed = is_disputed(label, origin, *calls.get((frame, pig), UNKNOWN))
        if disputed != was_disputed:
            flipped[disputed].append(pk)
        if disputed and (frame, pig) in changed:
            contradicted.add(frame)
    for disputed, pks in flipped.items():
        for batch in _batches(pks):
            LabelledObject.objects.filter(pk__in=batch).update(disputed=disputed)
    return {frame for batch in _batches(sorted(contradicted)) for frame in _reopen(batch)}


def _reopen(frame_ids: list[int]) -> Iterable[int]:
    accepted = dict(
        Frame.objects.filter(pk__in=frame_ids, state=Frame.State.ACCEPTED).values_list("pk", "farm")
    )
    Frame.objects.filter(pk__in=accepted).update(state=Frame.State.LABELLED, review=None)
    HistoryEntry.objects.bulk_create(
        HistoryEntry(farm_id=farm, action="label.reopened", subject_type="frame", subject_id=frame)
        for frame, farm in accepted.items()
    )
    for farm in set(accepted.values()):
        events.publish(farm, "frames")
    return accepted


def _lock(pig_ids: Collection[int]) -> set[int]:
    """Returns the pigs' farms."""
    pigs = Pig.objects.filter(pk__in=pig_ids).order_by("pk").select_for_update(no_key=True)
    return set(pigs.values_list("farm", flat=True))


def _batches(items: list[T], size: int = ROWS_AT_ONCE) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))

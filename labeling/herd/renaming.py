"""Naming frames again after a change to who stood where, or to what a camera showed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Q, QuerySet

from labeling import events
from labeling.accounts.models import Member
from labeling.annotations.index import index_renamed
from labeling.annotations.models import LabelledObject, PredictedObject
from labeling.footage.models import Frame
from labeling.herd.models import CameraView, Placement, Stay
from labeling.herd.periods import Span
from labeling.jobs.kinds import Kind
from labeling.jobs.services import enqueue
from labeling.vocabulary import Task

BATCH_SIZE = 500  # more frames than this are left to a job

Windows = dict[int, Span]  # by camera


@contextmanager
def renaming_frames(member: Member, stays: QuerySet[Any]) -> Iterator[None]:
    """Wrap an edit of these placements or camera views. The caller holds the farm's lock."""
    before = stays.all().in_bulk()
    yield
    after = stays.all().in_bulk()
    changes = [
        change for key in before.keys() | after.keys() for change in _changes(before.get(key), after.get(key))
    ]
    windows = _windows(member, changes)
    frame_ids: list[int] = []
    for camera, span in windows.items():
        frame_ids += frames_within(camera, span)[: BATCH_SIZE + 1]
        if len(frame_ids) > BATCH_SIZE:
            listed = [[camera, *(moment.isoformat() for moment in span)] for camera, span in windows.items()]
            enqueue(member.farm, Kind.NAME_SOWS, by=member.user, windows=listed)
            return
    rename_frames(frame_ids)


def frames_within(camera_id: int, span: Span) -> QuerySet[Any, int]:
    frames = Frame.objects.filter(
        Q(pig=None) | Q(pig_from_stall=True),
        Q(taken_at__gte=span.since) if span.since else Q(taken_at__isnull=False),
        Q(taken_at__lt=span.until) if span.until else Q(),
        camera=camera_id,
        task=Task.EYES,
    )
    return frames.order_by("pk").values_list("pk", flat=True)


def rename_frames(frame_ids: list[int]) -> None:
    if frames := locked_frames(frame_ids):
        index_renamed(frames)
        events.publish(frames[0].farm_id, "frames")


def frames_showing(pig_ids: Collection[int]) -> set[int]:
    frame_ids = set(Frame.objects.filter(pig__in=pig_ids).values_list("pk", flat=True))
    for model in (LabelledObject, PredictedObject):
        frame_ids.update(model.objects.filter(pig__in=pig_ids).values_list("frame", flat=True))
    return frame_ids


def in_batches(keys: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE))


def locked_frames(frame_ids: Iterable[int]) -> list[Frame]:
    frames = Frame.objects.filter(pk__in=frame_ids).select_for_update(no_key=True)
    return list(frames.order_by("pk").prefetch_related("label"))


def _changes(old: Stay | None, new: Stay | None) -> Iterator[tuple[Stay, Span]]:
    if old and new and _content(old) == _content(new):
        if old.start != new.start:
            yield new, Span(*sorted((old.span.start, new.span.start)))
        if old.end != new.end:
            yield new, Span(*sorted((old.span.end, new.span.end)))
    else:
        yield from ((stay, stay.span) for stay in (old, new) if stay)


def _content(stay: Stay) -> tuple[object, ...]:
    return *stay.place, stay.pig_id if isinstance(stay, Placement) else None


def _windows(member: Member, changes: list[tuple[Stay, Span]]) -> Windows:
    watching = defaultdict(list)
    for view in CameraView.objects.filter(pen__in={stay.pen_id for stay, _span in changes}):
        for stall in view.stalls:
            watching[view.pen_id, stall.lower()].append(view)
    windows: Windows = {}
    for stay, changed in changes:
        span = changed.in_whole_days(member.farm.zone)
        views = watching[stay.pen_id, ""] + watching[stay.pen_id, stay.stall.lower()]
        for view in [stay] if isinstance(stay, CameraView) else [v for v in views if v.span.overlaps(span)]:
            known = windows.get(view.camera_id, span)
            windows[view.camera_id] = Span(min(known.start, span.start), max(known.end, span.end))
    return windows

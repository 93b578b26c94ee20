"""Which sows a frame shows, going by its camera's view and by who stood in those stalls at its time."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import F, Q
from django.db.models.functions import Lower

from inference.errors import InputError
from inference.masks import Box, clip_box
from labeling.footage.models import Frame
from labeling.herd.models import CameraView, Period, Pig, Placement
from labeling.herd.periods import INSTANT, Span, certain_span, possible_span
from labeling.vocabulary import Task

SHAPE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Shown:
    pig_id: int | None  # None: nobody was there, several pigs were, or the move's time is not known
    stall: str = ""
    box: Box | None = None  # None: the whole picture


class Occupant(NamedTuple):
    pig_id: int
    possibly: Span
    certainly: Span


def sows_shown(frame: Frame) -> list[Shown]:
    return sows_in([frame])[frame.pk]


def sows_in(frames: Collection[Frame]) -> dict[int, list[Shown]]:
    """For frames of one farm, by their keys. A person's word on a frame stands above the stalls."""
    by_stall = _by_stall([frame for frame in frames if _is_left_to_stalls(frame)])
    return {
        frame.pk: [Shown(frame.pig_id)]
        if frame.pig_id and not frame.pig_from_stall
        else by_stall.get(frame.pk, [])
        for frame in frames
    }


def sow_at(shown: list[Shown], box: Box) -> int | None:
    """Whose eye it is, by its centre. Where two stalls' regions overlap, that cannot be told."""
    x, y = box[0] + box[2] / 2, box[1] + box[3] / 2
    pigs = {
        one.pig_id
        for one in shown
        if not one.box or (0 <= x - one.box[0] < one.box[2] and 0 <= y - one.box[1] < one.box[3])
    }
    return pigs.pop() if len(pigs) == 1 else None


def surviving_ids(pig_ids: Iterable[int | None]) -> dict[int | None, int]:
    """Each pig's key, or the key of the pig that she has been merged into."""
    pigs = Pig.with_merged.filter(pk__in={key for key in pig_ids if key})
    return {key: merged_into or key for key, merged_into in pigs.values_list("pk", "merged_into")}


def _is_left_to_stalls(frame: Frame) -> bool:
    return frame.task == Task.EYES and not frame.pig_ruled_out and (frame.pig_from_stall or not frame.pig_id)


def framing_of(frame: Frame) -> Box:
    """The camera's whole picture in the frame's pixels. A video's frame may be a part of it."""
    x, y, width, height = frame.region or (0, 0, 1, 1)
    across, down = frame.width / width, frame.height / height
    return -x * across, -y * down, across, down


def regions_on(view: CameraView, frame: Frame) -> list[tuple[str, Box]]:
    """None if the picture has another shape than the one drawn on: it was cut in some unknown way."""
    if not view.regions:
        return []
    (left, top, *size), (new_left, new_top, *new_size) = view.framing, framing_of(frame)
    across, down = new_size[0] / size[0], new_size[1] / size[1]
    if not math.isclose(across, down, rel_tol=SHAPE_TOLERANCE):
        return []
    placed = []
    for region in view.regions:
        x, y, width, height = region["box"]
        box = new_left + (x - left) * across, new_top + (y - top) * down, width * across, height * down
        with suppress(InputError):
            placed.append((region["stall"], clip_box(box, width=frame.width, height=frame.height)))
    return placed


def _by_stall(frames: list[Frame]) -> dict[int, list[Shown]]:
    times = {frame: frame.taken_at for frame in frames if frame.camera_id and frame.taken_at}
    if not times:
        return {}
    covered = Span(min(times.values()), max(times.values()) + INSTANT)
    cameras = {frame.camera_id for frame in times}
    views = list(
        CameraView.objects.filter(covered.overlapping, camera__in=cameras).annotate(zone=F("farm__time_zone"))
    )
    if not views:
        return {}
    zone = ZoneInfo(views[0].zone)
    occupants = _occupants(views, covered, zone)
    by_camera = defaultdict[int | None, list[tuple[Span, CameraView]]](list)
    for view in views:
        by_camera[view.camera_id].append((_spans(view, zone)[1], view))
    return {
        frame.pk: [
            Shown(_only_pig(occupants[view.pen_id, stall.lower()], moment), stall, box)
            for span, view in by_camera[frame.camera_id]
            if span.holds(moment)
            for stall, box in _parts(view, frame)
        ]
        for frame, moment in times.items()
    }


def _parts(view: CameraView, frame: Frame) -> Sequence[tuple[str, Box | None]]:
    return regions_on(view, frame) if view.regions else [(view.stall, None)]


def _occupants(
    views: Sequence[CameraView], covered: Span, zone: ZoneInfo
) -> dict[tuple[int, str], list[Occupant]]:
    """By pen and stall. The blank stall is the whole pen."""
    stalls = {stall for view in views for stall in view.stalls}
    # SQLite lowers ASCII letters only.
    in_stalls = Q(stall__in=stalls) | Q(lowered__in={stall.lower() for stall in stalls})
    placements = Placement.objects.alias(lowered=Lower("stall")).filter(
        in_stalls | Q(pen__in={view.pen_id for view in views if view.stalls == [""]}),
        covered.in_whole_days(zone).overlapping,
        pen__in={view.pen_id for view in views},
    )
    occupants = defaultdict(list)
    for placement in placements:
        occupant = Occupant(placement.pig_id, *_spans(placement, zone))
        for stall in {"", placement.stall.lower()}:
            occupants[placement.pen_id, stall].append(occupant)
    return occupants


def _spans(period: Period, zone: ZoneInfo) -> tuple[Span, Span]:
    return possible_span(period.start, period.end, zone), certain_span(period.start, period.end, zone)


def _only_pig(occupants: list[Occupant], moment: datetime) -> int | None:
    present = [occupant for occupant in occupants if occupant.possibly.holds(moment)]
    pigs = {occupant.pig_id for occupant in present}
    is_certain = any(occupant.certainly.holds(moment) for occupant in present)
    return pigs.pop() if len(pigs) == 1 and is_certain else None

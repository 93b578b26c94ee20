"""Which frames are too alike to stand on opposite sides of a split."""

from collections.abc import Iterable
from zoneinfo import ZoneInfo

from labeling.footage.models import Frame
from labeling.vocabulary import Task


def groups_of(frame: Frame, named_pigs: Iterable[int | None], zone: ZoneInfo) -> frozenset[str]:
    """Its sows (eyes) or its pen and day (tags); failing that, its origin."""
    if frame.task == Task.EYES and (pigs := {pig for pig in (frame.pig_id, *named_pigs) if pig}):
        return frozenset(f"pig:{pig}" for pig in pigs)
    if frame.task == Task.TAGS and frame.pen_id and frame.taken_at:
        return frozenset({f"pen-day:{frame.pen_id}:{frame.taken_at.astimezone(zone).date()}"})
    return frozenset({origin_of(frame)})


def origin_of(frame: Frame) -> str:
    return f"group:{frame.group}" if frame.group else f"upload:{frame.upload_id}"

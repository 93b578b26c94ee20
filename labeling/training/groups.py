"""Which frames are too alike to stand on opposite sides of a split."""

from collections.abc import Collection, Iterable
from zoneinfo import ZoneInfo

from labeling.accounts.models import Farm
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.herd.stalls import sows_in, surviving_ids
from labeling.training.models import GroupSide, Side
from labeling.vocabulary import Task


def groups_by_frame(frames: Collection[Frame], zone: ZoneInfo) -> dict[int, frozenset[str]]:
    """For a batch of frames with their labels loaded. A sow counts if named, or if her stall is in view."""
    named = {frame.pk: [shape["pig"] for shape in frame.label.shapes] for frame in frames if frame.label}
    surviving = surviving_ids(pig for pigs in named.values() for pig in pigs)
    shown = sows_in(frames)
    return {
        frame.pk: groups_of(
            frame,
            [*map(surviving.get, named.get(frame.pk, [])), *(one.pig_id for one in shown[frame.pk])],
            zone,
        )
        for frame in frames
    }


def groups_of(frame: Frame, named_pigs: Iterable[int | None], zone: ZoneInfo) -> frozenset[str]:
    """Its sows (eyes) or its pen and day (tags); failing that, its origin."""
    if frame.task == Task.EYES and (pigs := {pig for pig in (frame.pig_id, *named_pigs) if pig}):
        return frozenset(map(group_of_pig, pigs))
    if frame.task == Task.TAGS and frame.pen_id and frame.taken_at:
        return frozenset({f"pen-day:{frame.pen_id}:{frame.taken_at.astimezone(zone).date()}"})
    return frozenset({origin_of(frame)})


def group_of_pig(pig_id: int) -> str:
    return f"pig:{pig_id}"


def origin_of(frame: Frame) -> str:
    if frame.group:
        return f"group:{frame.group}"
    return f"clip:{frame.clip_id}" if frame.clip_id else f"upload:{frame.upload_id}"


def stored_sides(farm: Farm, task: str) -> dict[str, str]:
    """A merged sow has the side of either of her records; once a model has seen her, she cannot test one."""
    sides = dict(GroupSide.objects.filter(farm=farm, task=task).values_list("key", "side"))
    for merged, kept in (
        Pig.with_merged.filter(farm=farm).exclude(merged_into=None).values_list("pk", "merged_into")
    ):
        if (side := sides.get(group_of_pig(merged))) and sides.get(group_of_pig(kept)) != Side.TRAIN:
            sides[group_of_pig(kept)] = side
    return sides

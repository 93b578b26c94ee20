"""A farm's labels in the form that the writers take, with what is known of each pig, time and author."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from inference.formats.labels import Annotation, LabelledImage
from inference.formats.writing.base import Header
from labeling.accounts.models import Farm
from labeling.annotations.models import Revision
from labeling.exchange.selection import Pick
from labeling.footage.models import Frame
from labeling.herd.models import Camera, Pen, Pig
from labeling.herd.stalls import Shown, sow_at, sows_in, surviving_ids
from labeling.staging.models import FrameStage
from labeling.training.groups import groups_of
from labeling.vocabulary import Task, classes_of

BATCH_SIZE = 200
STAGE_COLUMNS = ("hormone_stage", "hormone_certainty")
TASK_COLUMNS = {Task.EYES: ("side", "hormones_visible"), Task.TAGS: ("tag_point",)}
COMMON_COLUMNS = (
    *("origin", "provenance", "model", "touches_edge"),
    *("author", "source", "accepted", "camera", "pen", "time_origin", "sha256"),
)


class Records:
    def __init__(self, farm: Farm, task: str, *, with_hormones: bool = False) -> None:
        self.farm, self.task, self.zone = farm, task, farm.zone
        self.with_hormones = with_hormones and task == Task.EYES
        self.staged_pig_ids: set[int] = set()  # of the records given out so far
        self.pigs = dict(Pig.objects.filter(farm=farm).values_list("pk", "name"))
        self.surviving = surviving_ids(Pig.with_merged.filter(farm=farm).values_list("pk", flat=True))
        self.cameras = dict(Camera.objects.filter(farm=farm).values_list("pk", "name"))
        self.pens = dict(Pen.objects.filter(farm=farm).values_list("pk", "name"))

    def header(self, **info: Any) -> Header:
        farm, stage_columns = self.farm, STAGE_COLUMNS if self.with_hormones else ()
        return Header(
            description="Simulated sample herd, drawn by Sowsight" if farm.simulated else farm.name,
            class_ids={key: label.number for key, label in classes_of(self.task).items()},
            simulated=farm.simulated,
            info={"date_created": timezone.now().isoformat(timespec="seconds"), "task": self.task, **info},
            columns=("pig_id", *stage_columns, *TASK_COLUMNS[Task(self.task)], *COMMON_COLUMNS),
        )

    def of(self, picks: list[Pick]) -> Iterator[tuple[Frame, LabelledImage]]:
        # Queries for each batch: SQLite cannot write progress while a long read is open.
        for start in range(0, len(picks), BATCH_SIZE):
            yield from self._batch(picks[start : start + BATCH_SIZE])

    def _batch(self, picks: list[Pick]) -> Iterator[tuple[Frame, LabelledImage]]:
        frame_ids = [pick.frame_id for pick in picks]
        frames = Frame.objects.in_bulk(frame_ids)
        # As text, which msgspec parses several times faster than the field would.
        rows = Revision.objects.filter(pk__in=[pick.revision_id for pick in picks]).values(
            "pk", "author__name", "source", "hormones_visible", text=Cast("shapes", TextField())
        )
        revisions = {row["pk"]: row for row in rows}
        shown = sows_in(frames.values())
        staged = FrameStage.objects.filter(frame__in=frame_ids if self.with_hormones else [])
        stages = {
            (row[0], row[1]): row[2:] for row in staged.values_list("frame", "pig", "stage", "certainty")
        }
        self.staged_pig_ids.update(pig for _frame, pig in stages)

        for pick in picks:
            frame, revision = frames.get(pick.frame_id), revisions.get(pick.revision_id)
            if not (frame and revision):  # removed meanwhile
                continue
            yield frame, self._image(frame, pick, revision, shown[frame.pk], stages)

    def _image(
        self, frame: Frame, pick: Pick, revision: Mapping[str, Any], sows: list[Shown], stages: dict[Any, Any]
    ) -> LabelledImage:
        # Parsed only now: a whole batch of shapes at once keeps the garbage collector busy.
        shapes = msgspec.json.decode(revision["text"])
        # Named as the index does it, which knows only the present label and not a dataset version's.
        pigs = [
            self.surviving.get(one["pig"]) or (sow_at(sows, one["box"]) if sows else None) for one in shapes
        ]
        groups = sorted(groups_of(frame, [*pigs, *(sow.pig_id for sow in sows)], self.zone))
        image = LabelledImage(
            PurePosixPath(frame.name).name,
            frame.width,
            frame.height,
            list(map(self._object, shapes, pigs)),
            group=frame.group or groups[0],
            pig=self.pigs.get(frame.pig_id or 0, ""),
            taken_at=frame.taken_at and frame.taken_at.astimezone(self.zone),
            id=frame.pk,
            subset=pick.side,
            attributes={
                "pig_id": frame.pig_id,
                "time_origin": frame.time_origin or None,
                "camera": self.cameras.get(frame.camera_id or 0),
                "pen": self.pens.get(frame.pen_id or 0),
                "split_groups": groups,
                "sha256": frame.sha256,
                "author": revision["author__name"],
                "source": revision["source"],
                "hormones_visible": revision["hormones_visible"],
                "accepted": frame.state == Frame.State.ACCEPTED and frame.label_id == pick.revision_id,
            },
        )
        if self.with_hormones:
            attributes = [image.attributes, *(found.attributes for found in image.objects)]
            for pig, known in zip([frame.pig_id, *pigs], attributes, strict=True):
                known.update(zip(STAGE_COLUMNS, stages.get((frame.pk, pig), (None, None)), strict=True))
        return image

    def _object(self, shape: dict[str, Any], pig: int | None) -> Annotation:
        attributes = {
            "pig": self.pigs.get(pig or 0),
            "pig_id": pig,
            "side": None if shape["mask"] else shape["side"],
            "tag_point": shape["tag_point"],
            "model": shape["model"],
            "touches_edge": shape["touches_edge"],
            "provenance": shape["provenance"],
            "origin": shape["origin"],
        }
        return Annotation(shape["label"], shape["box"], shape["mask"], None, attributes)

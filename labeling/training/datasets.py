"""Freezing the farm's finished labels into a dataset version."""

from itertools import islice

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from labeling.jobs.runner import Run
from labeling.training.groups import groups_by_frame, origin_of, stored_sides
from labeling.training.models import DatasetItem, DatasetVersion, GroupSide, Side
from labeling.training.split import GroupedFrame, split_frames

BATCH_SIZE = 1000


def freeze_dataset(run: Run) -> DatasetVersion:
    """Only one run per farm and task is ever active, so the stored sides cannot change meanwhile."""
    job = run.job
    with run.writing():
        # An earlier attempt's dataset is replaced: labels may have been mended since.
        DatasetVersion.objects.filter(job=job).delete()
    frames, revisions = _labelled_frames(job)
    if not any(frame.classes for frame in frames):
        raise InputError(_("There are no labelled objects to learn from."))

    stored = stored_sides(job.farm, job.task)
    split = None if job.params["all_frames"] else split_frames(frames, stored)
    sides = split.frames if split else dict.fromkeys(revisions, Side.TRAIN)
    train, test = (
        [frame for frame in frames if sides.get(frame.id) == side] for side in (Side.TRAIN, Side.TEST)
    )
    unsplit = (
        DatasetVersion.Split.NOT_WANTED if job.params["all_frames"] else DatasetVersion.Split.TOO_FEW_GROUPS
    )
    with run.writing():
        dataset = DatasetVersion.objects.create(
            farm=job.farm,
            task=job.task,
            job=job,
            split=DatasetVersion.Split.BY_GROUP if split else unsplit,
            train_frames=len(train),
            test_frames=len(test),
            left_out_frames=len(frames) - len(sides),
            train_groups=sorted({group for frame in train for group in frame.groups}),
            test_groups=sorted({group for frame in test for group in frame.groups}),
        )
    kept = train + test
    for start in range(0, len(kept), BATCH_SIZE):
        with run.writing():
            DatasetItem.objects.bulk_create(
                DatasetItem(
                    dataset=dataset,
                    frame_id=frame.id,
                    revision_id=revisions[frame.id],
                    side=sides[frame.id],
                    group=min(frame.groups),
                )
                for frame in kept[start : start + BATCH_SIZE]
            )
    with run.writing():
        GroupSide.objects.bulk_create(
            GroupSide(farm=job.farm, task=job.task, key=key, side=side)
            for key, side in (split.new_groups if split else {}).items()
        )
        dataset.frozen_at = timezone.now()
        dataset.save(update_fields=["frozen_at"])
    return dataset


def _labelled_frames(job: Job) -> tuple[list[GroupedFrame], dict[int, int]]:
    earlier = DatasetItem.objects.filter(
        frame=OuterRef("pk"), dataset__split=DatasetVersion.Split.BY_GROUP, dataset__frozen_at__isnull=False
    )
    labelled = (
        Frame.objects.filter(farm=job.farm, task=job.task, label__isnull=False)
        .select_related("label")
        .annotate(earlier_side=Subquery(earlier.values("side")[:1]))
        .order_by("pk")
    )
    frames, revisions = [], {}
    remaining = labelled.iterator(chunk_size=BATCH_SIZE)
    while batch := list(islice(remaining, BATCH_SIZE)):
        groups = groups_by_frame(batch, job.farm.zone)
        for frame in batch:
            assert frame.label is not None
            classes = frozenset(shape["label"] for shape in frame.label.shapes)
            frames.append(
                GroupedFrame(frame.pk, groups[frame.pk], classes, frame.earlier_side, origin_of(frame))
            )
            revisions[frame.pk] = frame.label.pk
    return frames, revisions

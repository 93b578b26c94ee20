"""Which frames an export holds, and the one label of each."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.exchange.models import Export
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from labeling.training.models import DatasetVersion


class Pick(NamedTuple):
    frame_id: int
    revision_id: int
    side: str = ""


def finished(frames: QuerySet[Frame], task: str, *, accepted_only: bool) -> QuerySet[Frame]:
    return frames.filter(task=task, state__in=[Frame.State.ACCEPTED] if accepted_only else Frame.FINISHED)


def picks_of(export: Export) -> list[Pick]:
    """Read in one query, so that an export shows one moment however long it takes to write."""
    if export.dataset:
        return frozen_picks(export.dataset)
    frames = finished(Frame.objects.filter(farm=export.farm), export.task, accepted_only=export.accepted_only)
    wanted = None if export.frame_ids is None else set(export.frame_ids)
    rows = frames.order_by("pk").values_list("pk", "label_id")
    return [Pick(*row) for row in rows if wanted is None or row[0] in wanted]


def frozen_picks(dataset: DatasetVersion) -> list[Pick]:
    items = dataset.items.order_by("frame__taken_at", "frame_id")
    return [Pick(*row) for row in items.values_list("frame_id", "revision_id", "side")]


def dataset_versions(farm: Farm) -> QuerySet[DatasetVersion]:
    """Those of a run that has not ended well are replaced if it is tried again."""
    versions = DatasetVersion.objects.filter(farm=farm, frozen_at__isnull=False, job__state=Job.State.DONE)
    return versions.filter(job__model__isnull=False).select_related("job__model", "farm").order_by("-pk")


def dataset_title(dataset: DatasetVersion) -> str:
    day = date_format(dataset.created_at.astimezone(dataset.farm.zone), "j M Y")
    return _("Dataset of %(model)s, %(day)s") % {"model": dataset.job.model.name, "day": day}

from typing import IO

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.second_readings import require_no_blind_reading
from labeling.errors import ConflictError, RefusedError
from labeling.exchange.models import Export
from labeling.exchange.selection import dataset_title, dataset_versions, finished
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.hormones.exposure import note_results_seen
from labeling.jobs.kinds import Kind
from labeling.jobs.services import enqueue
from labeling.training.models import DatasetVersion
from labeling.vocabulary import shape_of


def start_export(
    member: Member,
    *,
    task: str = "",
    format: str = Export.Format.COCO,  # noqa: A002
    dataset: DatasetVersion | None = None,
    matching: QuerySet[Frame] | None = None,
    selection: str = "",
    accepted_only: bool = False,
    with_images: bool = True,
    with_hormones: bool = True,
) -> Export:
    """Of a task's finished labels, of those among `matching` (in words, `selection`), or of a dataset."""
    member.require(Action.EXPORT, dataset)
    if format not in Export.Format.values:
        raise RefusedError(_("Choose one of the formats."), "format")
    export = Export(
        farm=member.farm,
        task=task,
        format=format,
        selection=selection,
        accepted_only=accepted_only,
        with_images=with_images,
        with_hormones=with_hormones,
    )
    if dataset:
        _choose_dataset(export, dataset, is_filtered=matching is not None)
    else:
        _choose_frames(export, matching)
    if format == Export.Format.YOLO_SEGMENTS and shape_of(export.task) != "mask":
        raise RefusedError(_("Eyes have boxes and no outlines. Export them as YOLO boxes."), "format")
    with transaction.atomic():
        export.job = enqueue(member.farm, Kind.EXPORT, by=member.user, task=export.task)
        export.save()
        record(member, "export.started", export, task=export.task, format=format, selection=export.selection)
    return export


def open_export(member: Member, export: Export) -> IO[bytes]:
    """Whoever takes it has seen its sows' hormone stages, which matters for their blind readings."""
    member.require(Action.EXPORT, export)
    if not export.is_ready:
        raise ConflictError(_("This export is not ready yet."))
    require_no_blind_reading(member, export.task)
    note_results_seen(member, export.staged_pig_ids)
    try:
        return default_storage.open(export.key)
    except FileNotFoundError:
        raise RefusedError(_("Its file is missing from the data folder. Export it again.")) from None


@transaction.atomic
def delete_export(member: Member, export: Export) -> None:
    member.require(Action.EXPORT, export)
    record(member, "export.deleted", export)
    key = export.key
    export.job.delete()
    transaction.on_commit(lambda: default_storage.delete(key))


def _choose_dataset(export: Export, dataset: DatasetVersion, *, is_filtered: bool) -> None:
    if is_filtered or export.accepted_only:
        raise RefusedError(_("A dataset version is exported whole, without a filter."), "dataset")
    if export.task not in {"", dataset.task}:
        raise RefusedError(_("That dataset version is of the other task."), "task")
    if not (complete := dataset_versions(export.farm).filter(pk=dataset.pk).first()):
        raise RefusedError(_("That dataset version's retraining has not finished."), "dataset")
    export.dataset, export.task, export.selection = complete, complete.task, dataset_title(complete)


def _choose_frames(export: Export, matching: QuerySet[Frame] | None) -> None:
    if not export.task:
        raise RefusedError(_("Choose a task or a dataset version."), "task")
    among = (Frame.objects.all() if matching is None else matching).filter(farm=export.farm)
    frames = finished(among, export.task, accepted_only=export.accepted_only)
    if matching is not None:
        export.frame_ids = list(frames.values_list("pk", flat=True))
        if not export.frame_ids:
            raise RefusedError(
                _("None of these frames has an accepted label for this task.")
                if export.accepted_only
                else _("None of these frames has a finished label for this task.")
            )
    elif not frames.exists():
        raise RefusedError(
            _("No label for this task has been accepted yet.")
            if export.accepted_only
            else _("No frame for this task has been labelled yet.")
        )

"""The job behind the Retrain button."""

import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils.translation import gettext as _

from inference.child import Stopped, train_in_child
from inference.spec import Progress, TrainingSpec
from labeling.exchange.coco import Entry, write_coco
from labeling.jobs.runner import LeaseLostError, Run
from labeling.storage import farm_key, local_path, scratch_folder
from labeling.training.datasets import freeze_dataset
from labeling.training.models import DatasetVersion, ModelVersion, Side
from labeling.vocabulary import classes_of, shape_of


def train_model(run: Run) -> None:
    job = run.job
    run.report(_("Freezing the dataset"), 0)
    dataset = freeze_dataset(run)
    phases = {"preparing": _("Looking at the frames"), "training": _("Learning"), "scoring": _("Scoring")}

    def report(progress: Progress) -> None:
        run.report(
            phases[progress.phase], progress.fraction, seconds_left=progress.seconds_left, loss=progress.loss
        )

    with scratch_folder() as scratch:
        spec = TrainingSpec(
            train=_lay_out(dataset, Side.TRAIN, Path(scratch)),
            test=_lay_out(dataset, Side.TEST, Path(scratch)) if dataset.test_frames else None,
            out=Path(scratch, "model"),
            model=job.params["family"],
            minutes=job.params["minutes"],
            seed=job.params["seed"],
            classes=list(classes_of(job.task)),
            shape=shape_of(job.task),
        )
        try:
            result = train_in_child(spec, report, run.lost.is_set)
        except Stopped:
            raise LeaseLostError from None
        folder = farm_key(job.farm_id, "models", uuid.uuid4().hex)
        for path in spec.out.iterdir():
            with path.open("rb") as file:
                default_storage.save(f"{folder}/{path.name}", File(file))

    with run.finishing():
        latest = ModelVersion.objects.filter(farm=job.farm, task=job.task).aggregate(number=Max("number"))
        ModelVersion.objects.create(
            farm=job.farm,
            task=job.task,
            number=(latest["number"] or 0) + 1,
            family=spec.model,
            job=job,
            dataset=dataset,
            settings=result.settings,
            seed=spec.seed,
            device=result.device,
            seen_groups=dataset.train_groups,
            scores=result.scores,
            folder=folder,
        )


def _lay_out(dataset: DatasetVersion, side: str, scratch: Path) -> Path:
    """One side as a COCO folder, which is what `sowsight train` reads too."""
    folder = scratch / side
    folder.mkdir()
    items = dataset.items.filter(side=side).select_related("frame", "revision__author")
    entries = (
        Entry(item.frame, item.revision, [item.group])
        for item in items.order_by("frame__taken_at", "frame_id").iterator()
    )
    for file_name, key in write_coco(
        folder / "annotations.json", dataset.farm, dataset.task, entries
    ).items():
        (folder / file_name).symlink_to(local_path(key))
    return folder

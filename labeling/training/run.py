"""The job behind the Retrain button."""

import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils.translation import gettext as _

from inference.child import Stopped, train_in_child
from inference.spec import Progress, TrainingSpec
from labeling.exchange.folders import lay_out_dataset
from labeling.jobs.runner import LeaseLostError, Run
from labeling.storage import farm_key, scratch_folder
from labeling.training.datasets import freeze_dataset
from labeling.training.models import ModelVersion, Side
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
        lay_out_dataset(dataset, Path(scratch))
        spec = TrainingSpec(
            train=Path(scratch, Side.TRAIN),
            test=Path(scratch, Side.TEST) if dataset.test_frames else None,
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

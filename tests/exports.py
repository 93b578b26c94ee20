"""Making exports, for the tests that read them."""

import zipfile

from django.utils import timezone

from labeling.exchange.services import start_export
from labeling.storage import local_path
from labeling.training.models import DatasetItem
from tests.farm import add_model, work


def exported(member, task="", **options):
    """The files of an export, by name."""
    export = start_export(member, task=task, **options)
    work()
    export.job.refresh_from_db()
    assert export.job.state == "done", export.job.error
    with zipfile.ZipFile(local_path(export.key)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def add_dataset(train, test=()):
    """A model's dataset version, of these frames' present labels."""
    dataset = add_model(train[0].farm, train[0].task).dataset
    dataset.frozen_at, dataset.train_frames, dataset.test_frames = timezone.now(), len(train), len(test)
    dataset.save()
    for side, frames in {"train": train, "test": test}.items():
        for frame in frames:
            DatasetItem.objects.create(dataset=dataset, frame=frame, revision=frame.label, side=side)
    return dataset

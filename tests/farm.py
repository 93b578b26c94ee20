"""Filling a farm through the same operations that the site calls."""

import uuid

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction

from inference import masks
from labeling.accounts.models import Member, User
from labeling.annotations.index import index_frames
from labeling.annotations.labels import save_label
from labeling.annotations.models import PredictedObject, Prediction
from labeling.footage import uploads
from labeling.footage.mapping import map_classes
from labeling.footage.models import Frame
from labeling.footage.pixels import store_pixels
from labeling.jobs.models import Job
from labeling.jobs.runner import run_job
from labeling.training.models import DatasetVersion, ModelVersion
from tests.pictures import new_jpeg

WIDTH, HEIGHT = 64, 48


def add_member(farm, *roles):
    user = User.objects.create(username=uuid.uuid4().hex, name=roles[0].title())
    return Member.objects.create(farm=farm, user=user, roles=list(roles))


def work():
    """Do every waiting job, as a worker would."""
    while job := Job.objects.filter(state="queued").order_by("pk").first():
        run_job(job.pk)


def upload_files(member, task, files, *, class_map=None, empty_is_labelled=False, **details):
    upload = uploads.start_upload(member, task=task, **details)
    uploads.add_files(member, upload, [(path, ContentFile(content)) for path, content in files.items()])
    uploads.finish_upload(member, upload)
    work()
    if class_map is not None:
        map_classes(member, upload, class_map=class_map, empty_is_labelled=empty_is_labelled)
        work()
    upload.refresh_from_db()
    return upload


@transaction.atomic
def add_frame(farm, task="eyes", **fields):
    frame = store_pixels(farm, new_jpeg((WIDTH, HEIGHT)), "frame.jpg")
    origin = {"time_origin": Frame.TimeOrigin.USER} if fields.get("taken_at") else {}
    for name, value in {"task": task, **origin, **fields}.items():
        setattr(frame, name, value)
    frame.save()
    index_frames([frame])
    return frame


def eye(label="mid-estrus", **fields):
    return {"id": str(uuid.uuid4()), "label": label, "box": [10, 10, 20, 12], **fields}


def pig_mask(label="tagged", left=5, **fields):
    pixels = np.zeros((HEIGHT, WIDTH), bool)
    pixels[10:30, left : left + 20] = True
    return {"id": str(uuid.uuid4()), "label": label, "mask": masks.encode(pixels), **fields}


def label(member, frame, *shapes, finished=True):
    """Save on top of the frame's latest revision."""
    frame.refresh_from_db()
    based_on = frame.head and frame.head.uuid
    revision, _is_new = save_label(
        member, frame, uuid=uuid.uuid4(), based_on=based_on, finished=finished, shapes=list(shapes)
    )
    frame.refresh_from_db()
    return revision


def add_model(farm, task="eyes"):
    """A model's row, without weights."""
    owner = {"farm": farm, "task": task}
    job = Job.objects.create(**owner, kind="train", state="done")
    dataset = DatasetVersion.objects.create(
        **owner, job=job, train_frames=1, test_frames=0, left_out_frames=0, train_groups=[], test_groups=[]
    )
    number = ModelVersion.objects.filter(**owner).count() + 1
    return ModelVersion.objects.create(
        **owner, job=job, dataset=dataset, number=number, settings={}, seed=0, seen_groups=[]
    )


def add_prelabel(frame, model, shape):
    frame.prelabels, _is_new = Prediction.objects.get_or_create(farm=frame.farm, frame=frame, model=model)
    frame.save(update_fields=["prelabels"])
    return PredictedObject.objects.create(
        prediction=frame.prelabels,
        frame=frame,
        pig=frame.pig,
        label=shape["label"],
        score=0.9,
        probabilities={shape["label"]: 1},
        box=shape.get("box") or masks.bounding_box(shape["mask"]),
        mask=shape.get("mask"),
    )

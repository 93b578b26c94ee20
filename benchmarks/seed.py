"""Writes the workload straight into a Sowsight database. Django must be set up first."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from benchmarks import workload
from inference import masks
from labeling.accounts.models import Farm
from labeling.annotations.models import PredictedObject, Prediction
from labeling.annotations.shapes import new_shape
from labeling.footage.first_labels import add_first_labels
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from tests.farm import add_model, add_prelabel

BATCH_SIZE = 1000


def seed_eyes(count: int) -> None:
    """Waiting frames, each with one pre-label."""
    farm = Farm.objects.get()
    admin, model = farm.member_set.earliest("pk"), add_model(farm)
    pigs = [save_pig(admin, name=f"P{number}") for number in range(workload.pig_count(count))]
    for start in range(0, count, BATCH_SIZE):
        numbers = range(start, min(start + BATCH_SIZE, count))
        frames = Frame.objects.bulk_create(_frame(farm, "eyes", n, pig=pigs[n % len(pigs)]) for n in numbers)
        readings = Prediction.objects.bulk_create(Prediction(farm=farm, frame=f, model=model) for f in frames)
        found = {"label": "mid-estrus", "score": 0.9, "probabilities": {}, "box": workload.EYE_BOX}
        PredictedObject.objects.bulk_create(
            PredictedObject(prediction=reading, frame=reading.frame, pig=reading.frame.pig, **found)
            for reading in readings
        )
        for reading in readings:
            reading.frame.prelabels = reading
        Frame.objects.bulk_update(frames, ["prelabels"])
    connection.cursor().execute("ANALYZE")


def seed_pens(first: int, end: int) -> None:
    farm = Farm.objects.get()
    for start in range(first, end, BATCH_SIZE):
        numbers = range(start, start + BATCH_SIZE)
        frames = Frame.objects.bulk_create(_frame(farm, "tags", number) for number in numbers)
        labels = [(frame, _shapes(frame, number)) for number, frame in zip(numbers, frames, strict=True)]
        add_first_labels(labels, source="simulated", author=None)
    connection.cursor().execute("ANALYZE")


def _frame(farm: Farm, task: str, number: int, **fields: object) -> Frame:
    return Frame(
        farm=farm,
        task=task,
        name=f"{number}.jpg",
        sha256=f"{number:064x}",
        extension="jpg",
        width=workload.WIDTH,
        height=workload.HEIGHT,
        taken_at=timezone.now() - timedelta(minutes=number),
        time_origin="simulated",
        **fields,
    )


def _shapes(frame: Frame, number: int) -> list:
    return [
        new_shape(frame, "tagged", masks.bounding_box(mask), mask, source="simulated")
        for mask in _masks(number)
    ]


def _masks(number: int, count: int | None = None) -> list[masks.Rle]:
    rings = ([side for corner in outline for side in corner] for outline in workload.outlines(number, count))
    return [masks.from_polygons([ring], width=workload.WIDTH, height=workload.HEIGHT) for ring in rings]


def prelabel_uploads(task: str) -> None:
    model = add_model(Farm.objects.get(), task)
    for number, frame in enumerate(Frame.objects.filter(task=task)):
        eye = {"label": "mid-estrus", "box": workload.EYE_BOX}
        pigs = [{"label": "tagged", "mask": mask} for mask in _masks(number, workload.CROWD)]
        for shape in [eye] if task == "eyes" else pigs:
            add_prelabel(frame, model, shape)

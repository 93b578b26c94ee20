"""Giving many frames their first label, or pre-labels from a file. The caller holds the frames' locks."""

from django.db.models import OuterRef, Subquery

from inference.formats.labels import Annotation
from labeling.accounts.models import User
from labeling.annotations.index import index_frames
from labeling.annotations.models import PredictedObject, Prediction, Revision
from labeling.annotations.shapes import SIDES, Shape, new_shape
from labeling.footage.models import Frame
from labeling.vocabulary import shape_of


def add_first_labels(labels: list[tuple[Frame, list[Shape]]], *, source: str, author: User | None) -> None:
    """For frames that have no revision yet."""
    revisions = Revision.objects.bulk_create(
        Revision(
            farm_id=frame.farm_id, frame=frame, author=author, source=source, finished=True, shapes=shapes
        )
        for frame, shapes in labels
    )
    frames = [frame for frame, _shapes in labels]
    for frame, revision in zip(frames, revisions, strict=True):
        frame.head, frame.label, frame.state = revision, revision, Frame.State.LABELLED
    latest = Subquery(Revision.objects.filter(frame=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    Frame.objects.filter(pk__in=[frame.pk for frame in frames]).update(
        head=latest, label=latest, state=Frame.State.LABELLED
    )
    index_frames(frames)


def add_first_prelabels(found_in: list[tuple[Frame, list[Annotation]]], class_map: dict[str, str]) -> None:
    """For frames that show none yet."""
    predictions = Prediction.objects.bulk_create(
        Prediction(farm_id=frame.farm_id, frame_id=frame.pk) for frame, _objects in found_in
    )
    rows = []
    for (frame, objects), prediction in zip(found_in, predictions, strict=True):
        frame.prelabels_id = prediction.pk
        rows += [
            _prelabel(frame, found, class_map[found.category])
            for found in sorted(objects, key=_score, reverse=True)
        ]
    PredictedObject.objects.bulk_create(rows)
    latest = Subquery(Prediction.objects.filter(frame=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    Frame.objects.filter(pk__in=[frame.pk for frame, _objects in found_in]).update(prelabels=latest)


def imported_shape(frame: Frame, found: Annotation, label: str, pig_id: int | None) -> Shape:
    shape = new_shape(frame, label, found.box, found.mask, source=Revision.Source.IMPORT, pig=pig_id)
    side, point = str(found.attributes.get("side")).strip().lower(), found.attributes.get("tag_point")
    if not shape["mask"]:
        shape["side"] = side if side in SIDES else "unknown"
    elif _is_point_in(frame, point):
        shape["tag_point"] = point
    return shape


def _is_point_in(frame: Frame, point: object) -> bool:
    match point:
        case [int(x) | float(x), int(y) | float(y)]:
            return 0 <= x <= frame.width and 0 <= y <= frame.height
    return False


def _score(found: Annotation) -> float:
    return 1 if found.score is None else min(max(found.score, 0), 1)


def _prelabel(frame: Frame, found: Annotation, label: str) -> PredictedObject:
    x, y, width, height = found.box
    return PredictedObject(
        prediction_id=frame.prelabels_id,
        frame_id=frame.pk,
        pig_id=frame.pig_id,
        label=label,
        x=x,
        y=y,
        width=width,
        height=height,
        score=_score(found),
        probabilities={label: 1},
        mask=found.mask if shape_of(frame.task) == "mask" else None,
    )

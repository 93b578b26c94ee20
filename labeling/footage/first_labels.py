"""Giving many frames their first label, or pre-labels from a file. The caller locks the farm and them."""

from django.db import connection
from django.db.models import Max

from inference.formats.labels import Annotation
from labeling.accounts.models import User
from labeling.annotations.labels import add_labels
from labeling.annotations.models import PredictedObject, Prediction, Revision
from labeling.annotations.shapes import SIDES, UNSEEN_ORIGINS, Shape, claim_origin, new_shape
from labeling.footage.inserting import as_json, insert_rows
from labeling.footage.models import Frame
from labeling.vocabulary import shape_of


def add_first_labels(labels: list[tuple[Frame, list[Shape]]], *, source: str, author: User | None) -> None:
    """For frames that have no revision yet."""
    add_labels(
        Revision(
            farm_id=frame.farm_id, frame=frame, author=author, source=source, finished=True, shapes=shapes
        )
        for frame, shapes in labels
    )


def add_first_prelabels(found_in: list[tuple[Frame, list[Annotation]]], class_map: dict[str, str]) -> None:
    """For frames that show none yet."""
    if not found_in:
        return
    shown = _show_new_predictions([frame for frame, _objects in found_in])
    rows = []
    for frame, objects in found_in:
        frame.prelabels_id = shown[frame.pk]
        for found in sorted(objects, key=lambda found: _score(found) or 0, reverse=True):
            mask = found.mask if shape_of(frame.task) == "mask" else None
            owners = (frame.prelabels_id, frame.pk, frame.pig_id)
            claim = (class_map[found.category], _origin(found), _score(found))
            rows.append((*owners, *claim, *found.box, as_json(mask)))
    fields = ["prediction", "frame", "pig", "label", "origin", "score", "x", "y", "width", "height", "mask"]
    insert_rows(PredictedObject(probabilities={}), fields, rows)


def _show_new_predictions(frames: list[Frame]) -> dict[int, int]:
    """Returns their keys by frame. Under the farm's lock, its imported ones past the last key are these."""
    farm_id, last = frames[0].farm_id, Prediction.objects.aggregate(last=Max("pk", default=0))["last"]
    insert_rows(Prediction(farm_id=farm_id), ["frame"], ([frame.pk] for frame in frames))
    with connection.cursor() as cursor:
        # The ORM cannot update from a join, and would run a subquery for each frame.
        cursor.execute(
            "UPDATE labeling_frame SET prelabels_id = added.id FROM labeling_prediction AS added "
            "WHERE added.frame_id = labeling_frame.id "
            "AND added.id > %s AND added.farm_id = %s AND added.model_id IS NULL "
            "RETURNING labeling_frame.id, prelabels_id",
            [last, farm_id],
        )
        return dict(cursor.fetchall())


def imported_shape(frame: Frame, found: Annotation, label: str, pig_id: int | None) -> Shape:
    shape = new_shape(frame, label, found.box, found.mask, source=Revision.Source.IMPORT, pig=pig_id)
    claim_origin(shape, found.attributes.get("origin"))
    shape["origin"] = _origin(found) or shape["origin"]
    side, point = str(found.attributes.get("side")).strip().lower(), found.attributes.get("tag_point")
    if not shape["mask"]:
        shape["side"] = side if side in SIDES else "unknown"
    elif _is_point_in(frame, point):
        shape["tag_point"] = point
    return shape


def _origin(found: Annotation) -> str:
    """Only where its class was not judged from the picture, so that it never counts as agreement."""
    origin = found.attributes.get("origin")
    return str(origin) if origin in (*UNSEEN_ORIGINS, "simulated") else ""


def _is_point_in(frame: Frame, point: object) -> bool:
    match point:
        case [int(x) | float(x), int(y) | float(y)]:
            return 0 <= x <= frame.width and 0 <= y <= frame.height
    return False


def _score(found: Annotation) -> float | None:
    """A number on some other scale, such as 85, says nothing sure."""
    return found.score if found.score is not None and 0 <= found.score <= 1 else None

"""Giving many frames their first label, or pre-labels from a file. The caller holds the frames' locks."""

from django.db.models import OuterRef, Subquery

from inference.formats.labels import Annotation
from labeling.accounts.models import User
from labeling.annotations.index import index_frames
from labeling.annotations.models import PredictedObject, Prediction, Revision
from labeling.annotations.shapes import SIDES, Shape, claim_origin, new_shape
from labeling.footage.inserting import as_json, insert_rows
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
    if not found_in:
        return
    frame_ids = [frame.pk for frame, _objects in found_in]
    insert_rows(Prediction(farm_id=found_in[0][0].farm_id), ["frame"], ([pk] for pk in frame_ids))
    imported = Prediction.objects.filter(model=None)
    latest = Subquery(imported.filter(frame=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    frames = Frame.objects.filter(pk__in=frame_ids)
    frames.update(prelabels=latest)
    shown = dict(frames.values_list("pk", "prelabels"))
    rows = []
    for frame, objects in found_in:
        frame.prelabels_id = shown[frame.pk]
        for found in sorted(objects, key=_score, reverse=True):
            label, mask = class_map[found.category], found.mask if shape_of(frame.task) == "mask" else None
            owners = (shown[frame.pk], frame.pk, frame.pig_id)
            rows.append((*owners, label, *found.box, _score(found), as_json({label: 1}), as_json(mask)))
    fields = [
        "prediction",
        "frame",
        "pig",
        "label",
        "x",
        "y",
        "width",
        "height",
        "score",
        "probabilities",
        "mask",
    ]
    insert_rows(PredictedObject(), fields, rows)


def imported_shape(frame: Frame, found: Annotation, label: str, pig_id: int | None) -> Shape:
    shape = new_shape(frame, label, found.box, found.mask, source=Revision.Source.IMPORT, pig=pig_id)
    claim_origin(shape, found.attributes.get("origin"))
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

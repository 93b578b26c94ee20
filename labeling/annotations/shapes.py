"""What a label is made of, and the checks that every shape passes before it is stored."""

import uuid
from functools import cache
from typing import Any, NotRequired, TypedDict

from django.utils.translation import gettext as _

from inference import masks
from inference.errors import InputError
from inference.masks import Box, Rle
from labeling.annotations.models import PredictedObject, Revision
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.staging.hours import STAGES
from labeling.vocabulary import classes_of, shape_of

MAX_SHAPES = 500
SIDES = ("left", "right", "unknown")
UNSEEN_ORIGINS = ("hormones", "span")  # of a class that nobody judged from the picture
BOX_TOLERANCE = 0.5  # pixels, for rounding in the browser


class Shape(TypedDict):
    id: str
    label: str
    box: list[float]
    mask: Rle | None
    side: str
    pig: int | None  # for an eye, None means the frame's pig
    tag_point: list[float] | None
    prelabel: int | None  # the predicted object that it started from
    model: int | None  # and whose prediction that was
    provenance: str  # drawn, approved, corrected, imported or simulated
    origin: str  # where its class came from: own, prelabel, hormones, span, import or simulated
    reason: NotRequired[str]  # for going against the hormones
    touches_edge: bool


def new_shape(
    frame: Frame,
    label: str,
    box: Box,
    mask: Rle | None,
    *,
    source: str,
    side: str = "unknown",
    pig: int | None = None,
) -> Shape:
    x, y, width, height = box
    return {
        "id": str(uuid.uuid4()),
        "label": label,
        "box": list(box),
        "mask": mask if shape_of(frame.task) == "mask" else None,
        "side": side,
        "pig": pig,
        "tag_point": None,
        "prelabel": None,
        "model": None,
        "provenance": {"editor": "drawn", "import": "imported", "simulated": "simulated"}[source],
        "origin": "own" if source == Revision.Source.EDITOR else str(source),
        "touches_edge": min(x, y, frame.width - x - width, frame.height - y - height) < 1,
    }


def claim_origin(shape: Shape, origin: object) -> None:
    """A sender is believed only in saying that nobody judged a stage from the picture."""
    if origin in UNSEEN_ORIGINS and shape["label"] in STAGES:
        shape["origin"] = str(origin)


def check_shapes(
    frame: Frame, sent: list[dict[str, Any]], earlier: list[Shape]
) -> tuple[list[Shape], int | None]:
    """Shapes as a client sent them, checked, and the prediction that they started from, if any.

    Where each came from is worked out here, not taken on trust.
    """
    if len(sent) > MAX_SHAPES:
        raise RefusedError(_("A frame can hold at most %d shapes.") % MAX_SHAPES)
    named = {shape["pig"] for shape in sent if shape.get("pig")}
    pigs = set(Pig.with_merged.filter(farm=frame.farm_id, pk__in=named).values_list("pk", flat=True))
    started_from = {shape["prelabel"] for shape in sent if shape.get("prelabel")}
    found = PredictedObject.objects.filter(frame=frame).select_related("prediction", "verdict")
    prelabels = found.in_bulk(started_from)
    before = {shape["id"]: shape for shape in earlier}

    @cache
    def once_had() -> set[tuple[str, str, str]]:
        history = frame.revisions.values_list("shapes", flat=True)
        return {(shape["id"], shape["label"], shape["origin"]) for shapes in history for shape in shapes}

    checked: dict[str, Shape] = {}
    for number, fields in enumerate(sent, start=1):
        try:
            shape = _check_shape(frame, fields)
            if shape["id"] in checked:
                raise InputError(_("its id is used twice"))
            if shape["pig"] is not None and shape["pig"] not in pigs:
                raise InputError(_("its pig is not on this farm"))
            if shape["prelabel"] is not None and shape["prelabel"] not in prelabels:
                raise InputError(_("its pre-label is not one of this frame's"))
        except InputError as error:
            message = _("Shape %(number)d cannot be saved: %(cause)s.")
            raise RefusedError(message % {"number": number, "cause": error}) from None
        _trace(shape, prelabels.get(shape["prelabel"]), before.get(shape["id"]))
        origin = fields.get("origin")
        is_lost = origin in UNSEEN_ORIGINS and origin != shape["origin"]
        if fields.get("from_hormones"):
            claim_origin(shape, "hormones")
        elif is_lost and (shape["id"], shape["label"], origin) in once_had():
            claim_origin(shape, origin)  # an undo has brought the class back
        checked[shape["id"]] = shape
    return list(checked.values()), max((one.prediction_id for one in prelabels.values()), default=None)


def _check_shape(frame: Frame, fields: dict[str, Any]) -> Shape:
    classes = classes_of(frame.task)
    if fields["label"] not in classes:
        message = _("“%(label)s” is not one of %(classes)s")
        raise InputError(message % {"label": fields["label"], "classes": ", ".join(classes)})
    box, mask = _check_mask(frame, fields) if shape_of(frame.task) == "mask" else _check_box(frame, fields)
    shape = new_shape(
        frame,
        fields["label"],
        box,
        mask,
        source=Revision.Source.EDITOR,
        side=fields.get("side", "unknown"),
        pig=fields.get("pig"),
    )
    shape["id"], shape["prelabel"] = str(fields.get("id", shape["id"])), fields.get("prelabel")
    if reason := fields.get("reason"):
        shape["reason"] = reason
    if point := fields.get("tag_point"):
        if not (mask and 0 <= point[0] <= frame.width and 0 <= point[1] <= frame.height):
            raise InputError(_("only a pig has a tag point, and only inside the image"))
        shape["tag_point"] = [round(side, 1) for side in point]
    return shape


def _check_box(frame: Frame, fields: dict[str, Any]) -> tuple[Box, None]:
    if fields.get("mask") or not fields.get("box"):
        raise InputError(_("an eye needs a box and no mask"))
    box = masks.clip_box(fields["box"], width=frame.width, height=frame.height)
    if any(abs(kept - sent) > BOX_TOLERANCE for kept, sent in zip(box, fields["box"], strict=True)):
        raise InputError(_("its box reaches outside the image"))
    return box, None


def _check_mask(frame: Frame, fields: dict[str, Any]) -> tuple[Box, Rle]:
    if not (sent := fields.get("mask")):
        raise InputError(_("a pig needs a mask"))
    mask = masks.from_runs(sent["size"], sent["counts"], width=frame.width, height=frame.height)
    if not masks.area(mask):
        raise InputError(_("its mask is empty"))
    return masks.bounding_box(mask), mask


def _trace(shape: Shape, prelabel: PredictedObject | None, before: Shape | None) -> None:
    if prelabel:
        same_class = shape["label"] == prelabel.label
        untouched = same_class and _same_outline(shape, list(prelabel.box), prelabel.mask)
        shape["provenance"] = "approved" if untouched else "corrected"
        shape["origin"] = (prelabel.origin or "prelabel") if same_class else "own"
        shape["model"] = prelabel.prediction.model_id
        if prelabel.is_checked and prelabel.verdict.label == shape["label"]:
            shape["origin"] = prelabel.verdict.origin or shape["origin"]
    elif before:
        same_class = shape["label"] == before["label"]
        untouched = same_class and _same_outline(shape, before["box"], before["mask"])
        keeps_provenance = untouched or before["provenance"] == "drawn"
        shape["provenance"] = before["provenance"] if keeps_provenance else "corrected"
        shape["origin"] = before["origin"] if same_class else "own"
    if before and before["label"] == shape["label"] and before["origin"] in UNSEEN_ORIGINS:
        shape["origin"] = before["origin"]


def _same_outline(shape: Shape, box: list[float], mask: Rle | None) -> bool:
    return shape["mask"] == mask and all(abs(a - b) < 0.05 for a, b in zip(shape["box"], box, strict=True))

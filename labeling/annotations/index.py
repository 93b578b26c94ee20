"""Keeping track of which pig each labelled or predicted object shows."""

from labeling.annotations.models import LabelledObject, PredictedObject
from labeling.footage.models import Frame


def index_frames(frames: list[Frame]) -> None:
    """Call after changing the frames' label or pig, in the same transaction."""
    LabelledObject.objects.filter(frame__in=frames).delete()
    labelled = []
    named = {}
    for frame in frames:
        for shape in frame.label.shapes if frame.label else []:
            found = LabelledObject(frame=frame, label=shape["label"], pig_id=shape["pig"] or frame.pig_id)
            found.shape_id, found.side, found.box = shape["id"], shape["side"], shape["box"]
            labelled.append(found)
            named[shape["prelabel"]] = shape["pig"]
    LabelledObject.objects.bulk_create(labelled)

    # A model never names a pig: its object takes the name that a person gave it, or else the frame's.
    frame_pigs = {frame.pk: frame.pig_id for frame in frames}
    renamed = []
    for predicted in PredictedObject.objects.filter(frame__in=frames).only("frame_id", "pig_id"):
        pig_id = named.get(predicted.pk) or frame_pigs[predicted.frame_id]
        if predicted.pig_id != pig_id:
            predicted.pig_id = pig_id
            renamed.append(predicted)
    PredictedObject.objects.bulk_update(renamed, ["pig"])

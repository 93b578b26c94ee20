"""Keeping track of which pig each frame, and each labelled or predicted object, shows."""

from collections import defaultdict

from labeling.annotations.models import LabelledObject, PredictedObject
from labeling.annotations.shapes import Shape
from labeling.footage.models import Frame
from labeling.herd.stalls import Shown, sow_at, sows_in, surviving_ids
from labeling.history.models import HistoryEntry
from labeling.staging.restage import restage_frames


def index_frames(frames: list[Frame]) -> None:
    """Call after making one farm's frames or changing their label, pig, camera or time, under their locks.

    An object is the pig's that a person named on it, else the frame's, else the one's in that stall.
    """
    shown = sows_in(frames)
    _name_from_stalls(frames, shown)
    shapes: list[tuple[Frame, Shape]] = [
        (frame, shape) for frame in frames if frame.label for shape in frame.label.shapes
    ]
    surviving = surviving_ids(shape["pig"] for _frame, shape in shapes)

    LabelledObject.objects.filter(frame__in=frames).delete()
    labelled, named = [], {}
    for frame, shape in shapes:
        found = LabelledObject(frame=frame, label=shape["label"], origin=shape["origin"])
        found.shape_id, found.side, found.box = shape["id"], shape["side"], shape["box"]  # type: ignore[assignment]
        found.pig_id = surviving.get(shape["pig"]) or sow_at(shown[frame.pk], found.box)
        labelled.append(found)
        named[shape["prelabel"]] = surviving.get(shape["pig"])
    LabelledObject.objects.bulk_create(labelled)

    # A model never names a pig: its object takes the name that a person gave it, if any.
    renamed = defaultdict(list)
    for predicted in PredictedObject.objects.filter(frame__in=frames).defer("mask", "probabilities"):
        pig_id = named.get(predicted.pk) or sow_at(shown[predicted.frame_id], predicted.box)
        if predicted.pig_id != pig_id:
            renamed[pig_id].append(predicted.pk)
    for pig_id, keys in renamed.items():
        PredictedObject.objects.filter(pk__in=keys).update(pig=pig_id)
    restage_frames(frames)


def index_renamed(frames: list[Frame]) -> None:
    """The same, and a label goes back to review if it was accepted beside another sow's hormones."""
    accepted = [frame for frame in frames if frame.state == Frame.State.ACCEPTED]
    named = LabelledObject.objects.filter(frame__in=accepted, pig__isnull=False)
    eyes = named.values_list("frame", "shape_id", "pig")
    before = set(eyes.all())
    index_frames(frames)
    renamed = {frame_id for frame_id, _shape, _pig in before - set(eyes.all())}
    doubtful = [frame for frame in accepted if frame.pk in renamed and frame.state == Frame.State.ACCEPTED]
    for frame in doubtful:
        frame.state, frame.review = Frame.State.LABELLED, None
    Frame.objects.bulk_update(doubtful, ["state", "review"])
    HistoryEntry.objects.bulk_create(
        HistoryEntry(
            farm_id=frame.farm_id, action="label.reopened", subject_type="frame", subject_id=frame.pk
        )
        for frame in doubtful
    )


def _name_from_stalls(frames: list[Frame], shown: dict[int, list[Shown]]) -> None:
    renamed = defaultdict(list)
    for frame in frames:
        if frame.pig_id and not frame.pig_from_stall:
            continue
        pig_id = next((one.pig_id for one in shown[frame.pk] if one.box is None), None)
        if frame.pig_id != pig_id:
            frame.pig_id, frame.pig_from_stall = pig_id, pig_id is not None
            renamed[pig_id].append(frame.pk)
    for pig_id, keys in renamed.items():
        Frame.objects.filter(pk__in=keys).update(pig=pig_id, pig_from_stall=pig_id is not None)

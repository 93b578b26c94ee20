"""Working out what an upload adds. The dry run shows this plan, and the import carries it out."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inference.formats.labels import Annotation, LabelledImage
from labeling.accounts.models import Member
from labeling.annotations.shapes import MAX_SHAPES
from labeling.errors import RefusedError
from labeling.footage.choices import Choices
from labeling.footage.contents import Entry
from labeling.footage.details import Details, PigFinder
from labeling.footage.models import Frame, Upload
from labeling.vocabulary import shape_of


@dataclass(slots=True)
class Step:
    entry: Entry
    frame: Frame | None = None  # as it is now, or unsaved; None if the entry is left out
    is_new: bool = False
    gaps: dict[str, Any] = field(default_factory=dict)
    label: list[Annotation] | None = None
    prelabels: list[Annotation] | None = None
    pigs: dict[str, int | None] = field(default_factory=dict)  # by the tags on its objects
    notes: list[str] = field(default_factory=list)


class Planner:
    """Changes nothing. A picture that comes twice meets what its first step gave it."""

    def __init__(self, member: Member, upload: Upload, choices: Choices) -> None:
        self._member, self._upload, self._choices = member, upload, choices
        self.pigs = PigFinder(member, add_pigs=choices.add_pigs)
        self._details = Details(upload, choices, self.pigs)
        self._now = timezone.now()
        self._earlier: dict[str, list[Step]] = {}

    def plan(self, entries: list[Entry], frames: QuerySet[Frame]) -> list[Step]:
        hashes = {entry.pixels.sha256 for entry in entries if entry.pixels}
        hashes.update(filter(None, map(_exported_from, entries)))
        same = frames.filter(farm=self._upload.farm, task=self._upload.task, sha256__in=hashes)
        here = {frame.sha256: frame for frame in same}
        return [self._step(entry, here) for entry in entries]

    def _step(self, entry: Entry, here: dict[str, Frame]) -> Step:
        if not (pixels := entry.pixels):
            return Step(entry, notes=[entry.damage])
        sha256, source = pixels.sha256, here.get(_exported_from(entry))
        # An export blacks the clock out, so its picture is not quite the one that is here.
        if source and source.clock_mask and (source.width, source.height) == (pixels.width, pixels.height):
            sha256 = source.sha256
        earlier = self._earlier.setdefault(sha256, [])
        frame = earlier[0].frame if earlier else here.get(sha256)
        if not (frame or entry.place):
            return Step(entry, notes=[_("%s has been removed meanwhile.") % entry.path])
        step = Step(entry, is_new=frame is None)
        step.frame = frame or Frame(sha256=pixels.sha256, width=pixels.width, height=pixels.height)
        so_far = _after(step.frame, earlier)
        step.gaps = self._details.gaps(entry, so_far, step.notes)
        if entry.labels:
            self._place_labels(step, entry.labels, so_far, earlier)
        if len(earlier) == 0 or step.gaps or step.label is not None or step.prelabels:
            earlier.append(step)
        return step

    def _place_labels(self, step: Step, image: LabelledImage, frame: Frame, earlier: list[Step]) -> None:
        path = step.entry.path
        # A class that is not matched yet counts as kept.
        objects = [found for found in image.objects if self._choices.class_map.get(found.category) != ""]
        fault = image.fault
        if shape_of(self._upload.task) == "mask" and not all(found.mask for found in objects):
            fault = fault or _("%s has an object with only a box, and ear tags need outlines.") % path
            objects = [found for found in objects if found.mask]
        if len(objects) > MAX_SHAPES:
            fault, objects = (
                _("%(name)s has more than %(limit)d objects.") % {"name": path, "limit": MAX_SHAPES},
                [],
            )
        # A label with something missing would teach a model that there is nothing there.
        as_prelabels = self._choices.as_prelabels or image.predicted or bool(fault)
        if not objects and (as_prelabels or not self._choices.empty_is_labelled):
            if fault:
                step.notes.append(_("%s Its labels were left out.") % fault)
        elif obstacle := self._obstacle(frame, earlier, as_prelabels=as_prelabels):
            step.notes.append(obstacle % path)
        elif as_prelabels:
            step.prelabels = objects
            if fault:
                step.notes.append(_("%s Its other objects are pre-labels, for a person to complete.") % fault)
        else:
            step.label = objects
            self._name_pigs(step, image, frame)

    def _obstacle(self, frame: Frame, earlier: list[Step], *, as_prelabels: bool) -> str:
        if frame.head_id or any(step.label is not None for step in earlier):
            return _("%s already has a label here, which was kept.")
        if as_prelabels and (frame.prelabels_id or any(step.prelabels for step in earlier)):
            return _("%s already has pre-labels here, which were kept.")
        if frame.held_until and frame.held_until > self._now and frame.held_by_id != self._member.user_id:
            return _("%s is open in someone's editor, so its labels were left out.")
        return ""

    def _name_pigs(self, step: Step, image: LabelledImage, frame: Frame) -> None:
        when = frame.taken_at or step.gaps.get("taken_at")
        for tag in dict.fromkeys(tag_of(found) for found in step.label or []):
            # An eye of the frame's own sow carries no name, and so follows when the frame is corrected.
            if tag and not (tag == image.pig and shape_of(self._upload.task) == "box"):
                try:
                    step.pigs[tag] = self.pigs.find(tag, when, in_labels=True, add=True)
                except RefusedError as error:
                    step.notes.append(f"{step.entry.path}: {error}")


def tag_of(found: Annotation) -> str:
    tag = found.attributes.get("pig")
    return str(tag).strip() if type(tag) in {str, int} else ""


def _exported_from(entry: Entry) -> str:
    return str(entry.labels.attributes.get("sha256", "")) if entry.labels else ""


def _after(frame: Frame, steps: list[Step]) -> Frame:
    if steps:
        frame = copy(frame)
        for step in steps:
            vars(frame).update(step.gaps)
    return frame

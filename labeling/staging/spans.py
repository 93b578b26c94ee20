"""Staging all of a sow's eyes in a span of time at once."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.labels import revise_labels
from labeling.annotations.models import CropVerdict, LabelledObject, PredictedObject
from labeling.annotations.second_readings import frames_hidden_from
from labeling.annotations.shapes import Shape
from labeling.annotations.sheet import open_prelabels
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.history.services import record
from labeling.hormones.exposure import note_results_seen
from labeling.staging.hours import STAGES
from labeling.staging.records import cycle_of
from labeling.staging.verdicts import Certainty, Verdict
from labeling.vocabulary import Task

MAX_FRAMES = 5000


@dataclass
class SpanOutcome:
    """Counts of eyes, but for the last."""

    changed: int = 0
    judged_by_eye: int = 0  # of those changed
    already_so: int = 0
    prelabels: int = 0  # they have their stage, and wait for someone to see the whole frame
    against_hormones: int = 0
    without_a_stage: int = 0
    frames_left_out: int = 0  # with no readable eye of hers yet, or in someone's hands


@transaction.atomic
def stage_span(
    member: Member,
    pig: Pig,
    *,
    since: datetime,
    until: datetime,
    stage: str = "",
    reason: str = "",
    dry_run: bool = False,
) -> SpanOutcome:
    """With no `stage`, each eye takes the hormones' stage at its own time. Unreadable eyes stay so."""
    member.require(Action.ENTER_RESULTS, pig)
    member.require(Action.LABEL)
    if stage and stage not in STAGES:
        raise RefusedError(_("“%s” is not a stage.") % stage, "stage")
    if until < since:
        raise RefusedError(_("The span ends before it begins."), "until")
    note_results_seen(member, [pig.pk])
    member.farm.lock()  # against a new model's pre-labels
    locked = _frames_in(member, pig, since, until).select_for_update(no_key=True).order_by("pk")
    frames = dict(locked.values_list("pk", "taken_at")[: MAX_FRAMES + 1])
    if len(frames) > MAX_FRAMES:
        raise RefusedError(_("That span holds over %d frames. Take it in parts.") % MAX_FRAMES, "until")

    outcome, cycle = SpanOutcome(), cycle_of(pig)
    verdicts = {pk: cycle.at(taken_at) for pk, taken_at in frames.items() if taken_at}
    reached = set()

    def class_for(frame_id: int) -> tuple[str, str] | None:
        reached.add(frame_id)
        return _class_and_origin(stage, verdicts[frame_id], outcome)

    # By their keys: a frame that has arrived since is not locked.
    classes = _for_labels(LabelledObject.objects.filter(pig=pig, frame__in=frames), class_for, outcome)
    crop_verdicts = _for_prelabels(
        member, open_prelabels(member).filter(pig=pig, frame__in=frames), class_for
    )
    outcome.prelabels, outcome.frames_left_out = len(crop_verdicts), len(frames.keys() - reached)
    if dry_run:
        return outcome
    if outcome.against_hormones and not reason:
        message = _("The hormones firmly give another stage for %d of these eyes. Say why you differ.")
        raise RefusedError(message % outcome.against_hormones, "reason")

    revised = Frame.objects.filter(pk__in=classes).select_related("label")
    revise_labels(member, [(frame, _restaged(frame, classes[frame.pk], reason)) for frame in revised])
    CropVerdict.objects.filter(predicted__in=[verdict.predicted_id for verdict in crop_verdicts]).delete()
    CropVerdict.objects.bulk_create(crop_verdicts)
    record(member, "span.staged", pig, since=since, until=until, stage=stage, reason=reason)
    events.publish(member.farm_id, "prelabels", task=Task.EYES)
    return outcome


_ClassFor = Callable[[int], tuple[str, str] | None]


def _frames_in(member: Member, pig: Pig, since: datetime, until: datetime) -> QuerySet[Frame]:
    named = LabelledObject.objects.filter(pig=pig).values("frame")
    found = PredictedObject.objects.filter(pig=pig).values("frame")
    hers = named.union(found.order_by(), Frame.objects.filter(pig=pig).values("pk"))
    frames = Frame.objects.filter(pk__in=hers, task=Task.EYES, taken_at__range=(since, until))
    return frames.exclude(pk__in=frames_hidden_from(member.user))


def _class_and_origin(stage: str, verdict: Verdict, outcome: SpanOutcome) -> tuple[str, str] | None:
    if stage and stage != verdict.stage:
        outcome.against_hormones += verdict.certainty == Certainty.FIRM
        return stage, "span"
    if not verdict.is_staged:
        outcome.without_a_stage += 1
        return None
    return verdict.stage, "hormones"


def _for_labels(
    eyes: QuerySet[LabelledObject], class_for: _ClassFor, outcome: SpanOutcome
) -> dict[int, dict[str, tuple[str, str]]]:
    """New classes and origins, by frame and shape."""
    classes: dict[int, dict[str, tuple[str, str]]] = defaultdict(dict)
    for frame, shape, label, origin in eyes.filter(label__in=STAGES).values_list(
        "frame", "shape_id", "label", "origin"
    ):
        if not (new := class_for(frame)):
            continue
        if new[0] == label:
            outcome.already_so += 1
        else:
            classes[frame][str(shape)] = new
            outcome.changed += 1
            outcome.judged_by_eye += origin == "own"
    return classes


def _for_prelabels(
    member: Member, eyes: QuerySet[PredictedObject], class_for: _ClassFor
) -> list[CropVerdict]:
    return [
        CropVerdict(farm=member.farm, predicted_id=eye.pk, label=new[0], origin=new[1], author=member.user)
        for eye in eyes.select_related("verdict").defer("mask", "probabilities")
        if eye.shown_label in STAGES and (new := class_for(eye.frame_id))
    ]


def _restaged(frame: Frame, classes: dict[str, tuple[str, str]], reason: str) -> list[Shape]:
    assert frame.label
    shapes = [shape.copy() for shape in frame.label.shapes]
    for shape in shapes:
        if shape["id"] in classes:
            shape["label"], shape["origin"] = classes[shape["id"]]
            shape.pop("reason", None)
            if reason and shape["origin"] == "span":
                shape["reason"] = reason
            if shape["provenance"] != "drawn":
                shape["provenance"] = "corrected"
    return shapes

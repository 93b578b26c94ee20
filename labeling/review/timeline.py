"""The three opinions on one pig, along time: hormones, people's labels and models' predictions."""

from typing import Any, TypeVar

from django.db.models import QuerySet

from labeling.accounts.models import Member
from labeling.annotations.models import LabelledObject, PredictedObject
from labeling.annotations.second_readings import frames_hidden_from
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.hormones.models import LabResult
from labeling.hormones.services import standing_results

EARLIER_EYES = 8

Found = TypeVar("Found", LabelledObject, PredictedObject)


def results_of(pig: Pig) -> QuerySet[LabResult]:
    return standing_results(pig.farm).filter(pig=pig).order_by("drawn_at", "pk")


def labels_of(pig: Pig) -> QuerySet[LabelledObject]:
    dated = LabelledObject.objects.filter(pig=pig, frame__taken_at__isnull=False)
    return dated.select_related("frame").order_by("frame__taken_at", "pk")


def predictions_of(pig: Pig) -> QuerySet[PredictedObject]:
    """A model's own: pre-labels that were imported from a file are left out."""
    dated = PredictedObject.objects.filter(
        pig=pig, frame__taken_at__isnull=False, prediction__model__isnull=False
    ).defer("mask", "probabilities")
    return (
        dated.select_related("frame").prefetch_related("prediction__model").order_by("frame__taken_at", "pk")
    )


def seen_by(member: Member, objects: QuerySet[Found]) -> QuerySet[Found]:
    """Labels and predictions pass through this on their way to a person, who may be reading blind."""
    return objects.exclude(frame__in=frames_hidden_from(member.user))


def frames_of(pig: Pig) -> QuerySet[Frame]:
    return Frame.objects.filter(pk__in=frame_ids_of(pig.pk))


def frame_ids_of(pig_id: int) -> QuerySet[Any]:
    """Her own frames, and those in which a person named her."""
    named = LabelledObject.objects.filter(pig=pig_id).values("frame")
    return named.union(Frame.objects.filter(pig=pig_id).values("pk"))


def earlier_eyes(member: Member, frame: Frame) -> QuerySet[LabelledObject]:
    """Her labelled eyes before this frame, the latest first."""
    if frame.pig is None or frame.taken_at is None:
        return LabelledObject.objects.none()
    earlier = labels_of(frame.pig).filter(frame__task=frame.task, frame__taken_at__lt=frame.taken_at)
    return seen_by(member, earlier).reverse()[:EARLIER_EYES]

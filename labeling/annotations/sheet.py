"""The contact sheet: checking the class of many pre-labels at once."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.annotations.models import CropVerdict, PredictedObject, Prediction
from labeling.annotations.queue import free_for
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.vocabulary import CLASSES, classes_of


def open_prelabels(member: Member) -> QuerySet[PredictedObject]:
    """Those that a person would see on opening a waiting frame that is in nobody else's editor."""
    waiting = Frame.objects.filter(farm=member.farm, state=Frame.State.WAITING, flagged_by=None)
    return PredictedObject.objects.filter(prediction__in=free_for(member, waiting).values("prelabels"))


def unchecked_crops(member: Member, label: str | None) -> QuerySet[PredictedObject]:
    crops = open_prelabels(member).filter(verdict=None).select_related("frame").defer("mask")
    return crops.filter(label=label) if label in CLASSES else crops


def untouched_frames(farm: Farm, task: str) -> QuerySet[Frame]:
    """Waiting frames whose pre-labels can be replaced without losing anyone's work."""
    checked = CropVerdict.objects.filter(predicted__prediction=OuterRef("prelabels"))
    imported = Prediction.objects.filter(pk=OuterRef("prelabels"), model=None)
    waiting = Frame.objects.filter(farm=farm, task=task, state=Frame.State.WAITING)
    return waiting.filter(~Exists(checked), ~Exists(imported))


@transaction.atomic
def check_crops(member: Member, task: str, verdicts: dict[int, str | None]) -> int:
    """Give each pre-label a class, or "" to reject it, or None to take a verdict back.

    Returns how many were applied; someone else got to the rest first.
    """
    member.require(Action.LABEL)
    if unknown := set(verdicts.values()) - {*classes_of(task), "", None}:
        raise RefusedError(_("“%s” is not one of this task's classes.") % unknown.pop())
    member.farm.lock()  # against a new model's pre-labels
    yours_to_say = Q(verdict=None) | Q(verdict__author=member.user)
    crops = open_prelabels(member).filter(yours_to_say, frame__task=task, pk__in=verdicts)
    still_open = list(crops.values_list("pk", flat=True))
    CropVerdict.objects.filter(predicted__in=still_open).delete()
    CropVerdict.objects.bulk_create(
        CropVerdict(farm=member.farm, predicted_id=pk, label=label, author=member.user)
        for pk in still_open
        if (label := verdicts[pk]) is not None
    )
    events.publish(member.farm_id, "prelabels", task=task)
    return len(still_open)

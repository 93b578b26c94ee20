"""Doing one thing to many frames. Each frame is a transaction of its own, so nobody is kept waiting."""

from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.flags import clear_flag
from labeling.annotations.second_readings import ask_for_second_reading
from labeling.errors import RefusedError
from labeling.footage.frames import correct_frame
from labeling.footage.models import Frame
from labeling.footage.removal import remove_untouched
from labeling.herd.models import Camera, Pig
from labeling.vocabulary import Task

MAX_FRAMES = 1000


class BulkAction(models.TextChoices):
    SET_PIG = "pig", _("Set the sow")
    SET_CAMERA = "camera", _("Set the camera")
    SET_TIME = "taken_at", _("Set the time")
    SECOND_READING = "second-reading", _("Ask for a second reading")
    CLEAR_FLAG = "clear-flag", _("Clear the flag")
    REMOVE = "remove", _("Remove, if nobody has worked on them")


def apply_to_frames(
    member: Member,
    frames: QuerySet[Frame],
    *,
    action: str,
    pig: Pig | None = None,
    camera: Camera | None = None,
    taken_at: datetime | None = None,
) -> int:
    """Returns the number of frames that it applied to."""
    member.require(Action.LABEL)
    chosen = list(frames.filter(farm=member.farm).values_list("pk", flat=True)[: MAX_FRAMES + 1])
    if len(chosen) > MAX_FRAMES:
        raise RefusedError(_("Choose at most %d frames at a time.") % MAX_FRAMES)
    frames = Frame.objects.filter(pk__in=chosen)
    if action == BulkAction.REMOVE:
        return remove_untouched(member, frames)
    if action == BulkAction.SECOND_READING:
        return sum(ask_for_second_reading(member, frame) for frame in frames)
    if action == BulkAction.CLEAR_FLAG:
        return sum(clear_flag(member, frame) for frame in frames)
    value: Any = {"pig": pig, "camera": camera, "taken_at": taken_at}[action]
    if value is None:
        raise RefusedError(str(_("Say what to set it to.")), action)
    if action == BulkAction.SET_PIG:
        frames = frames.filter(task=Task.EYES)
    return sum(bool(correct_frame(member, frame, **{action: value})) for frame in frames)

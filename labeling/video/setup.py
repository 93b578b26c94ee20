"""Setting a camera's region, clock mask, threshold and clock."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from inference.video.settings import MAX_STEP, MIN_STEP
from labeling import events
from labeling.accounts.farms import check_time_zone
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Camera
from labeling.history.services import apply_changes, record
from labeling.video.alignment import start_alignment
from labeling.video.cameras import picture_of, settings_of
from labeling.video.models import CameraSettings, Clip

FIELDS = (
    *("region", "clock_mask", "threshold", "step", "keep_every"),
    *("automatic", "channel", "time_zone", "clock_ahead"),
)
MAX_CLOCK_AHEAD = 366 * 86400
MIN_REGION = 0.05


@transaction.atomic
def save_camera_settings(
    member: Member, camera: Camera, *, move_earlier: bool = True, **values: Any
) -> CameraSettings:
    """Change the `FIELDS` given. A new zone or offset moves the frames already here, with `move_earlier`."""
    member.require(Action.EDIT_HERD, camera)
    member.farm.lock()
    settings = settings_of(member.farm, camera)
    changes = apply_changes(settings, **values)
    _check(settings)
    if "clock_mask" in changes:
        picture = picture_of(camera)
        settings.masked_shape = picture.width / picture.height if picture else None
    settings.save()
    record(member, "camera.set_up", camera, **changes)
    moves = move_earlier and bool(changes.keys() & {"time_zone", "clock_ahead"})
    if moves:
        clips = list(Clip.objects.filter(camera=camera).exclude(clock_reading="").only("clock_reading"))
        for clip in clips:
            clip.started_at = settings.instant_of(clip.clock_reading)
        Clip.objects.bulk_update(clips, ["started_at"], batch_size=500)
    if moves or "clock_mask" in changes:
        start_alignment(member, camera=camera.pk, times=moves)
    events.publish(member.farm_id, "clips")
    return settings


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise RefusedError(_("The threshold must be between 0 and 1."), "threshold")


def _check(settings: CameraSettings) -> None:
    check_threshold(settings.threshold)
    if not MIN_STEP <= settings.step <= MAX_STEP:
        message = _("Choose between %(least)s and %(most)s seconds.")
        raise RefusedError(message % {"least": MIN_STEP, "most": MAX_STEP}, "step")
    if abs(settings.clock_ahead) > MAX_CLOCK_AHEAD:
        raise RefusedError(_("A clock can be corrected by a year at most."), "clock_ahead")
    if settings.time_zone:
        check_time_zone(settings.time_zone)
    for field, least in {"region": MIN_REGION, "clock_mask": 0.001}.items():
        if (box := getattr(settings, field)) is None:
            continue
        x, y, width, height = box
        if not (x >= 0 and y >= 0 and x + width <= 1 + 1e-6 and y + height <= 1 + 1e-6):
            raise RefusedError(_("The box must lie inside the picture."), field)
        if min(width, height) < least:
            raise RefusedError(_("That box is too small. Draw it again."), field)

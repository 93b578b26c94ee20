from django.db import transaction
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import refusing_duplicates
from labeling.herd.models import Camera, Pen
from labeling.history.services import apply_changes, record


@transaction.atomic
def save_pen(member: Member, pen: Pen | None = None, *, name: str) -> Pen:
    """Add a pen, or rename the one given."""
    member.require(Action.EDIT_HERD, pen)
    pen = pen or Pen(farm=member.farm)
    changes = apply_changes(pen, name=name)
    with refusing_duplicates(_("There is already a pen called %s.") % name, "name"):
        pen.save()
    record(member, "pen.saved", pen, **changes)
    return pen


@transaction.atomic
def save_camera(member: Member, camera: Camera | None = None, *, name: str, pen: Pen | None = None) -> Camera:
    """Add a camera, or change the one given. Frames already taken keep the pen they were taken in."""
    member.require(Action.EDIT_HERD, camera, pen)
    camera = camera or Camera(farm=member.farm)
    changes = apply_changes(camera, name=name, pen=pen)
    with refusing_duplicates(_("There is already a camera called %s.") % name, "name"):
        camera.save()
    record(member, "camera.saved", camera, **changes)
    return camera

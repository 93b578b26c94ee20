"""Pens, cameras, and the dated history of which stalls each camera showed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.masks import clip_box
from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError, refusing_duplicates
from labeling.footage.models import Frame
from labeling.herd import stays
from labeling.herd.locks import current
from labeling.herd.models import Camera, CameraView, Pen, Placement
from labeling.herd.periods import ALWAYS_BEFORE, Boundary, When
from labeling.herd.renaming import renaming_frames
from labeling.herd.stalls import framing_of
from labeling.history.services import apply_changes, record

MAX_REGIONS = 50


class Region(TypedDict):
    stall: str
    box: list[float]


def standing_in(pen: Pen) -> QuerySet[Placement]:
    """Stall by stall, with 9 before 10."""
    present = pen.placements.filter(until=None).select_related("pig")
    return present.order_by(Length("stall"), "stall", Length("pig__name"), "pig__name", "pk")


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
    """Add a camera, or change the one given. Turned to another pen, it no longer shows its stalls."""
    member.require(Action.EDIT_HERD, camera, pen)
    member.farm.lock()
    camera = camera or Camera(farm=member.farm)
    changes = apply_changes(camera, name=name, pen=pen)
    with refusing_duplicates(_("There is already a camera called %s.") % name, "name"):
        camera.save()
    record(member, "camera.saved", camera, **changes)
    if "pen" in changes and camera.views.filter(until=None).exclude(pen=pen).exists():
        set_view(member, camera, pen=None, since=timezone.now())
    return camera


@transaction.atomic
def set_view(
    member: Member,
    camera: Camera,
    *,
    pen: Pen | None,
    since: When | None = None,
    stall: str = "",
    regions: Sequence[Region] = (),
    frame: Frame | None = None,
) -> CameraView | None:
    """Say what the camera showed from `since` until its next change. Without a pen, it names nobody."""
    member.require(Action.EDIT_HERD, camera, pen, frame)
    start = Boundary.at(since, member.farm.zone, "since")
    if not pen and (stall or regions):
        raise RefusedError(_("Choose the pen that this stall is in."), "pen")
    view = _aim(CameraView(farm=member.farm, camera=camera), pen, stall, regions, frame) if pen else None
    member.farm.lock()
    with _editing_views(member, camera, "camera.view-set", since=since) as history:
        history[:] = stays.moved(history, view, start, Boundary())
    return next((one for one in history if one.span.holds(start.moment or ALWAYS_BEFORE)), None)


@transaction.atomic
def correct_view(
    member: Member,
    view: CameraView,
    *,
    pen: Pen,
    since: When | None,
    stall: str = "",
    regions: Sequence[Region] = (),
    frame: Frame | None = None,
) -> CameraView:
    member.require(Action.EDIT_HERD, view, pen, frame)
    member.farm.lock()
    with _editing_views(member, current(view).camera, "camera.view-corrected") as history:
        view = history[history.index(view)]
        stays.restart(history, view, view.start.changed_to(since, member.farm.zone, "since"))
        return _aim(view, pen, stall, regions, frame)


@transaction.atomic
def delete_view(member: Member, view: CameraView) -> None:
    """For a mistake: the view before it lasts on."""
    member.require(Action.EDIT_HERD, view)
    member.farm.lock()
    with _editing_views(member, current(view).camera, "camera.view-deleted") as history:
        history[:] = stays.without(history, history[history.index(view)])


@contextmanager
def _editing_views(member: Member, camera: Camera, action: str, **details: Any) -> Iterator[list[CameraView]]:
    its = CameraView.objects.filter(camera=camera)
    described = its.order_by("pk").values("pen", "stall", "regions", "since", "until")
    before = list(described.all())
    history = stays.in_order(its.all())
    with renaming_frames(member, its):
        yield history
        stays.store(its, history)
    if history and history[-1].until is None:
        Camera.objects.filter(pk=camera.pk).update(pen=history[-1].pen_id)
    after = list(described.all())
    changed = {
        "before": [view for view in before if view not in after],
        "after": [view for view in after if view not in before],
    }
    record(member, action, camera, **changed, **details)
    events.publish(member.farm_id, "herd")


def _aim(
    view: CameraView, pen: Pen, stall: str, regions: Sequence[Region], frame: Frame | None
) -> CameraView:
    view.pen, view.stall = pen, stays.read_stall(stall)
    if not regions:
        view.regions, view.framing, view.frame = [], [], None
        return view
    if view.stall:
        raise RefusedError(_("Give either one stall for the whole picture, or regions."), "stall")
    if len(regions) > MAX_REGIONS:
        raise RefusedError(_("A picture can have at most %d regions.") % MAX_REGIONS, "regions")
    if frame is None or frame.camera_id != view.camera_id:
        raise RefusedError(_("Regions are drawn on one of this camera's own frames."), "frame")
    view.regions = [_checked_region(region, frame) for region in regions]
    view.frame, view.framing = frame, list(framing_of(frame))
    return view


def _checked_region(region: Region, frame: Frame) -> Region:
    if not (stall := stays.read_stall(region["stall"], "regions")):
        raise RefusedError(_("Give each region the name of its stall."), "regions")
    try:
        box = clip_box(region["box"], width=frame.width, height=frame.height)
    except InputError:
        raise RefusedError(_("The region of stall %s is not in the picture.") % stall, "regions") from None
    return {"stall": stall, "box": list(box)}

"""The job that fills the sample farm."""

import io
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Role
from labeling.annotations.index import index_frames
from labeling.annotations.models import Revision
from labeling.annotations.shapes import new_shape
from labeling.footage.first_labels import add_first_labels
from labeling.footage.models import Frame
from labeling.footage.pixels import store_pixels
from labeling.herd.models import HerdEvent, Pig
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera, save_pen
from labeling.hormones.models import LabResult
from labeling.hormones.units import UNITS
from labeling.jobs.runner import Run
from labeling.sample.cycles import hormones_at, stage_at
from labeling.sample.drawing import Drawing, DrawnObject
from labeling.sample.eyes import draw_sow
from labeling.sample.pens import draw_pen
from labeling.vocabulary import Task

SOWS = 5
# Hours from a sow's LH surge. Frames are denser around heat, as a farm would take them.
FRAME_HOURS = (-260, -170, -110, -72, -48, -26, -4, 10, 26, 46, 60, 74, 110, 170)
DRAW_HOURS = (*range(-288, -96, 48), *range(-96, 96, 12), *range(96, 193, 48))
EVENTS = (
    (-50, HerdEvent.Kind.BOAR_CONTACT, ""),
    (-26, HerdEvent.Kind.BACK_PRESSURE, HerdEvent.Finding.NOT_STANDING),
    (-2, HerdEvent.Kind.BACK_PRESSURE, HerdEvent.Finding.STANDING),
    (20, HerdEvent.Kind.INSEMINATION, ""),
)
PEN_TAGS = (True, False, True, True, False, True)
PEN_DAYS, PEN_HOURS = 7, (8, 11, 14, 17)
CLOSED_EYE_HOURS = (-260, -170, 110, 170)  # each sow blinks once, away from her heat


@dataclass
class Shot:
    frame: Frame
    objects: list[DrawnObject]
    sow: int | None = None


def fill_sample_farm(run: Run) -> None:
    farm = run.job.farm
    today = timezone.localtime(timezone=farm.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    surges = [today - timedelta(hours=200 + 31 * sow) for sow in range(SOWS)]
    total = SOWS * len(FRAME_HOURS) + PEN_DAYS * len(PEN_HOURS)
    shots: list[Shot] = []
    for shot in _draw(farm, today, surges):
        shots.append(shot)
        run.count(_("Drawing frames"), len(shots), total)
    with run.finishing():
        _store(Member(farm=farm, user=run.job.created_by, roles=[Role.ADMIN]), shots, surges)
        events.publish(farm.pk, "frames")


def _draw(farm: Farm, today: datetime, surges: list[datetime]) -> Iterator[Shot]:
    chance = random.Random(0)
    for sow, surge in enumerate(surges):
        for hours in FRAME_HOURS:
            is_closed = hours == CLOSED_EYE_HOURS[sow % len(CLOSED_EYE_HOURS)]
            label = "unreadable" if is_closed else stage_at(hours)
            drawing = draw_sow(sow, label, seed=chance.getrandbits(32))
            yield _shot(farm, Task.EYES, f"stall-{sow + 1}", drawing, surge + timedelta(hours=hours), sow)
    for days_ago in range(PEN_DAYS, 0, -1):
        for hour in PEN_HOURS:
            drawing = draw_pen(PEN_TAGS, seed=chance.getrandbits(32))
            yield _shot(farm, Task.TAGS, "pen", drawing, today + timedelta(days=-days_ago, hours=hour), None)


def _shot(farm: Farm, task: str, place: str, drawing: Drawing, taken_at: datetime, sow: int | None) -> Shot:
    jpeg = io.BytesIO()
    drawing.image.save(jpeg, "JPEG", quality=92, subsampling=0)
    frame = store_pixels(farm, jpeg.getvalue(), f"simulated-{place}-{taken_at:%Y%m%d-%H%M}.jpg")
    frame.task, frame.taken_at, frame.time_origin = task, taken_at, Frame.TimeOrigin.SIMULATED
    return Shot(frame, drawing.objects, sow)


def _store(admin: Member, shots: list[Shot], surges: list[datetime]) -> None:
    stalls, pen = save_pen(admin, name=_("Breeding stalls")), save_pen(admin, name=_("Gilt pen"))
    sows = [
        save_pig(
            admin,
            name=f"S-{101 + sow}",
            breed="Large White",
            parity=1 + sow % 3,
            pen=stalls,
            stall=str(sow + 1),
        )
        for sow in range(SOWS)
    ]
    gilts = [
        save_pig(admin, name=f"G-{201 + gilt}", breed="Large White", pen=pen) for gilt in range(len(PEN_TAGS))
    ]
    stall_cameras = [save_camera(admin, name=_("Stall %d") % (sow + 1), pen=stalls) for sow in range(SOWS)]
    pen_camera = save_camera(admin, name=_("Over the gilt pen"), pen=pen)
    for number, (sow, surge) in enumerate(zip(sows, surges, strict=True)):
        LabResult.objects.bulk_create(_results(sow, surge, random.Random(number)))
        HerdEvent.objects.bulk_create(_events(sow, surge))

    labels = []
    for number, shot in enumerate(shots):
        frame = shot.frame
        if shot.sow is None:
            frame.camera, frame.pen = pen_camera, pen
        else:
            frame.camera, frame.pen, frame.pig = stall_cameras[shot.sow], stalls, sows[shot.sow]
        # Every third frame waits, so that each pig's page gets labels and predictions along its whole length.
        if number % 3 != 1:
            shapes = [
                new_shape(
                    frame,
                    drawn.label,
                    drawn.box,
                    drawn.mask,
                    source=Revision.Source.SIMULATED,
                    side=drawn.side,
                    pig=gilts[drawn.pig].pk if shot.sow is None and drawn.pig is not None else None,
                )
                for drawn in shot.objects
            ]
            labels.append((frame, shapes))
    Frame.objects.bulk_create(shot.frame for shot in shots)
    index_frames([shot.frame for shot in shots])
    add_first_labels(labels, source=Revision.Source.SIMULATED, author=None)


def _results(sow: Pig, surge: datetime, chance: random.Random) -> Iterator[LabResult]:
    for hours in DRAW_HOURS:
        for analyte, value in hormones_at(hours, chance).items():
            unit = next(iter(UNITS[analyte]))
            yield LabResult(
                farm=sow.farm,
                pig=sow,
                analyte=analyte,
                drawn_at=surge + timedelta(hours=hours),
                time_known=True,
                assay=_("Simulated"),
                reported_text=f"{value:.1f}",
                reported_unit=unit,
                value=round(value, 1),
                unit=unit,
            )


def _events(sow: Pig, surge: datetime) -> Iterator[HerdEvent]:
    for hours, kind, finding in EVENTS:
        at = surge + timedelta(hours=hours)
        yield HerdEvent(farm=sow.farm, pig=sow, kind=kind, finding=finding, at=at, time_known=True)

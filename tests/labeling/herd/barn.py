from datetime import UTC, datetime

from django.apps import apps

from labeling.annotations.index import index_frames
from labeling.annotations.models import LabelledObject
from labeling.herd.events import Entry, record_events
from labeling.herd.moves import Move, move_pigs
from tests.farm import add_frame

LEFT, RIGHT = [4, 10, 10, 8], [44, 10, 10, 8]
HALVES = [{"stall": "1", "box": [0, 0, 32, 48]}, {"stall": "2", "box": [32, 0, 32, 48]}]


def march(day, hour=12):
    return datetime(2026, 3, day, hour, tzinfo=UTC)


def move(member, pig, pen, stall, at):
    move_pigs(member, [Move(pig, pen, stall)], at=at)


def enter(member, pig, kind, at, **details):
    return record_events(member, [Entry(pig.pk, kind, at, **details)])[0]


def shoot(camera, at, **fields):
    frame = add_frame(camera.farm, camera=camera, taken_at=at, **fields)
    index_frames([frame])
    return frame


def sows_of(*frames):
    for frame in frames:
        frame.refresh_from_db()
    return [frame.pig for frame in frames]


def eyes_in(frame):
    return [found.pig for found in LabelledObject.objects.filter(frame=frame).order_by("x")]


def places_of(pig):
    stays = sorted(pig.placements.all(), key=lambda stay: stay.span)
    return [(stay.stall, stay.since, stay.until) for stay in stays]


def everything(*left_out):
    """Every row but the history's. Derived rows are made anew, so their keys do not count."""
    found = {}
    for model in apps.get_app_config("labeling").get_models():
        if model.__name__ not in {"HistoryEntry", *left_out}:
            rows = model._base_manager.values()
            is_derived = model.__name__ in {"LabelledObject", "FrameStage"}
            found[model.__name__] = sorted(repr(row | {"id": 0} if is_derived else row) for row in rows)
    return found

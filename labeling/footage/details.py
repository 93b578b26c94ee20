"""The sow, time and group that an upload gives each picture."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from inference.video.clocks import instant_of, reading_in_path
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.footage.choices import Choices, tag_in
from labeling.footage.contents import Entry
from labeling.footage.copies import STAND_IN
from labeling.footage.models import Frame, Upload
from labeling.herd.models import Pig
from labeling.herd.wearers import UnknownTagError, Wearers
from labeling.times import EARLIEST_YEAR
from labeling.video.cameras import settings_of
from labeling.vocabulary import Task

Origin = Frame.TimeOrigin


class PigFinder:
    """Finds pigs by tag, and gathers the tags of those that are to be added."""

    def __init__(self, member: Member, *, add_pigs: bool) -> None:
        self._farm = member.farm
        self._may_add = add_pigs and member.may[Action.EDIT_HERD]
        self.wanted: dict[tuple[str, datetime | None], None] = {}

    @cached_property
    def _wearers(self) -> Wearers:
        return Wearers(self._farm)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        named = defaultdict(list)
        for pk, name in Pig.objects.filter(farm=self._farm, merged_into=None).values_list("pk", "name"):
            named[name].append(pk)
        return named

    def is_called(self, pig_id: int | None, tag: str) -> bool:
        return self._by_name.get(tag) == [pig_id]

    def find(self, tag: str, when: datetime | None, *, in_labels: bool, add: bool) -> int | None:
        """None if she is yet to be added. Raises `RefusedError` if she cannot be told."""
        try:
            return self._wearers.pig_id(tag, when)
        except UnknownTagError:
            # An export names a pig as she is called now, whatever she wore then.
            if in_labels and len(self._by_name.get(tag, [])) == 1:
                return self._by_name[tag][0]
            if not (in_labels and add and self._may_add):
                raise
        self.wanted[tag, when] = None
        return None


class Details:
    """A table comes before the labels, then the file's name, the photo, and last the upload's form."""

    def __init__(self, upload: Upload, choices: Choices, pigs: PigFinder) -> None:
        self._upload, self._choices, self._pigs = upload, choices, pigs
        self._camera = settings_of(upload.farm, upload.camera)
        self._now = timezone.now()

    def gaps(self, entry: Entry, frame: Frame, notes: list[str]) -> dict[str, Any]:
        """The values that the frame lacks and the upload has. What is left aside goes into `notes`."""
        values: dict[str, Any] = {}
        timing = self._time(entry, notes)
        if not frame.taken_at:
            values |= timing
        elif entry.row and entry.row.taken_at not in (None, frame.taken_at):
            notes.append(_("%s already has another time here, which was kept.") % entry.path)
        values |= self._sow(entry, frame, frame.taken_at or timing.get("taken_at"), notes)
        # An export's own stand-in for a group is no news to a frame that is here.
        is_exported = frame.pk and entry.labels and "split_groups" in entry.labels.attributes
        group = (entry.row and entry.row.group) or (entry.labels and entry.labels.group)
        has_group = frame.group and not frame.group.startswith(STAND_IN)
        if group and group != frame.group and not (has_group or is_exported):
            values["group"] = group.replace("\0", "")[:200]
        if (camera := self._upload.camera) and not frame.camera_id:
            values |= {"camera_id": camera.pk, "pen_id": camera.pen_id}
            if not frame.clock_mask:
                values["clock_mask"] = self._camera.mask_in(frame)
        if values and frame.state == Frame.State.ACCEPTED:
            notes.append(
                _("%s has been accepted by a reviewer, so its details were left alone.") % entry.path
            )
            return {}
        return values

    def _time(self, entry: Entry, notes: list[str]) -> dict[str, Any]:
        if timing := self._stated_time(entry, notes):
            return timing
        clock = None
        if self._choices.time_from_names:
            if reading := reading_in_path(entry.path):
                clock = Frame(clock_reading=reading.isoformat(), time_origin=Origin.FILE_NAME)
            else:
                notes.append(_("%s has no date and time in its name.") % entry.path)
        if not clock and (pixels := entry.pixels) and (pixels.taken_at or pixels.clock_reading):
            clock = Frame(
                taken_at=pixels.taken_at, clock_reading=pixels.clock_reading, time_origin=Origin.EXIF
            )
        timing = self._camera.time_of_photo(clock) if clock else {}
        if not timing.get("taken_at") and self._upload.taken_at:
            return {"taken_at": self._upload.taken_at, "time_origin": Origin.USER}
        return timing if timing.get("taken_at") or entry.place else {}

    def _stated_time(self, entry: Entry, notes: list[str]) -> dict[str, Any]:
        origin: Any = Origin.TABLE
        if not (stated := entry.row and entry.row.taken_at):
            if not (entry.labels and (stated := entry.labels.taken_at)):
                return {}
            written = entry.labels.attributes.get("time_origin")
            origin = written if written in Origin.values else origin
        is_plausible = EARLIEST_YEAR < stated.year <= self._now.year + 1
        instant = instant_of(stated, self._upload.farm.zone) if is_plausible else None
        if instant is None or instant > self._now:
            message = _(
                "%(name)s was given the time %(time)s, which is long ago, to come, or not one instant."
            )
            notes.append(message % {"name": entry.path, "time": stated.isoformat(" ", "minutes")})
            return {}
        return {"taken_at": instant, "time_origin": origin}

    def _sow(self, entry: Entry, frame: Frame, when: datetime | None, notes: list[str]) -> dict[str, Any]:
        in_table, in_labels = entry.row and entry.row.pig, entry.labels and entry.labels.pig
        part = self._choices.pig_from
        tag = in_table or in_labels or (part and tag_in(entry.path, part))
        is_named = bool(frame.pig_id and not frame.pig_from_stall)
        pig_id = None if tag else self._upload.pig_id
        values: dict[str, Any] = {}
        if tag and self._upload.task != Task.EYES:
            notes.append(_("%s shows a pen, so it was not given to one pig.") % entry.path)
        elif tag and is_named and self._pigs.is_called(frame.pig_id, tag):
            return {}
        elif tag:
            try:
                pig_id = self._pigs.find(
                    tag, when, in_labels=bool(in_labels and not in_table), add=not is_named
                )
                if pig_id is None:
                    values["pig_id"] = None  # until she has been added
            except RefusedError as error:
                notes.append(f"{entry.path}: {error}")
            if is_named and pig_id not in (None, frame.pig_id):
                notes.append(_("%s already has another sow here, which was kept.") % entry.path)
        elif part and not pig_id:
            notes.append(_("%s has no tag in that part of its name.") % entry.path)
        if is_named or pig_id in (None, frame.pig_id):
            return values
        return {"pig_id": pig_id, "pig_from_stall": False}

"""When a recording began, by the recorder's own clock.

A reading without a zone is what a clock on the wall showed; one with a zone names an instant.
"""

import re
from datetime import UTC, datetime, timedelta, tzinfo

# ch01_20190306074318, NVR_ch1_main_20230131000000_…, VID_20260310_080000, 2026-03-10 08.00.00 PM, …T080000Z
_IN_THE_NAME = re.compile(
    r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[-_ T]| at )?(\d\d)([-_.:]?)(\d\d)\6(\d\d)(?:\d{3})?(?!\d)"
    r"(?:[ _\u202f]?(?P<half>[AP]M)(?![A-Za-z])"
    r"|(?P<zone>Z|[ _]?UTC(?![-+])|\+\d\d:?[034][05])(?![A-Za-z\d]))?"
)
# Dahua's cards: 2026-05-27/001/dav/14/14.19.38-14.22.00[M][0@0][0].dav
_DATE_IN_A_FOLDER = re.compile(
    r"(?:^|/)(20\d\d)-(\d\d)-(\d\d)/(?:[^/]+/){0,3}(\d\d)\.(\d\d)\.(\d\d)-\d\d\.\d\d\.\d\d[^/]*$"
)
# A01_ is a channel only before a recorder's time; elsewhere it is more likely a sow or a pen.
_CHANNEL = re.compile(r"(?:(?<![a-z])ch|^[AD](?=\d+_20\d{12})|^\d+(?:\.\d+){3}_)(\d{1,3})_", re.IGNORECASE)
# These name a file by the time of saving, or in UTC, and not by the clock at the camera.
_OTHER_CLOCKS = re.compile(r"PXL_|WhatsApp|signal-|Screen ?Record|video_\d{4}-", re.IGNORECASE)


def reading_in_path(path: str) -> datetime | None:
    name = path.rpartition("/")[2]
    if _OTHER_CLOCKS.match(name):
        return None
    try:
        if found := _IN_THE_NAME.search(name):
            zone = (found["zone"] or "").lstrip(" _").replace("UTC", "Z")
            reading = _reading(*found.group(1, 3, 4, 5, 7, 8), zone)
            if found["half"] and reading.hour <= 12:
                reading = reading.replace(hour=reading.hour % 12 + (12 if found["half"] == "PM" else 0))
            return if_set(reading)
        if found := _DATE_IN_A_FOLDER.search(path):
            return if_set(_reading(*found.groups(), ""))
    except ValueError:
        pass
    return None


def _reading(*fields: str) -> datetime:
    return datetime.fromisoformat("{}-{}-{}T{}:{}:{}{}".format(*fields))


def channel_in_path(path: str) -> int | None:
    found = _CHANNEL.search(path.rpartition("/")[2])
    return int(found[1]) if found else None


def if_set(reading: datetime) -> datetime | None:
    """Clocks that were never set start in 1904, 1970 or 2000."""
    return reading if 2000 < reading.year <= datetime.now(UTC).year + 1 else None


def instant_of(reading: datetime, zone: tzinfo, seconds_ahead: float = 0) -> datetime | None:
    """None in an hour that the zone's clocks skip or repeat, which could be either of two instants."""
    if reading.tzinfo is None:
        reading = reading.replace(tzinfo=zone)
        if reading.utcoffset() != reading.replace(fold=1).utcoffset():
            return None
    return reading.astimezone(UTC) - timedelta(seconds=seconds_ahead)

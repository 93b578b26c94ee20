from datetime import date, datetime

from django.utils.translation import gettext as _

from labeling.errors import RefusedError

EARLIEST_YEAR = 1970


def check_year(moment: date | datetime | None, field: str) -> None:
    """Date pickers take a typed "26" as the year 26."""
    if moment and moment.year < EARLIEST_YEAR:
        raise RefusedError(_("The year %d is too long ago. Write it with four digits.") % moment.year, field)

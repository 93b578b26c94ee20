"""Which pig wore a number at a time."""

import re
from collections import defaultdict
from collections.abc import Collection
from datetime import MAXYEAR
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.herd.models import Identifier
from labeling.herd.numbers import Key, MangledTagError, key_of, keys_of, refuse_mangled, tidy
from labeling.herd.periods import Boundary, Span, When, check_past, local_day, possible_span
from labeling.times import EARLIEST_YEAR


class UnknownTagError(RefusedError):
    """No pig wore it then. A provisional pig can be made for it."""


class AmbiguousTagError(RefusedError):
    """Several pigs wore it then."""


class Wearing(NamedTuple):
    span: Span  # with the whole of any day on which it began or ended at an unknown time
    pig_id: int
    start: Boundary
    end: Boundary


class Wearers:
    """A farm's identifiers, read in one query. No look-up makes another."""

    def __init__(self, farm: Farm) -> None:
        self._zone = farm.zone
        self._worn = defaultdict[Key, list[Wearing]](list)
        self._spelled: dict[str, list[Wearing]] = {}
        columns = ("kind", "value", "pig", "since", "since_is_day", "until", "until_is_day")
        for kind, value, pig_id, *period in Identifier.objects.filter(farm=farm).values_list(*columns):
            start, end = Boundary._make(period[:2]), Boundary._make(period[2:])
            worn = Wearing(possible_span(start, end, self._zone), pig_id, start, end)
            self._worn[key_of(kind, value)].append(worn)

    def pig_id(self, text: str, when: When | None = None) -> int:
        """By ear tag, electronic tag or notch; at a moment, on a day at the farm, or now."""
        when = when or timezone.now()
        if not EARLIEST_YEAR <= when.year < MAXYEAR:
            check_past(when, self._zone, "at")
        span = Span.of(when, self._zone)
        pigs = {worn.pig_id for worn in self._history(text) if worn.span.overlaps(span)}
        if len(pigs) == 1:
            return pigs.pop()
        details = {"tag": tidy(text)[:60], "day": local_day(when, self._zone)}
        if pigs:
            message = _("More than one pig wore %(tag)s on %(day)s. Give the time, or another of her tags.")
            raise AmbiguousTagError(message % details, "pig")
        raise self._unknown(text, span, details)

    def meant(self, text: str, times: Collection[When]) -> int:
        """Who wore it at those times; failing that who wears it now, or the only pig that ever did."""
        then = [Span.of(when, self._zone) for when in times if EARLIEST_YEAR <= when.year < MAXYEAR]
        history = self._history(text)
        pigs = (
            {worn.pig_id for worn in history if any(map(worn.span.overlaps, then))}
            or {worn.pig_id for worn in history if worn.end.moment is None}
            or {worn.pig_id for worn in history}
        )
        if len(pigs) > 1:
            message = _("More than one pig has worn %s. Use another of her tags, or one pig's pictures.")
            raise AmbiguousTagError(message % tidy(text), "pig")
        return pigs.pop() if pigs else self.pig_id(text)

    def free_period(self, text: str, when: When) -> tuple[Boundary, Boundary]:
        """The whole time around `when` in which nobody wore a number that is unknown then."""
        asked = Span.of(when, self._zone)
        history = self._history(text)
        return (
            max((worn.end for worn in history if worn.span.end <= asked.start), default=Boundary()),
            min((worn.start for worn in history if worn.span.start >= asked.end), default=Boundary()),
        )

    def _history(self, text: str) -> list[Wearing]:
        if text not in self._spelled:
            self._spelled[text] = [worn for key in keys_of(text) for worn in self._worn.get(key, [])]
        return self._spelled[text]

    @cached_property
    def _zero_padded(self) -> dict[str, list[tuple[str, Wearing]]]:
        padded = defaultdict[str, list[tuple[str, Wearing]]](list)
        for (_kind, value), history in self._worn.items():
            if value.isdigit() and value.startswith("0"):
                padded[value.lstrip("0")] += [(value, worn) for worn in history]
        return padded

    def _unknown(self, text: str, span: Span, details: dict[str, object]) -> RefusedError:
        if not any(map(str.isalnum, text)):
            return RefusedError(_("The pig's tag is missing."), "pig")
        refuse_mangled(tidy(text))
        for value, worn in self._zero_padded.get(tidy(text), []):
            if worn.span.overlaps(span):
                message = _("No pig wore %(tag)s, but one wore %(padded)s. Write it with its leading zeros.")
                return MangledTagError(message % {**details, "padded": value}, "pig")
        if re.fullmatch(r"[0-9]{1,3}([ .'][0-9]{3})+", tidy(text)):
            plain = re.sub(r"[^0-9]", "", tidy(text))
            if any(worn.span.overlaps(span) for worn in self._history(plain)):
                message = _("No pig wore %(tag)s, but one wore %(plain)s. Write it without separators.")
                return MangledTagError(message % {**details, "plain": plain}, "pig")
        if self._history(text):
            message = _("No pig wore %(tag)s on %(day)s, though one did at another time. Check the date.")
        else:
            message = _("No pig wears the tag %(tag)s. Add her under Pigs first.")
        return UnknownTagError(message % details, "pig")

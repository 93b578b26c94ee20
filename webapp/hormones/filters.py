from datetime import date, datetime, time

from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_filters import rest_framework as filters

from labeling.herd.models import Identifier
from labeling.hormones.models import LabResult
from labeling.hormones.units import Analyte
from webapp.forms import Form, typed_input
from webapp.rest.filters import IdFilter


class ResultFilter(filters.FilterSet):
    """For the page and the API alike."""

    pig = IdFilter(widget=forms.HiddenInput)
    tag = filters.CharFilter(label=_("Pig's tag"), method="worn", widget=typed_input("search"))
    analyte = filters.ChoiceFilter(label=_("Hormone"), choices=Analyte.choices, empty_label=_("Any"))
    since = filters.DateFilter(method="by_day", label=_("From"), widget=typed_input("date"))
    until = filters.DateFilter(method="by_day", label=_("To"), widget=typed_input("date"))

    class Meta:
        form = Form

    def by_day(self, results: QuerySet[LabResult], name: str, day: date) -> QuerySet[LabResult]:
        """Against instants, since SQLite would work out every row's local date in Python."""
        day = min(max(day, date(2, 1, 1)), date(9998, 1, 1))  # the calendar's ends overflow in another zone
        lookup, clock = ("gte", time.min) if name == "since" else ("lte", time.max)
        edge = datetime.combine(day, clock, timezone.get_current_timezone())
        return results.filter(**{f"drawn_at__{lookup}": edge})

    def worn(self, results: QuerySet[LabResult], _name: str, tag: str) -> QuerySet[LabResult]:
        return results.filter(pig__in=Identifier.objects.filter(value__icontains=tag).values("pig"))

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from django_filters import rest_framework as filters

from labeling.accounts.models import Farm
from labeling.annotations.models import LabelledObject, SecondReading
from labeling.annotations.second_readings import frames_hidden_from
from labeling.footage.models import Frame
from labeling.herd.models import Camera, Pig
from labeling.review.timeline import frame_ids_of
from labeling.staging.agreement import against_hormones
from labeling.vocabulary import CLASSES, Task
from webapp.forms import typed_input
from webapp.rest.filters import IdFilter

MARKS = {
    "flagged": _("Flagged"),
    "prelabelled": _("Pre-labelled"),
    "read-twice": _("Read twice"),
    "against-hormones": _("Against the hormones"),
}


class FrameFilter(filters.FilterSet):
    """For the frames page, the queues and the API alike."""

    task = filters.ChoiceFilter(label=_("Task"), choices=Task.choices, empty_label=_("Both"))
    state = filters.ChoiceFilter(label=_("State"), choices=Frame.State.choices, empty_label=_("Any"))
    label = filters.ChoiceFilter(
        label=_("Class"),
        choices=[(key, label.name) for key, label in CLASSES.items()],
        empty_label=_("Any"),
        method="with_class",
    )
    only = filters.ChoiceFilter(
        label=_("Only"), choices=list(MARKS.items()), empty_label=_("All"), method="marked"
    )
    pig = IdFilter(label=_("Pig"), method="showing", widget=forms.Select)
    camera = IdFilter(label=_("Camera"), widget=forms.Select)
    upload = IdFilter(label=_("Upload"))
    clip = IdFilter(label=_("Video"))
    since = filters.DateFilter("taken_at", "date__gte", label=_("From"), widget=typed_input("date"))
    until = filters.DateFilter("taken_at", "date__lte", label=_("To"), widget=typed_input("date"))

    def showing(self, frames: QuerySet[Frame], _name: str, pig_id: int) -> QuerySet[Frame]:
        return frames.filter(pk__in=frame_ids_of(pig_id))

    def with_class(self, frames: QuerySet[Frame], _name: str, label: str) -> QuerySet[Frame]:
        frames = frames.exclude(pk__in=frames_hidden_from(self.request.user))
        return frames.filter(Exists(LabelledObject.objects.filter(frame=OuterRef("pk"), label=label)))

    def marked(self, frames: QuerySet[Frame], _name: str, mark: str) -> QuerySet[Frame]:
        if mark == "against-hormones":
            return against_hormones(self.request.user, frames)
        conditions: dict[str, dict[str, Any]] = {
            "flagged": {"flagged_by__isnull": False},
            "prelabelled": {"prelabels__isnull": False, "state": Frame.State.WAITING},
            "read-twice": {"pk__in": SecondReading.objects.filter(finished=True).values("frame")},
        }
        return frames.filter(**conditions[mark])

    @property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.form.cleaned_data.items() if value}

    @property
    def narrowing(self) -> dict[str, str]:
        """What is chosen beside the task, as a query string has it."""
        return {name: str(value) for name, value in self.chosen.items() if name != "task"}

    @property
    def asks_for_frames_outside_the_queue(self) -> bool:
        chosen = self.chosen
        is_finished = chosen.get("state") in Frame.FINISHED or "label" in chosen
        return is_finished or chosen.get("only") in {"flagged", "read-twice", "against-hormones"}

    def summary(self, farm: Farm) -> str:
        wording: dict[str, Any] = {
            "state": lambda state: Frame.State(state).label,
            "label": lambda key: CLASSES[key].name,
            "only": MARKS.get,
            "pig": lambda pk: Pig.objects.filter(farm=farm, pk=pk).first() or "?",
            "camera": lambda pk: Camera.objects.filter(farm=farm, pk=pk).first() or "?",
            "upload": lambda _pk: _("One upload"),
            "clip": lambda _pk: _("One video"),
            "since": lambda day: _("from %s") % date_format(day, "j M Y"),
            "until": lambda day: _("to %s") % date_format(day, "j M Y"),
        }
        return " · ".join(str(wording[name](value)) for name, value in self.chosen.items() if name != "task")

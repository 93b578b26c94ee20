from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django_filters import rest_framework as filters

from labeling.footage.models import Frame
from labeling.review.timeline import frame_ids_of
from labeling.vocabulary import Task
from webapp.rest.filters import IdFilter


class FrameFilter(filters.FilterSet):
    """For the page and the API alike."""

    task = filters.ChoiceFilter(label=_("Task"), choices=Task.choices, empty_label=_("Both tasks"))
    state = filters.ChoiceFilter(label=_("State"), choices=Frame.State.choices, empty_label=_("Any state"))
    pig = IdFilter(label=_("Pig"), method="showing")
    camera = IdFilter(label=_("Camera"))
    upload = IdFilter(label=_("Upload"))

    def showing(self, frames: QuerySet[Frame], _name: str, pig_id: int) -> QuerySet[Frame]:
        return frames.filter(pk__in=frame_ids_of(pig_id))

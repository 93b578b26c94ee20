from typing import Any

from django.urls import reverse

from labeling.herd.models import Pig
from labeling.vocabulary import CLASSES
from webapp.annotations.serializers import ClassSerializer


def timeline_context(pig: Pig) -> dict[str, Any]:
    """What `charts/timeline.html` needs."""
    return {
        "timeline_url": reverse("api:pig-timeline", args=[pig.farm_id, pig.pk]),
        "pages": reverse("home", args=[pig.farm_id]),
        "classes": ClassSerializer(CLASSES.values(), many=True).data,
    }

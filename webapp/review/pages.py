from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.pigs import find_pigs
from labeling.review.timeline import frames_of, results_of
from labeling.vocabulary import CLASSES
from webapp.access import farm_page
from webapp.annotations.serializers import ClassSerializer
from webapp.paging import page_of

LATEST_FRAMES = 12


@farm_page(Action.VIEW)
def pig(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(find_pigs(member.farm), pk=pk)
    pig.farm = member.farm
    context = {
        "pig": pig,
        "page": page_of(request, results_of(pig).reverse().select_related("entered_by"), size=12),
        "frames": frames_of(pig).order_by("-pk")[:LATEST_FRAMES],
        "timeline_url": reverse("api:pig-timeline", args=[member.farm_id, pk]),
        "pages": reverse("home", args=[member.farm_id]),
        "classes": ClassSerializer(CLASSES.values(), many=True).data,
    }
    return render(request, "review/pig.html", context)

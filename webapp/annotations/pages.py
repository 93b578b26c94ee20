"""The editor, for labelling, reviewing or only looking."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.models import Frame
from labeling.review.services import can_review
from labeling.vocabulary import Task, classes_of
from webapp.access import farm_page
from webapp.annotations.serializers import ClassSerializer
from webapp.footage.filters import FrameFilter
from webapp.footage.serializers import FRAMES_IN_DETAIL, FrameDetailSerializer


@farm_page(Action.LABEL)
def label(request: HttpRequest, member: Member, task: str) -> HttpResponse:
    return _editor(request, member, task, "label", _frame_asked_for(request, member, task))


@farm_page(Action.REVIEW)
def review(request: HttpRequest, member: Member, task: str) -> HttpResponse:
    return _editor(request, member, task, "review", _frame_asked_for(request, member, task))


@farm_page(Action.VIEW)
def frame(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    frame = get_object_or_404(FRAMES_IN_DETAIL, farm=member.farm, pk=pk)
    mode = "label" if member.may[Action.LABEL] else "review" if can_review(member, frame.label) else "view"
    return _editor(request, member, frame.task, mode, frame)


def _frame_asked_for(request: HttpRequest, member: Member, task: str) -> Frame | None:
    if "frame" not in request.GET:
        return None
    try:
        return get_object_or_404(FRAMES_IN_DETAIL, farm=member.farm, task=task, pk=request.GET["frame"])
    except ValueError:
        raise Http404 from None


def _editor(request: HttpRequest, member: Member, task: str, mode: str, frame: Frame | None) -> HttpResponse:
    get_token(request)  # the editor reads the cookie
    classes = ClassSerializer(classes_of(task).values(), many=True).data
    chosen = FrameFilter(request.GET, Frame.objects.none())
    config = {
        "api": reverse("api:farm-detail", args=[member.farm_id]),
        "pages": reverse("home", args=[member.farm_id]),
        "user_id": member.user_id,
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "login_url": reverse("login"),
        "time_zone": member.farm.time_zone,
        "simulated": member.farm.simulated,
        "task": task,
        "mode": mode,
        "classes": classes,
        "filters": chosen.narrowing,
        "frame": frame and FrameDetailSerializer(frame, context={"member": member}).data,
    }
    context = {
        "task": task,
        "task_name": Task(task).label,
        "mode": mode,
        "classes": classes,
        "config": config,
        "filter_summary": chosen.summary(member.farm),
    }
    return render(request, "annotations/editor.html", context)

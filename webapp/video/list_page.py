from collections import defaultdict

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Camera
from labeling.video.alignment import unfinished_alignments
from labeling.video.clips import correct_clip, start_sampling, with_frame_counts
from labeling.video.models import Clip
from labeling.video.receiving import check_one_camera
from labeling.video.retention import kept_for, set_retention
from webapp.access import farm_button, farm_page
from webapp.footage.forms import UploadForm
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of
from webapp.video.forms import RetentionForm, camera_field


@farm_page(Action.UPLOAD)
def clips(request: HttpRequest, member: Member) -> HttpResponse:
    days = kept_for(member.farm).days
    form = RetentionForm(posted(request), initial={"days": days})
    if form.is_valid():
        with refusals_shown_on(form):
            set_retention(member, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("clips", member.farm_id)
    listed = Clip.objects.filter(farm=member.farm).select_related("camera", "job").defer("preview")
    context = {
        "page": page_of(request, with_frame_counts(listed).order_by("-pk")),
        "waiting": _waiting(member),
        "cameras": list(Camera.objects.filter(farm=member.farm)),
        "alignments": unfinished_alignments(member),
        "form": form,
        "days": days,
    }
    return render(request, "video/clips.html", context)


@farm_page(Action.UPLOAD, methods=("POST",))
def plan(request: HttpRequest, member: Member) -> HttpResponse:
    """Turns the upload form into what its script tells the API of each video."""
    form, paths = UploadForm(member.farm, request.POST), request.POST.get("videos", "").splitlines()
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = form.cleaned_data
            if chosen.get("dry_run"):
                raise RefusedError(_("A dry run is for pictures and labels. A video has its own preview."))
            if chosen["camera"] or chosen["pig"]:
                check_one_camera(paths)
            details = {name: chosen[name] and chosen[name].pk for name in ("camera", "pig")}
            # One time cannot be the start of several videos.
            details |= {"task": chosen["task"], "started_at": chosen["taken_at"] if len(paths) == 1 else None}
            return JsonResponse({"details": details, "api": reverse("api:clip-list", args=[member.farm_id])})
    return JsonResponse({"detail": next(iter(form.errors.values()))[0]}, status=400)


@farm_button(Action.UPLOAD)
def go_on(request: HttpRequest, member: Member) -> None:
    """For one group of waiting videos: set their camera, take their frames, or both."""
    waiting = _waiting(member).get(request.POST.get("group", ""), [])
    only_the_camera = "set_camera" in request.POST
    try:
        camera = camera_field(member.farm, required=only_the_camera).clean(request.POST.get("camera"))
    except ValidationError:
        raise RefusedError(_("Choose a camera.")) from None
    for clip in waiting:
        if camera:
            correct_clip(member, clip, camera=camera)
        if not only_the_camera:
            start_sampling(member, clip)


def _waiting(member: Member) -> dict[str, list[Clip]]:
    """By camera or, failing that, by the recorder's channel."""
    groups = defaultdict(list)
    ready = Clip.objects.filter(farm=member.farm, state=Clip.State.READY)
    for clip in ready.select_related("camera").defer("preview").order_by("path", "pk"):
        groups[f"camera-{clip.camera_id}" if clip.camera_id else f"channel-{clip.channel}"].append(clip)
    return dict(groups)

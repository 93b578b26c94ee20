from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.models import Camera
from labeling.video.cameras import picture_of, settings_of
from labeling.video.clips import start_preview
from labeling.video.models import Clip
from labeling.video.setup import save_camera_settings
from webapp.access import farm_page
from webapp.footage.links import picture_url
from webapp.forms import posted, refusals_shown_on
from webapp.video.forms import CameraSettingsForm


@farm_page(Action.EDIT_HERD)
def camera_settings(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Opened from a video, with `?clip=`, it leads back there with a new preview."""
    camera = get_object_or_404(Camera, farm=member.farm, pk=pk)
    settings, picture = settings_of(member.farm, camera), picture_of(camera)
    guesses = {"channel": picture.channel} if isinstance(picture, Clip) and not settings.pk else {}
    size = (picture.width, picture.height) if picture else None
    form = CameraSettingsForm(settings, size, posted(request), **guesses)
    if form.is_valid():
        with refusals_shown_on(form):
            save_camera_settings(member, camera, **form.cleaned_data)
            messages.success(request, _("Saved the settings of %s.") % camera.name)
            return _go_on(request, member, camera)
    if isinstance(picture, Clip):
        address = reverse("api:clip-poster", args=[member.farm_id, picture.pk])
    else:
        address = picture_url(picture, "image") if picture else ""
    context = {"camera": camera, "form": form, "picture": picture, "picture_url": address}
    return render(request, "video/camera.html", context)


def _go_on(request: HttpRequest, member: Member, camera: Camera) -> HttpResponse:
    came_from = request.GET.get("clip", "")[:15]
    clip = Clip.objects.filter(camera=camera, pk=came_from).first() if came_from.isdecimal() else None
    if not clip:
        return redirect("clips", member.farm_id)
    if clip.state == Clip.State.READY:
        start_preview(member, clip)
    return redirect("clip", member.farm_id, clip.pk)

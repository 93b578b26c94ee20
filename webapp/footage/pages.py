from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.models import Upload
from labeling.footage.removal import may_take_back, take_back_upload
from labeling.footage.uploads import discard_upload, finish_upload, map_classes, start_upload, with_outcomes
from webapp.access import farm_button, farm_page
from webapp.footage.forms import MappingForm, UploadForm
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of


@farm_page(Action.UPLOAD)
def uploads(request: HttpRequest, member: Member) -> HttpResponse:
    """The form is sent by script, which then sends the files to the API in batches."""
    form = UploadForm(member.farm, posted(request), initial={"task": request.GET.get("task")})
    if form.is_valid():
        with refusals_shown_on(form):
            where = [member.farm_id, start_upload(member, **form.cleaned_data).pk]
            names = {"files": "api:upload-files", "finish": "api:upload-finish", "page": "upload"}
            return JsonResponse({key: reverse(name, args=where) for key, name in names.items()})
    if form.is_bound:
        return JsonResponse({"detail": next(iter(form.errors.values()))[0]}, status=400)
    earlier = (
        with_outcomes(Upload.objects.filter(farm=member.farm))
        .select_related("created_by", "job")
        .order_by("-pk")
    )
    return render(request, "footage/uploads.html", {"form": form, "page": page_of(request, earlier, size=20)})


@farm_page(Action.UPLOAD)
def upload(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    upload = get_object_or_404(with_outcomes(Upload.objects.select_related("job")), farm=member.farm, pk=pk)
    form = MappingForm(upload, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            map_classes(member, upload, **form.mapping())
            return redirect("upload", member.farm_id, pk)
    problems = page_of(request, upload.files.exclude(problem="").order_by("path", "pk"))
    context = {
        "upload": upload,
        "form": form,
        "page": problems,
        "frames_left": upload.frames.count(),
        "may_take_back": may_take_back(member, upload),
    }
    return render(request, "footage/upload.html", context)


@farm_button(Action.UPLOAD)
def finish(request: HttpRequest, member: Member, pk: int) -> None:
    finish_upload(member, get_object_or_404(Upload, farm=member.farm, pk=pk))


@farm_button(Action.UPLOAD)
def discard(request: HttpRequest, member: Member, pk: int) -> None:
    discard_upload(member, get_object_or_404(Upload, farm=member.farm, pk=pk))


@farm_button(Action.UPLOAD)
def take_back(request: HttpRequest, member: Member, pk: int) -> None:
    upload = get_object_or_404(Upload, farm=member.farm, pk=pk)
    counts = {"removed": take_back_upload(member, upload), "kept": upload.frames.count()}
    messages.success(request, _("Frames removed: %(removed)d. Kept, as they are in use: %(kept)d.") % counts)

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.dry_run import dry_run
from labeling.footage.inspection import contents_of
from labeling.footage.mapping import map_classes
from labeling.footage.models import Frame, Upload
from labeling.footage.undoing import may_take_back, take_back_upload
from labeling.footage.uploads import discard_upload, finish_upload, start_upload, with_outcomes
from labeling.vocabulary import classes_of
from webapp.access import farm_button, farm_page
from webapp.footage.forms import MappingForm, UploadForm
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of

PROBLEMS_SHOWN = 20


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
    if upload.state == Upload.State.MAPPING:
        return _mapping(request, member, upload)
    frames = upload.frames.all()
    waiting = frames.filter(state=Frame.State.WAITING).exists() or bool(
        upload.prelabelled and not upload.taken_back
    )
    context = {
        "upload": upload,
        "page": page_of(
            request, upload.files.exclude(problem="").order_by("path", "pk").values_list("problem", flat=True)
        ),
        "frames_left": frames.count(),
        "additions_left": upload.additions.exists(),
        "has_waiting": waiting,
        "may_take_back": may_take_back(member, upload),
    }
    return render(request, "footage/upload.html", context)


def _mapping(request: HttpRequest, member: Member, upload: Upload) -> HttpResponse:
    """Each change to the form is posted as a dry run; only its button imports."""
    contents = contents_of(upload)
    form = MappingForm(member, upload, contents, posted(request))
    if posted(request, "import") and form.is_valid():
        with refusals_shown_on(form):
            map_classes(member, upload, **form.chosen())
            return redirect("upload", member.farm_id, upload.pk)
    plan = dry_run(member, upload, contents, **form.chosen())
    context = {
        "upload": upload,
        "form": form,
        "plan": plan,
        "objects": [
            (label, plan.objects[key]) for key, label in classes_of(upload.task).items() if plan.objects[key]
        ],
        "page": Paginator(plan.problems, PROBLEMS_SHOWN).get_page(request.POST.get("page")),
    }
    return render(request, "footage/mapping.html", context)


@farm_button(Action.UPLOAD)
def finish(request: HttpRequest, member: Member, pk: int) -> None:
    finish_upload(member, get_object_or_404(Upload, farm=member.farm, pk=pk))


@farm_button(Action.UPLOAD)
def discard(request: HttpRequest, member: Member, pk: int) -> None:
    discard_upload(member, get_object_or_404(Upload, farm=member.farm, pk=pk))


@farm_button(Action.UPLOAD)
def take_back(request: HttpRequest, member: Member, pk: int) -> None:
    upload = get_object_or_404(Upload, farm=member.farm, pk=pk)
    message = _(
        "Frames removed: %(removed)d. Earlier frames put back as they were: %(restored)d. "
        "Kept, as they are in use: %(kept)d."
    )
    messages.success(request, message % vars(take_back_upload(member, upload)))

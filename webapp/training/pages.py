from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.counts import FrameCounts, count_frames
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.training import services
from labeling.training.models import ModelVersion
from labeling.vocabulary import Task, classes_of
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.training.forms import RetrainForm


@farm_page(Action.VIEW)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    sections = [_section(request, member, task, counts) for task, counts in count_frames(member.farm).items()]
    for section in sections:
        if (form := section["form"]).is_valid():
            with refusals_shown_on(form):
                services.start_training(member, task=section["task"], **form.cleaned_data)
                return redirect("models", member.farm_id)
    return render(request, "training/models.html", {"sections": sections})


def _section(request: HttpRequest, member: Member, task: Task, counts: FrameCounts) -> dict[str, Any]:
    jobs = Job.objects.filter(farm=member.farm, task=task).order_by("-pk")
    latest = (jobs.filter(kind=kind).first() for kind in (Kind.TRAIN, Kind.PRELABEL))
    unfinished = [job for job in latest if job and job.state != Job.State.DONE]
    form = RetrainForm(posted(request, f"retrain-{task}"), prefix=task)
    form.fields["minutes"].widget.attrs["placeholder"] = services.suggested_minutes(
        member.farm, counts.finished
    )
    return {
        "task": task.value,
        "name": task.label,
        "counts": counts,
        "form": form,
        "jobs": [job for job in unfinished if job.state != Job.State.CANCELLED or job.kind != Kind.TRAIN],
        "is_training": any(job.kind == Kind.TRAIN and job.is_active for job in unfinished),
        "models": ModelVersion.objects.filter(farm=member.farm, task=task)
        .select_related("dataset")
        .order_by("-number"),
    }


@farm_page(Action.VIEW)
def model(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    versions = ModelVersion.objects.select_related("dataset", "job__created_by")
    model = get_object_or_404(versions, farm=member.farm, pk=pk)
    classes = classes_of(model.task)
    rows = [
        {
            "label": label,
            **model.scores["classes"][key],
            "called": [(other == key, model.scores["confusion"][key][other]) for other in classes],
            "missed": model.scores["classes"][key]["objects"] - sum(model.scores["confusion"][key].values()),
        }
        for key, label in classes.items()
        if model.scores
    ]
    return render(request, "training/model.html", {"model": model, "rows": rows})


@farm_button(Action.TRAIN)
def put_in_service(request: HttpRequest, member: Member, pk: int) -> None:
    model = get_object_or_404(ModelVersion, farm=member.farm, pk=pk)
    services.put_in_service(member, model)
    messages.success(request, _("%s now pre-labels waiting frames and new uploads.") % model.name)


@farm_button(Action.TRAIN)
def take_out_of_service(request: HttpRequest, member: Member, pk: int) -> None:
    services.take_out_of_service(member, get_object_or_404(ModelVersion, farm=member.farm, pk=pk))

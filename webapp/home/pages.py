from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.counts import count_frames
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.training.models import ModelVersion
from webapp.access import farm_page
from webapp.home.steps import next_steps

JOBS_SHOWN = 6


@farm_page(Action.VIEW)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    farm = member.farm
    if request.session.get("farm") != farm.pk:
        request.session["farm"] = farm.pk
    jobs = Job.objects.filter(farm=farm).exclude(kind=Kind.EMBED).order_by("pk")
    if farm.simulated and (job := jobs.filter(kind=Kind.SAMPLE).exclude(state=Job.State.DONE).first()):
        return render(request, "home/home.html", {"drawing": job})
    counts = count_frames(farm)
    serving = {model.task: model for model in ModelVersion.objects.filter(farm=farm, in_service=True)}
    context = {
        "steps": next_steps(member, counts),
        "summaries": [{"task": task, "counts": counts[task], "model": serving.get(task)} for task in counts],
        "jobs": jobs.filter(Q(state__in=Job.ACTIVE) | _last_model_job_failed())[:JOBS_SHOWN],
        "offer_sample": member.may[Action.MANAGE_FARM] and not any(task.total for task in counts.values()),
    }
    return render(request, "home/home.html", context)


def _last_model_job_failed() -> Q:
    alike = {name: OuterRef(name) for name in ("farm", "kind", "task")}
    later = Job.objects.filter(pk__gt=OuterRef("pk"), **alike)
    return Q(~Exists(later), state=Job.State.FAILED, kind__in=[Kind.TRAIN, Kind.PRELABEL])

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.jobs.models import Job
from labeling.jobs.scheduler import has_no_worker
from labeling.jobs.services import cancel_job, retry_job
from webapp.access import farm_button, farm_page


@farm_page(Action.VIEW)
def progress(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, farm=member.farm, pk=pk)
    response = render(request, "jobs/progress.html", {"job": job, "no_worker": has_no_worker(job)})
    if not job.is_active:
        response["HX-Trigger"] = "sowsight:job"  # in case the live event was lost
    return response


@farm_button(Action.VIEW)
def cancel(request: HttpRequest, member: Member, pk: int) -> None:
    cancel_job(member, get_object_or_404(Job, farm=member.farm, pk=pk))


@farm_button(Action.VIEW)
def retry(request: HttpRequest, member: Member, pk: int) -> None:
    retry_job(member, get_object_or_404(Job, farm=member.farm, pk=pk))

"""Starting a run, and choosing the model that pre-labels."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from inference.families import FAMILIES
from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.annotations.models import LabelledObject
from labeling.annotations.sheet import untouched_frames
from labeling.errors import RefusedError, refusing_duplicates
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import enqueue
from labeling.training.models import ModelVersion

MIN_MINUTES, MAX_MINUTES = 0.1, 24 * 60


def suggested_minutes(farm: Farm, labelled_frames: int) -> int:
    if farm.simulated or labelled_frames <= 20:
        return 1
    return 5 if labelled_frames <= 300 else 15


@transaction.atomic
def start_training(
    member: Member,
    *,
    task: str,
    family: str = "quick",
    minutes: float | None = None,
    seed: int = 0,
    all_frames: bool = False,
) -> Job:
    member.require(Action.TRAIN)
    if family not in FAMILIES:
        raise RefusedError(_("Choose one of the models %s.") % ", ".join(FAMILIES), "family")
    if not LabelledObject.objects.filter(frame__farm=member.farm, frame__task=task).exists():
        raise RefusedError(_("Label some frames first. About ten are enough to start."))
    if minutes is None:
        labelled = Frame.objects.filter(farm=member.farm, task=task, state__in=Frame.FINISHED)
        minutes = suggested_minutes(member.farm, labelled.count())
    if not MIN_MINUTES <= minutes <= MAX_MINUTES:
        raise RefusedError(_("Train for between 0.1 minutes and 24 hours."), "minutes")
    settings = {"family": family, "minutes": minutes, "seed": seed, "all_frames": all_frames}
    with refusing_duplicates(_("This task is already being retrained.")):
        job = enqueue(member.farm, Kind.TRAIN, by=member.user, task=task, **settings)
    record(member, "training.started", job, **settings)
    return job


def model_in_service(farm: Farm, task: str) -> ModelVersion | None:
    return ModelVersion.objects.filter(farm=farm, task=task, in_service=True).first()


@transaction.atomic
def put_in_service(member: Member, model: ModelVersion) -> None:
    member.require(Action.TRAIN, model)
    member.farm.lock()
    ModelVersion.objects.filter(farm=member.farm, task=model.task, in_service=True).update(in_service=False)
    model.in_service = True
    model.save(update_fields=["in_service"])
    record(member, "model.put_in_service", model)
    request_prelabels(member.farm, model.task)


@transaction.atomic
def take_out_of_service(member: Member, model: ModelVersion) -> None:
    """Waiting frames lose their pre-labels; the predictions stay on record."""
    member.require(Action.TRAIN, model)
    member.farm.lock()
    if ModelVersion.objects.filter(pk=model.pk, in_service=True).update(in_service=False):
        untouched_frames(member.farm, model.task).update(prelabels=None)
        record(member, "model.taken_out_of_service", model)
        events.publish(member.farm_id, "prelabels", task=model.task)
    model.in_service = False


def request_prelabels(farm: Farm, task: str) -> None:
    """Have waiting frames pre-labelled, if a model is in service. Call it inside the change's transaction."""
    if not model_in_service(farm, task):
        return
    queued = Job.objects.filter(farm=farm, task=task, kind=Kind.PRELABEL, state=Job.State.QUEUED)
    # A job that has not started will do. Updating it keeps it from starting before this change is visible.
    if not queued.update(params=F("params")):
        enqueue(farm, Kind.PRELABEL, by=None, task=task)

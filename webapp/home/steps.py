"""What a member should do next, the most useful first."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.accounts.models import Invitation, Member
from labeling.accounts.roles import Action
from labeling.annotations.queue import frames_of_task, free_for
from labeling.annotations.second_readings import frames_to_read_again
from labeling.blind.batches import batches_left_to_read
from labeling.footage.counts import FrameCounts
from labeling.footage.models import Frame, Upload
from labeling.herd.models import Pig
from labeling.hormones.services import standing_results
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.review.services import frames_to_review
from labeling.staging.models import CutOffVersion
from labeling.training.models import ModelVersion
from labeling.video.models import Clip
from labeling.video.receiving import clips_needing_a_person
from labeling.vocabulary import Task

FRAMES_WORTH_TRAINING = 10


@dataclass(frozen=True)
class Step:
    title: str
    reason: str
    button: str
    url: str
    task: Task | None = None


def next_steps(member: Member, counts: dict[Task, FrameCounts]) -> list[Step]:
    steps = [*_blind_readings(member), *_unfinished_uploads(member), *_unfinished_videos(member)]
    for stage in (_train, _label, _review):
        steps += [step for task in Task for step in stage(member, task, counts[task])]
    steps += _confirm_cut_offs(member)
    steps += _fill_the_farm(member, counts)
    return steps or list(_when_all_is_done(member, counts))


def _url(member: Member, name: str, *args: str | int) -> str:
    return reverse(name, args=[member.farm_id, *args])


def _blind_readings(member: Member) -> Iterator[Step]:
    if batch := batches_left_to_read(member).order_by("pk").first():
        reason = _("Do this before you look at any lab results.")
        yield Step(_("Read a batch of eyes blind"), reason, _("Read"), _url(member, "read-blind", batch.pk))


def _unfinished_uploads(member: Member) -> Iterator[Step]:
    needs_a_person = Q(state=Upload.State.MAPPING) | Q(job__state__in=Job.STOPPED)
    upload = Upload.objects.filter(needs_a_person, farm=member.farm).order_by("pk").first()
    if not (upload and member.may[Action.UPLOAD]):
        return
    url, task = _url(member, "upload", upload.pk), Task(upload.task)
    if upload.is_stalled:
        yield Step(_("An upload stopped part-way"), _("Try it again, or discard it."), _("Open"), url, task)
    else:
        reason = _("Its frames are added once you say which of our classes each of its own is.")
        yield Step(_("Match an upload's classes"), reason, _("Match"), url, task)


def _unfinished_videos(member: Member) -> Iterator[Step]:
    clip = member.may[Action.UPLOAD] and clips_needing_a_person(member.farm).order_by("pk").first()
    if not clip:
        return
    url, task = _url(member, "clip", clip.pk), Task(clip.task)
    if clip.state == Clip.State.RECEIVING:
        reason = _("Upload the same file again, and it goes on from there.")
        yield Step(_("A video's upload broke off"), reason, _("Open"), url, task)
    elif clip.is_stalled:
        yield Step(_("A video stopped part-way"), _("Try it again, or discard it."), _("Open"), url, task)
    else:
        reason = _("Check its time and choose which of its frames to keep.")
        yield Step(_("A video is waiting for you"), reason, _("Open"), url, task)


def _train(member: Member, task: Task, counts: FrameCounts) -> Iterator[Step]:
    if not member.may[Action.TRAIN] or not counts.finished:
        return
    if Job.objects.filter(farm=member.farm, task=task, kind=Kind.TRAIN, state__in=Job.ACTIVE).exists():
        return
    versions = ModelVersion.objects.filter(farm=member.farm, task=task).select_related("dataset")
    latest = versions.order_by("-number").first()
    known = latest.dataset.labelled_frames if latest else 0
    if counts.finished - known >= FRAMES_WORTH_TRAINING:
        reason = _("%d labelled frames are new to the model.") if latest else _("%d frames are labelled.")
        title = _("Retrain the model") if latest else _("Train a first model")
        yield Step(title, reason % (counts.finished - known), _("Retrain"), _url(member, "models"), task)
    elif latest and not latest.in_service and not latest.predictions.exists():
        reason = _("Look at its scores. Once it is in service, it pre-labels the frames that wait.")
        yield Step(_("%s is ready") % latest.name, reason, _("Open"), _url(member, "model", latest.pk), task)


def _label(member: Member, task: Task, counts: FrameCounts) -> Iterator[Step]:
    if not member.may[Action.LABEL]:
        return
    url = _url(member, "label", task)
    returned = frames_of_task(member, task).filter(state=Frame.State.RETURNED)
    if count := counts.returned and free_for(member, returned).count():
        title = ngettext(
            "Correct %d frame that was sent back", "Correct %d frames that were sent back", count
        )
        yield Step(title % count, _("The reviewer's comment is beside the picture."), _("Correct"), url, task)
    elif count := counts.prelabelled:
        title = ngettext("Check %d pre-labelled frame", "Check %d pre-labelled frames", count)
        yield Step(title % count, _("Space approves a frame and brings the next."), _("Check"), url, task)
    elif count := counts.queued:
        title = ngettext("Label %d frame", "Label %d frames", count)
        reasons = {
            Task.EYES: _("Box each eye and give its stage."),
            Task.TAGS: _("Outline each pig and say whether it has its tag."),
        }
        yield Step(title % count, reasons[task], _("Label"), url, task)
    elif count := frames_to_read_again(member, frames_of_task(member, task)).count():
        title = ngettext("Give a second opinion on %d frame", "Give a second opinion on %d frames", count)
        yield Step(title % count, _("The editor does not show you the first label."), _("Label"), url, task)
    if count := counts.flagged:
        title = ngettext("Look at %d flagged frame", "Look at %d flagged frames", count)
        reason = _("They are in nobody's queue until someone finishes them or clears the flag.")
        yield Step(title % count, reason, _("Open"), f"{url}?only=flagged", task)


def _confirm_cut_offs(member: Member) -> Iterator[Step]:
    confirmed = CutOffVersion.objects.filter(farm=member.farm)
    if member.may[Action.ENTER_RESULTS] and standing_results(member.farm).filter(~Exists(confirmed)).exists():
        reason = _("Stages rest on the literature's values until your vet has checked them for your assay.")
        yield Step(_("Confirm the hormone cut-offs"), reason, _("Open"), _url(member, "staging"))


def _review(member: Member, task: Task, counts: FrameCounts) -> Iterator[Step]:
    if member.may[Action.REVIEW] and counts.labelled and (count := frames_to_review(member, task).count()):
        title = ngettext("Review %d label", "Review %d labels", count) % count
        yield Step(title, _("Accept each, or send it back."), _("Review"), _url(member, "review", task), task)


def _fill_the_farm(member: Member, counts: dict[Task, FrameCounts]) -> Iterator[Step]:
    farm, may = member.farm, member.may
    if may[Action.EDIT_HERD] and not Pig.objects.filter(farm=farm).exists():
        reason = _("Each gets a page with her hormones, labels and predictions.")
        yield Step(_("Add your pigs, pens and cameras"), reason, _("Add pigs"), _url(member, "pigs"))
    elif may[Action.ENTER_RESULTS] and not standing_results(farm).exists():
        reason = _("Her E2, P4 and LH curves then stand beside each picture of her eye.")
        yield Step(_("Enter a sow's lab results"), reason, _("Enter results"), _url(member, "results"))
    if may[Action.UPLOAD] and not any(task.to_label for task in counts.values()):
        title = _("Upload more frames") if any(task.total for task in counts.values()) else _("Upload frames")
        reason = _("Pictures, videos, or another tool's labels. Ten labelled frames make a first model.")
        yield Step(title, reason, _("Upload"), _url(member, "uploads"))
    if may[Action.MANAGE_FARM] and not (farm.works_alone or _has_company(member)):
        reason = _("Nobody reviews their own labels, unless the farm's settings allow it.")
        yield Step(_("Invite your colleagues"), reason, _("Invite"), _url(member, "members"))


def _has_company(member: Member) -> bool:
    others = Member.objects.filter(farm=member.farm).exclude(pk=member.pk)
    return others.exists() or Invitation.objects.filter(farm=member.farm).exists()


def _when_all_is_done(member: Member, counts: dict[Task, FrameCounts]) -> Iterator[Step]:
    reason = _("Each pig's page has her hormones, labels and predictions along one time axis.")
    yield Step(_("Look through the herd"), reason, _("Open pigs"), _url(member, "pigs"))
    if member.may[Action.EXPORT] and any(task.finished for task in counts.values()):
        reason = _("As COCO, YOLO, VOC or CSV.")
        yield Step(_("Export the labels"), reason, _("Export"), _url(member, "exports"))

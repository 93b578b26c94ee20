"""The job that embeds a farm's frames for click-to-mask, those that someone awaits first."""

from functools import lru_cache

from inference.errors import InputError
from inference.segmentation.encoder import Encoder, load_sam
from inference.segmentation.export import export_decoder
from labeling.accounts.models import Farm
from labeling.footage.models import Frame
from labeling.footage.pixels import read_pixels
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.runner import Run
from labeling.jobs.services import end_job, requeue
from labeling.segmentation import cache
from labeling.segmentation.wishes import changing_wishes
from labeling.storage import delete_folder, farm_key


def embed_frames(run: Run) -> None:
    has_had_a_turn = False
    while frame_id := _next_frame(run, has_had_a_turn):
        if not cache.has_decoder():
            cache.store_decoder(export_decoder(load_sam()))
        frame = Frame.objects.filter(farm=run.job.farm_id, pk=frame_id).first()
        is_unreadable = frame and not cache.keep_embedding(frame) and not _embed(frame)
        with run.writing(), changing_wishes(run.job) as wishes:
            is_awaited = frame_id in wishes.awaited
            wishes.drop(frame_id)
            if is_unreadable and is_awaited:
                wishes.unreadable.insert(0, frame_id)
        has_had_a_turn = True


def _next_frame(run: Run, has_had_a_turn: bool) -> int | None:
    """None once the job has ended, or has gone to the back of the queue for a person on another farm."""
    job = run.job
    with run.writing(), changing_wishes(job) as wishes:
        # Someone who only approves pre-labels is faster than the encoder.
        unfinished = Frame.objects.filter(state__in=Frame.TO_LABEL).only("pk").in_bulk(wishes.ahead)
        wishes.ahead = [pk for pk in wishes.ahead if pk in unfinished]
        if not (frame_ids := wishes.awaited + wishes.ahead):
            end_job(job, Job.State.DONE)
            return None
        other = _awaited_job()
        # Never twice in a row to the same job, whose message may have been lost.
        if other and (has_had_a_turn or (not wishes.awaited and other.announced_at > job.announced_at)):
            requeue(job, attempts=0)
            return None
        return frame_ids[0]


def _awaited_job() -> Job | None:
    queued = Job.objects.filter(kind=Kind.EMBED, state=Job.State.QUEUED).order_by("-announced_at")
    return next((job for job in queued if job.params.get("awaited")), None)


def _embed(frame: Frame) -> bool:
    try:
        image = read_pixels(frame)
    except (FileNotFoundError, InputError):
        return False
    cache.store_embedding(frame, _encoder().embed(image))
    if not Farm.objects.filter(pk=frame.farm_id).exists():  # it was removed meanwhile
        delete_folder(farm_key(frame.farm_id))
    return True


@lru_cache(maxsize=1)
def _encoder() -> Encoder:
    return Encoder()

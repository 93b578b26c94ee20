"""Turning a video's samples into frames, and bringing back those that were set aside."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from PIL import Image

from inference.images import read_image
from inference.video.decoding import Reader
from inference.video.selection import Sample, jpeg_of, sift
from inference.video.settings import WHOLE, to_shares
from inference.video.source import open_video
from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_frames
from labeling.errors import ConflictError
from labeling.footage.models import Frame
from labeling.footage.pixels import black_out, store_pixels
from labeling.history.services import apply_changes, record
from labeling.jobs.runner import Run
from labeling.storage import local_path
from labeling.training.services import request_prelabels
from labeling.video.cameras import settings_of
from labeling.video.clips import lock_clip
from labeling.video.models import Clip, SetAsideFrame
from labeling.video.retention import kept_for

BATCH_FRAMES, BATCH_SAMPLES = 25, 200


@dataclass
class _Batch:
    frames: list[Frame] = field(default_factory=list)
    set_aside: list[SetAsideFrame] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    reached: float | None = None


def take_frames(run: Run, clip: Clip) -> None:
    """A later attempt sifts from the start, to make the same choices, and stores only what is new."""
    sampling, batch = clip.sampled_with, _Batch()
    with open_video(local_path(clip.file_key), clip.name) as video:
        reader = Reader(video, sampling.step)
        for sample in sift(reader, sampling):
            run.count(_("Taking frames"), int(video.share_read * clip.size), clip.size)
            if clip.reached is None or sample.seconds > clip.reached:
                _gather(clip, batch, sample)
            if len(batch.frames) >= BATCH_FRAMES or batch.counts["looked_at"] >= BATCH_SAMPLES:
                with run.writing():
                    _commit(clip, batch)
                batch = _Batch()
    with run.finishing():
        clip = _commit(clip, batch)
        clip.state, clip.sampled_at = Clip.State.DONE, timezone.now()
        clip.file_expires_at = clip.sampled_at + kept_for(clip.farm)
        if reader.is_cut_off:
            clip.broke_at = reader.seconds
        else:
            clip.seconds = reader.seconds
        clip.save()


def read_set_aside(aside: SetAsideFrame) -> Image.Image:
    """As it would be shown if it were brought back."""
    clip = aside.clip
    with default_storage.open(aside.key) as file:
        image = read_image(file, clip.name)
    frame = Frame(width=image.width, height=image.height, region=_region_of(clip))
    return black_out(image, settings_of(clip.farm, clip.camera_id).mask_in(frame))


def bring_back(member: Member, aside: SetAsideFrame) -> Frame:
    member.require(Action.UPLOAD, aside)
    with default_storage.open(aside.key) as file:
        frame = _new_frame(aside.clip, file.read(), aside.seconds)
    with transaction.atomic():
        member.farm.lock()
        clip = lock_clip(aside.clip)
        if not (current := clip.set_aside.filter(pk=aside.pk).first()):
            raise ConflictError(_("This video has been taken back."))
        if not current.frame:
            _add_frames(clip, [frame])
            current.frame = Frame.objects.get(farm=clip.farm, task=clip.task, sha256=frame.sha256)
            current.save()
            record(member, "frame.brought_back", current.frame, reason=current.reason)
    return current.frame


def _gather(clip: Clip, batch: _Batch, sample: Sample) -> None:
    batch.reached = sample.seconds
    batch.counts["looked_at"] += 1
    if sample.flaw:
        batch.counts["flawed"] += 1
        if sample.is_new:
            aside = SetAsideFrame(farm=clip.farm, clip=clip, seconds=sample.seconds, reason=sample.flaw)
            default_storage.save(aside.key, ContentFile(jpeg_of(sample.pixels)))
            batch.set_aside.append(aside)
    elif sample.is_new:
        batch.frames.append(_new_frame(clip, jpeg_of(sample.pixels), sample.seconds))
    else:
        batch.counts["alike"] += 1


def _new_frame(clip: Clip, content: bytes, seconds: float) -> Frame:
    frame = store_pixels(clip.farm, content, f"{PurePosixPath(clip.path).stem[:400]}_{seconds:010.3f}.jpg")
    frame.task, frame.clip_id, frame.clip_seconds = clip.task, clip.pk, seconds
    frame.region = _region_of(clip)
    return frame


def _region_of(clip: Clip) -> list[float]:
    crop = clip.sampled_with.crop
    return to_shares(crop, clip.width, clip.height) if crop else list(WHOLE)


def _commit(clip: Clip, batch: _Batch) -> Clip:
    clip.farm.lock()
    clip = lock_clip(clip, Clip.State.SAMPLING)
    batch.counts["duplicates"] = len(batch.frames) - _add_frames(clip, batch.frames)
    SetAsideFrame.objects.bulk_create(batch.set_aside)
    apply_changes(clip, **{name: getattr(clip, name) + count for name, count in batch.counts.items()})
    if batch.reached is not None:
        clip.reached = batch.reached
    clip.save()
    return clip


def _add_frames(clip: Clip, frames: list[Frame]) -> int:
    """The caller has locked the farm and the clip, so their time is the latest. Returns how many."""
    same = Frame.objects.filter(farm=clip.farm, task=clip.task, sha256__in=[frame.sha256 for frame in frames])
    known = set(same.values_list("sha256", flat=True))
    new = list({frame.sha256: frame for frame in reversed(frames) if frame.sha256 not in known}.values())
    if not new:
        return 0
    settings = settings_of(clip.farm, clip.camera_id)
    for frame in new:
        frame.camera, frame.pig_id, frame.clock_mask = clip.camera, clip.pig_id, settings.mask_in(frame)
        frame.pen_id = clip.camera.pen_id if clip.camera else None
        apply_changes(frame, **clip.time_at(frame.clip_seconds or 0))
    index_frames(Frame.objects.bulk_create(sorted(new, key=lambda frame: frame.clip_seconds or 0)))
    request_prelabels(clip.farm, clip.task)
    events.publish(clip.farm_id, "frames")
    return len(new)

"""The first look at a video: joining its pieces, and finding what it is and when it began."""

import hashlib
from collections.abc import Iterator
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.video.clocks import reading_in_path
from inference.video.decoding import first_picture
from inference.video.selection import jpeg_of
from inference.video.source import open_video
from labeling.accounts.models import Member
from labeling.footage.models import Frame
from labeling.history.services import apply_changes
from labeling.jobs.kinds import Kind
from labeling.jobs.runner import Run
from labeling.jobs.services import enqueue
from labeling.storage import delete_folder, local_path
from labeling.video import receiving
from labeling.video.cameras import settings_of, takes_frames_unasked
from labeling.video.clips import close_clip, lock_clip, queue_sampling
from labeling.video.models import Clip


class _Pieces(File):
    def __init__(self, run: Run, clip: Clip) -> None:
        super().__init__(None, clip.name)
        self.run, self.clip, self.digest = run, clip, hashlib.sha256()

    def chunks(self, chunk_size: int | None = None) -> Iterator[bytes]:
        for offset in range(0, self.clip.size, receiving.PIECE_BYTES):
            self.run.count(_("Checking the video"), offset, self.clip.size)
            with default_storage.open(self.clip.piece_key(offset)) as piece:
                content = piece.read()
            self.digest.update(content)
            yield content


def check_clip(run: Run, clip: Clip) -> None:
    pieces = _Pieces(run, clip)
    default_storage.save(clip.file_key, pieces)
    try:
        facts = _look_inside(clip) | {"sha256": pieces.digest.hexdigest()}
    except InputError as error:
        with run.finishing():
            close_clip(lock_clip(clip), Clip.State.UNREADABLE, problem=str(error))
        return
    with run.finishing():
        clip.farm.lock()
        clip = lock_clip(clip, Clip.State.CHECKING)
        apply_changes(clip, **facts)
        same = Clip.objects.filter(farm=clip.farm, task=clip.task, size=clip.size, sha256=clip.sha256)
        if original := same.filter(state__in=Clip.OPENED).first():
            close_clip(clip, Clip.State.DUPLICATE, same_as=original)
        else:
            _open(clip)


def _look_inside(clip: Clip) -> dict[str, Any]:
    with open_video(local_path(clip.file_key), clip.name) as video:
        poster = first_picture(video)
        facts = {"format": video.description, "seconds": video.seconds}
        readings = {
            Frame.TimeOrigin.FILE_NAME: reading_in_path(clip.path),
            Frame.TimeOrigin.CONTAINER: video.clock_reading,
        }
        # A DAV's frames carry the clock itself, while its name gives the span that was asked for.
        order = reversed(readings) if video.kind == "dhav" else readings
    default_storage.save(clip.poster_key, ContentFile(jpeg_of(poster)))
    facts |= {"width": poster.shape[1], "height": poster.shape[0]}
    for origin in order:
        if reading := readings[origin]:
            return facts | {"clock_reading": reading.isoformat(), "time_origin": origin}
    return facts


def _open(clip: Clip) -> None:
    settings = settings_of(clip.farm, clip.camera_id)
    if instant := settings.instant_of(clip.clock_reading):
        clip.started_at = instant
    elif clip.started_at:  # the uploader's word stands
        clip.clock_reading, clip.time_origin = "", Frame.TimeOrigin.CLIP
    clip.state = Clip.State.READY
    transaction.on_commit(lambda: delete_folder(clip.piece_key()))
    if takes_frames_unasked(settings):
        queue_sampling(Member(farm=clip.farm, user=clip.created_by), clip)
        return
    # Of a whole folder, one preview is enough.
    waiting = Clip.objects.filter(farm=clip.farm, camera=clip.camera, state=Clip.State.READY)
    if not waiting.exclude(preview_job=None).exists():
        clip.preview_job = enqueue(
            clip.farm, Kind.PREVIEW_CLIP, by=clip.created_by, task=clip.task, clip=clip.pk, start=0
        )
    clip.save()

"""A video arrives in pieces, in order. After a break the sender goes on from what has been received."""

import shutil
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inference.video.clocks import channel_in_path
from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import check_subject
from labeling.footage.models import Frame
from labeling.herd.models import Camera, Pig
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import enqueue
from labeling.video.cameras import camera_on_channel
from labeling.video.clips import lock_clip
from labeling.video.models import Clip

PIECE_BYTES = 8 * 2**20
MAX_BYTES = 100 * 10**9
MAX_PATH_LENGTH = 500
WAIT_FOR_THE_REST = timedelta(days=14)
BROKEN_OFF_AFTER = timedelta(minutes=10)


@transaction.atomic
def start_clip(
    member: Member,
    *,
    task: str,
    path: str,
    size: int,
    fingerprint: str = "",
    camera: Camera | None = None,
    pig: Pig | None = None,
    started_at: datetime | None = None,
) -> tuple[Clip, bool]:
    """The clip, and whether it is new. `started_at` is for a file that does not say so itself."""
    member.require(Action.UPLOAD, camera, pig)
    check_subject(task, pig, started_at)
    path = path.replace("\\", "/")[-MAX_PATH_LENGTH:]
    if not 0 < size <= MAX_BYTES:
        message = _("%(name)s is larger than the limit of %(limit)d GB.") if size else _("%(name)s is empty.")
        raise RefusedError(message % {"name": path, "limit": MAX_BYTES // 10**9}, "size")
    member.farm.lock()
    same = Clip.objects.filter(farm=member.farm, task=task, size=size, fingerprint=fingerprint)
    live = same.filter(state__in=[Clip.State.RECEIVING, Clip.State.CHECKING, *Clip.OPENED])
    clip = Clip(farm=member.farm, task=task, size=size, fingerprint=fingerprint, created_by=member.user)
    clip.path = path
    clip = next((known for known in live if fingerprint and known.name == clip.name), clip)
    if clip.state != Clip.State.RECEIVING:
        return clip, False
    clip = clip if (is_new := clip.pk is None) else lock_clip(clip, Clip.State.RECEIVING)
    # The pieces and the file that they are joined into exist side by side for a moment.
    if 2 * size - clip.received > shutil.disk_usage(settings.MEDIA_ROOT).free:
        raise RefusedError(_("The server's disk has no room for %s. Free some space first.") % path, "size")
    clip.path = max(path, clip.path, key=len)  # a folder may hold the date
    clip.camera = camera or clip.camera or camera_on_channel(member.farm, channel_in_path(path))
    clip.pig = pig or clip.pig
    if started_at:
        clip.started_at, clip.time_origin = started_at.astimezone(UTC), Frame.TimeOrigin.CLIP
    clip.file_expires_at = timezone.now() + WAIT_FOR_THE_REST
    clip.save()
    if is_new:
        record(member, "clip.started", clip, path=path)
    events.publish(member.farm_id, "clips")
    return clip, is_new


def clips_needing_a_person(farm: Farm) -> QuerySet[Clip]:
    """Those that wait for a choice, whose job has stopped, or whose upload broke off."""
    silent_since = timezone.now() - BROKEN_OFF_AFTER
    waits = Q(state=Clip.State.READY) | Q(job__state__in=Job.STOPPED)
    broke_off = Q(state=Clip.State.RECEIVING, file_expires_at__lt=silent_since + WAIT_FOR_THE_REST)
    return Clip.objects.filter(waits | broke_off, farm=farm).select_related("job").defer("preview")


def check_one_camera(paths: Iterable[str]) -> None:
    """A recorder's folder holds every camera's files."""
    if len(channels := sorted({channel_in_path(path) for path in paths} - {None}, key=str)) > 1:
        message = _(
            "These videos come from several channels (%s). "
            "Choose no camera and no sow, and they are sorted by channel."
        )
        raise RefusedError(message % ", ".join(map(str, channels)), "camera")


def add_piece(member: Member, clip: Clip, *, offset: int, content: bytes) -> Clip:
    """A piece that is sent again adds nothing. With the last one, the video is checked."""
    member.require(Action.UPLOAD, clip)
    if clip.state == Clip.State.DISCARDED:
        raise ConflictError(_("This video was discarded."))
    if offset < clip.received:
        return clip
    if offset > clip.received or offset == clip.size:
        raise ConflictError(_("%d bytes have arrived; go on from there.") % clip.received, "offset")
    if len(content) != (expected := min(PIECE_BYTES, clip.size - offset)):
        raise RefusedError(_("This piece must be %d bytes long.") % expected)
    default_storage.save(clip.piece_key(offset), ContentFile(content))
    with transaction.atomic():
        clip = lock_clip(clip)
        if clip.state != Clip.State.RECEIVING:
            transaction.on_commit(lambda: _drop_if_late(clip, offset))
        elif clip.received == offset:
            _advance(member, clip, len(content))
    return clip


def _advance(member: Member, clip: Clip, length: int) -> None:
    clip.received += length
    clip.file_expires_at = timezone.now() + WAIT_FOR_THE_REST
    if clip.received == clip.size:
        clip.state, clip.file_expires_at = Clip.State.CHECKING, None
        clip.job = enqueue(member.farm, Kind.PREVIEW_CLIP, by=member.user, task=clip.task, clip=clip.pk)
        record(member, "clip.received", clip)
    clip.save()


def _drop_if_late(clip: Clip, offset: int) -> None:
    if clip.state != Clip.State.CHECKING:
        default_storage.delete(clip.piece_key(offset))

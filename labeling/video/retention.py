"""A video's file is kept for a set period after its frames were taken. The frames stay."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.history.services import record
from labeling.storage import delete_folder
from labeling.video.clips import close_clip, lock_clip
from labeling.video.models import Clip, ClipRetention

DEFAULT_DAYS, MAX_DAYS = 30, 3650
FILES_AT_A_TIME = 10


def kept_for(farm: Farm) -> timedelta:
    chosen = ClipRetention.objects.filter(farm=farm).first()
    return timedelta(days=chosen.days if chosen else DEFAULT_DAYS)


@transaction.atomic
def set_retention(member: Member, *, days: int) -> None:
    """It also holds for the videos already here."""
    member.require(Action.MANAGE_FARM)
    if not 0 <= days <= MAX_DAYS:
        raise RefusedError(_("Keep videos for between 0 and %d days.") % MAX_DAYS, "days")
    member.farm.lock()
    record(member, "retention.changed", member.farm, days=[kept_for(member.farm).days, days])
    ClipRetention.objects.update_or_create(farm=member.farm, defaults={"days": days})
    sampled = Clip.objects.filter(farm=member.farm, state=Clip.State.DONE, has_file=True)
    sampled.update(file_expires_at=F("sampled_at") + timedelta(days=days))
    events.publish(member.farm_id, "clips")


def drop_old_files() -> None:
    """Also ends the uploads that nobody came back to finish."""
    for clip in list(Clip.objects.filter(file_expires_at__lte=timezone.now())[:FILES_AT_A_TIME]):
        _drop_file(clip)


@transaction.atomic
def _drop_file(clip: Clip) -> None:
    clip = lock_clip(clip)
    if not clip.file_expires_at or clip.file_expires_at > timezone.now():
        return
    if clip.state == Clip.State.RECEIVING:
        close_clip(clip, Clip.State.DISCARDED, problem=_("Its upload was never finished."))
    else:
        clip.has_file, clip.file_expires_at = False, None
        clip.save()
        transaction.on_commit(lambda: delete_folder(clip.key("file")))
    record(Member(farm=clip.farm), "clip.file_dropped", clip)
    events.publish(clip.farm_id, "clips")

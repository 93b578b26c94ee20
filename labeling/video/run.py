"""The jobs on a video."""

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.jobs.runner import Run
from labeling.video.checking import check_clip
from labeling.video.models import Clip
from labeling.video.previews import make_preview
from labeling.video.sampling import take_frames


def preview_clip(run: Run) -> None:
    """The first of these on a clip checks it."""
    if "start" in run.job.params:
        make_preview(run, _clip_of(run, "preview_job"), run.job.params["start"])
    else:
        check_clip(run, _clip_of(run, "job"))


def sample_clip(run: Run) -> None:
    take_frames(run, _clip_of(run, "job"))


def _clip_of(run: Run, role: str) -> Clip:
    clips = Clip.objects.filter(farm=run.job.farm, pk=run.job.params["clip"], has_file=True)
    if not (clip := clips.filter(**{role: run.job}).first()):
        raise InputError(_("This video has moved on, or its file is no longer kept."))
    return clip

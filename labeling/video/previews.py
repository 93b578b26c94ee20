"""What each threshold would keep of a stretch of a video."""

import json
from dataclasses import asdict
from itertools import islice
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _
from PIL import Image

from inference.errors import InputError
from inference.video.decoding import Reader
from inference.video.selection import blacked_out, clock_in_crop, sift_at_each
from inference.video.settings import Sampling
from inference.video.source import open_video
from labeling.footage.pixels import thumbnail_jpeg
from labeling.jobs.runner import Run
from labeling.storage import delete_folder, local_path
from labeling.video.cameras import settings_of
from labeling.video.clips import lock_clip
from labeling.video.models import Clip

SAMPLES = 60
THRESHOLDS = (0.5, 0.6, 0.65, 0.7, 0.74, 0.78, 0.82, 0.86, 0.9, 0.93, 0.96, 0.98, 1.0)


def make_preview(run: Run, clip: Clip, start: float) -> None:
    sampling = settings_of(clip.farm, clip.camera_id).sampling_for(clip)
    thresholds = sorted({*THRESHOLDS, sampling.threshold})
    samples: list[dict[str, Any]] = []
    with open_video(local_path(clip.file_key), clip.name) as video:
        pictures = islice(Reader(video, sampling.step, start), SAMPLES)
        for sample, kept_by in sift_at_each(pictures, sampling, thresholds):
            run.count(_("Comparing frames"), len(samples), SAMPLES)
            small = thumbnail_jpeg(Image.fromarray(blacked_out(sample.pixels, clock_in_crop(sampling))))
            default_storage.save(preview_key(clip, run.job.pk, len(samples)), ContentFile(small))
            samples.append({"seconds": sample.seconds, "flaw": sample.flaw, "kept_by": kept_by})
    if not samples:
        raise InputError(_("The video has no frames from there on. Preview an earlier part."))
    with run.finishing():
        clip = lock_clip(clip, *Clip.OPENED)
        if earlier := clip.preview:
            transaction.on_commit(lambda: delete_folder(preview_key(clip, earlier["job"])))
        basis = _basis(sampling)
        clip.preview = {"job": run.job.pk, "basis": basis, "thresholds": thresholds, "samples": samples}
        clip.save(update_fields=["preview"])


def preview_key(clip: Clip, job_id: int, number: int | None = None) -> str:
    return clip.key("previews", job_id, "" if number is None else f"{number}.jpg")


def current_preview(clip: Clip) -> dict[str, Any] | None:
    """None once its camera's settings have changed: it would mislead, and might show the clock."""
    if not (preview := clip.preview):
        return None
    sampling = settings_of(clip.farm, clip.camera_id).sampling_for(clip)
    is_current = preview["basis"] == _basis(sampling) and sampling.threshold in preview["thresholds"]
    return preview if is_current else None


def _basis(sampling: Sampling) -> str:
    return json.dumps(asdict(sampling) | {"threshold": None})

"""The job that names the sows of many frames again."""

from datetime import datetime

from django.utils.translation import gettext as _

from labeling.herd.periods import Span
from labeling.herd.renaming import BATCH_SIZE, frames_within, rename_frames
from labeling.jobs.runner import Run


def name_sows(run: Run) -> None:
    frame_ids = [
        frame_id
        for camera_id, *moments in run.job.params["windows"]
        for frame_id in frames_within(camera_id, Span(*map(datetime.fromisoformat, moments)))
    ]
    for done in range(0, len(frame_ids), BATCH_SIZE):
        run.count(_("Naming sows"), done, len(frame_ids))
        with run.writing():
            run.job.farm.lock()
            rename_frames(frame_ids[done : done + BATCH_SIZE])
    with run.finishing():
        pass

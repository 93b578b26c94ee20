"""The job that restages a whole farm: after a change of cut-offs, or an upgrade."""

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from labeling.annotations.index import index_frames
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.jobs.runner import Run
from labeling.staging.models import FrameStage
from labeling.staging.restage import restage_pigs

PIGS_AT_ONCE = 10
FRAMES_AT_ONCE = 300


def restage_farm(run: Run) -> None:
    if run.job.params.get("reindex"):
        _reindex(run)
    seen = Exists(FrameStage.objects.filter(pig=OuterRef("pk")))
    pigs = list(Pig.objects.filter(seen, farm=run.job.farm).values_list("pk", flat=True))
    for start in range(0, len(pigs), PIGS_AT_ONCE):
        run.count(_("Working out stages"), start, len(pigs))
        with run.writing():
            run.job.farm.lock()
            restage_pigs(pigs[start : start + PIGS_AT_ONCE])


def _reindex(run: Run) -> None:
    ids = list(Frame.objects.filter(farm=run.job.farm).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), FRAMES_AT_ONCE):
        run.count(_("Going through the frames"), start, len(ids))
        with run.writing():
            run.job.farm.lock()
            frames = Frame.objects.filter(pk__in=ids[start : start + FRAMES_AT_ONCE]).order_by("pk")
            index_frames(list(frames.select_for_update(no_key=True).prefetch_related("label")))

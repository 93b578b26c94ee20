"""The job in which the model in service pre-labels the frames that wait."""

from functools import lru_cache

from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.predictor import Predictor, load_predictor
from inference.spec import Detection
from labeling import events
from labeling.annotations.models import PredictedObject, Prediction
from labeling.annotations.sheet import untouched_frames
from labeling.footage.frames import FrameRemovedError, lock_frame
from labeling.footage.models import Frame
from labeling.footage.pixels import read_pixels
from labeling.herd.stalls import Shown, sow_at, sows_shown
from labeling.jobs.runner import Run
from labeling.storage import local_path
from labeling.training.models import ModelVersion
from labeling.training.services import model_in_service


def prelabel_frames(run: Run) -> None:
    farm, task = run.job.farm, run.job.task
    unreadable = []
    if model := model_in_service(farm, task):
        waiting = untouched_frames(farm, task)
        frame_ids = list(waiting.exclude(prelabels__model=model).order_by("pk").values_list("pk", flat=True))
        for done, frame_id in enumerate(frame_ids):
            run.count(_("Pre-labelling"), done, len(frame_ids))
            # Putting another model in service has queued a job of its own.
            if model_in_service(farm, task) != model:
                break
            if frame := waiting.filter(pk=frame_id).first():
                try:
                    _prelabel(run, frame, model)
                except FrameRemovedError:
                    continue
                except FileNotFoundError:
                    unreadable.append(frame.name)
    if unreadable:
        message = _("The pictures of %(count)d frames are missing from the data folder, %(name)s among them.")
        raise InputError(message % {"count": len(unreadable), "name": unreadable[0]})
    with run.finishing():
        events.publish(farm.pk, "prelabels", task=task)


def _prelabel(run: Run, frame: Frame, model: ModelVersion) -> None:
    already_read = frame.predictions.filter(model=model).exists()
    detections = [] if already_read else _predictor(model.folder).predict(read_pixels(frame))
    with run.writing():
        run.job.farm.lock()
        frame = lock_frame(frame)
        prediction, is_new = Prediction.objects.get_or_create(farm_id=frame.farm_id, frame=frame, model=model)
        if is_new:
            shown = sows_shown(frame)
            rows = (_as_row(prediction, frame, found, shown) for found in detections)
            PredictedObject.objects.bulk_create(rows)
        # A person may have started on it meanwhile, or taken the model out of service.
        is_untouched = untouched_frames(run.job.farm, frame.task).filter(pk=frame.pk).exists()
        if is_untouched and model_in_service(run.job.farm, frame.task) == model:
            frame.prelabels = prediction
            frame.save(update_fields=["prelabels"])
            events.publish(frame.farm_id, "prelabels", task=frame.task, frame=frame.pk)


def _as_row(
    prediction: Prediction, frame: Frame, detection: Detection, shown: list[Shown]
) -> PredictedObject:
    row = PredictedObject(
        prediction=prediction,
        frame=frame,
        pig_id=sow_at(shown, detection.box),
        label=detection.category,
        score=detection.score,
        probabilities=detection.probabilities,
        mask=detection.mask,
    )
    row.box = detection.box
    return row


@lru_cache(maxsize=2)
def _predictor(folder: str) -> Predictor:
    return load_predictor(local_path(folder))

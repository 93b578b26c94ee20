"""One training run, from labelled images to a saved and scored model, for the site and the command."""

import math
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from inference.clock import RunClock
from inference.dataset import Dataset, Frame, load_dataset
from inference.errors import InputError
from inference.evaluation import evaluate
from inference.families import Lesson, find_family
from inference.formats.sources import open_source
from inference.frame_choice import choose_frames
from inference.spec import Progress, Shape, TrainingResult, TrainingSpec


def train(spec: TrainingSpec, on_progress: Callable[[Progress], None]) -> TrainingResult:
    """`on_progress` is called about once a second, from another thread."""
    family = find_family(spec.model)
    _check_numbers(spec)
    clock = RunClock(spec.minutes * 60)
    with clock.reporting(on_progress), ExitStack() as sources:
        dataset = load_dataset(sources.enter_context(open_source(spec.train)), spec.train)
        test = []
        if spec.test:
            test = load_dataset(sources.enter_context(open_source(spec.test)), spec.test, side="test").frames
        lesson = _plan_lesson(spec, dataset, len(test))
        for frame in test:
            frame.read()  # a bad image or label should stop the run now, not after training
        _check_writable(spec.out)

        # Imported here so that bad input is refused, and progress starts, before torch has loaded.
        from inference.devices import best_device
        from inference.model_folder import save_model

        implementation = family.implementation()
        model = implementation.train(lesson, clock)
        scores = None
        if test:
            clock.phase = "scoring"
            scores = evaluate(implementation.load(model), test, clock.expect)
        model.settings.update(
            minutes=spec.minutes,
            seconds=round(clock.elapsed, 1),
            seed=spec.seed,
            from_scratch=spec.from_scratch,
            frames_offered=len(lesson.frames),
        )
        save_model(model, spec.out)
    return TrainingResult(best_device().type, model.settings, scores)


def _check_numbers(spec: TrainingSpec) -> None:
    if not (math.isfinite(spec.minutes) and spec.minutes > 0):
        raise InputError("The training time must be a number of minutes above 0.")
    if spec.frames is not None and spec.frames < 1:
        raise InputError("The number of frames must be at least 1.")
    if not 0 <= spec.seed < 2**63:
        raise InputError("The seed must be a whole number from 0 to 2^63 - 1.")


def _check_writable(folder: Path) -> None:
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise InputError(f"The model cannot be saved in {folder} ({error.strerror}).") from None


def _plan_lesson(spec: TrainingSpec, dataset: Dataset, frames_to_score: int) -> Lesson:
    if not dataset.classes:
        raise InputError("None of the training frames has a labelled object, so there is nothing to learn.")
    classes = list(dict.fromkeys(spec.classes or dataset.classes))
    if unknown := [name for name in dataset.classes if name not in classes]:
        raise InputError(
            f'The labels use the class "{unknown[0]}", which is not one of: {", ".join(classes)}.'
        )
    frames = choose_frames(dataset.frames, spec.frames, spec.seed) if spec.frames else dataset.frames
    shape = _choose_shape(frames, spec.shape)
    return Lesson(frames, classes, shape, spec.seed, spec.from_scratch, frames_to_score)


def _choose_shape(frames: list[Frame], wanted: Shape | None) -> Shape:
    outlined = sum(item.mask is not None for frame in frames for item in frame.objects())
    if wanted == "mask" and not outlined:
        raise InputError("The labels are only boxes, so a model cannot learn masks from them.")
    return wanted or ("mask" if outlined else "box")

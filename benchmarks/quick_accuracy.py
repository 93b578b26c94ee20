"""How well `quick` learns in a given time. Prints one line of JSON for each run."""

import json
import os
import random
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import psutil  # type: ignore[import-untyped]

from inference.child import train_in_child
from inference.dataset import read_dataset
from inference.evaluation import score
from inference.predictor import load_predictor
from inference.spec import Progress, TrainingSpec
from labeling.sample.drawing import Drawing
from labeling.sample.eyes import EYES, draw_sow
from labeling.sample.pens import draw_pen

DATA_VARIABLE = "SOWSIGHT_TEST_DATA"
PEN_TAGS = (True, False, True, True, False, True)


@dataclass(frozen=True)
class Case:
    minutes: float
    frames: int | None = None


CASES = {
    "pens-crowded": Case(minutes=5),
    "pen-harbin": Case(minutes=1, frames=10),
    "eyes-cattle": Case(minutes=3),
    "simulated-eyes": Case(minutes=0.5),
    "simulated-pens": Case(minutes=0.5),
}


def measure(data: Path, case: Case, seed: int) -> dict[str, Any]:
    """Train on `train/` as the site does, and score the pre-labels that it would show for `test/`."""
    memory = []

    def watch(_: Progress) -> None:
        memory.append(sum(child.memory_info().rss for child in psutil.Process().children()))

    with tempfile.TemporaryDirectory() as out:
        spec = TrainingSpec(data / "train", Path(out), minutes=case.minutes, frames=case.frames, seed=seed)
        settings = train_in_child(spec, watch, lambda: False).settings
        predictor = load_predictor(spec.out)

    truths, detections, seconds = [], [], 0.0
    for frame in read_dataset(data / "test").frames:
        image, objects = frame.read()
        truths.append(objects)
        started = time.monotonic()
        detections.append(predictor.predict(image))
        seconds += time.monotonic() - started
    scores = score(truths, detections, predictor.classes, predictor.shape, predictor.min_score)
    recalls = [
        row[name] / sum(row.values()) for name, row in scores["confusion"].items() if any(row.values())
    ]
    return {
        **{key: settings[key] for key in ("seed", "seconds", "steps", "tiles", "frames")},
        **{key: scores[key] for key in ("objects", "ap", "ap50", "recall50", "precision50", "confusion")},
        "balanced_accuracy": sum(recalls) / len(recalls) if recalls else None,
        "training_gb": round(max(memory) / 1e9, 2),
        "seconds_per_frame": round(seconds / len(truths), 2),
    }


def draw_herd(name: str, folder: Path) -> Path:
    """About as many training frames as the sample herd has. The sows in `test/` are other sows."""
    chance = random.Random(0)
    if name == "simulated-eyes":
        sows = [number % 4 for number in range(38)] + [4 + number % 4 for number in range(40)]
        stages = list(EYES)
        drawings = [draw_sow(sow, chance.choice(stages), seed) for seed, sow in enumerate(sows)]
        split = 38
    else:
        drawings, split = [draw_pen(PEN_TAGS, seed) for seed in range(45)], 15
    _write(drawings[:split], folder / "train")
    _write(drawings[split:], folder / "test")
    return folder


def _write(drawings: list[Drawing], folder: Path) -> None:
    folder.mkdir()
    images, annotations = [], []
    for number, drawing in enumerate(drawings):
        drawing.image.save(folder / f"{number}.jpg", quality=92, subsampling=0)
        images.append({"id": number, "file_name": f"{number}.jpg"})
        annotations += [
            {"image_id": number, "category_id": item.label, "bbox": item.box, "segmentation": item.mask}
            for item in drawing.objects
        ]
    names = sorted({item.label for drawing in drawings for item in drawing.objects})
    categories = [{"id": name, "name": name} for name in names]
    document = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "annotations.json").write_text(json.dumps(document))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seed", "seeds", multiple=True, default=[0], help="Give it again for more runs.")
def command(names: tuple[str, ...], seeds: tuple[int, ...]) -> None:
    main(names, seeds)


def main(names: tuple[str, ...] = (), seeds: tuple[int, ...] = (0,)) -> None:
    root = os.environ.get(DATA_VARIABLE)
    for name in names or CASES:
        with tempfile.TemporaryDirectory() as scratch:
            if name.startswith("simulated"):
                data = draw_herd(name, Path(scratch))
            elif root and Path(root, name).is_dir():
                data = Path(root, name)
            else:
                click.echo(f"Skipped {name}: {DATA_VARIABLE} does not name a folder that has it.", err=True)
                continue
            for seed in seeds:
                click.echo(json.dumps({"name": name, **measure(data, CASES[name], seed)}))


if __name__ == "__main__":
    command()

"""`sowsight train` and `sowsight predict`. They need no site or database."""

import json
import sys
from pathlib import Path

import click

from inference.errors import InputError
from inference.spec import SCORING_MIN_SCORE, Progress, TrainingSpec

PATH = click.Path(path_type=Path)
# A log file gets a line every few seconds, a terminal a moving bar.
BAR_SECONDS = 0.1 if sys.stderr and sys.stderr.isatty() else 5


@click.command()
@click.argument("dataset", type=PATH)
@click.option("--model", default="quick", show_default=True, metavar="NAME", help="The kind of model.")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The folder to save the model in.")
@click.option("--frames", type=int, metavar="N", help="Use only N frames, spread over groups and time.")
@click.option("--minutes", default=5.0, show_default=True, metavar="M", help="Time for the whole run.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="Seed of every random choice.")
@click.option("--from-scratch", is_flag=True, help="Use no pretrained weights. Learns far less.")
@click.option("--test", type=PATH, metavar="DIR", help="Labelled images to score the model on.")
def train(
    dataset: Path,
    model: str,
    out: Path,
    frames: int | None,
    minutes: float,
    seed: int,
    from_scratch: bool,
    test: Path | None,
) -> None:
    """Train a model on DATASET, a folder or zip of images with their labels.

    The labels may be COCO, Pascal VOC, YOLO, LabelMe, CVAT XML or Label Studio JSON. Of an export that is
    split into train, valid and test, only train is learnt from, and only test is used by --test.

    The settings used, and the scores with --test, are printed as JSON.
    """
    from dataclasses import asdict

    from tqdm import tqdm

    from inference import training

    spec = TrainingSpec(dataset, out, model, test, minutes, frames, seed, from_scratch)
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}{postfix}"
    # The delay keeps the bar out of the way of a message about bad input.
    with tqdm(total=1, bar_format=layout, mininterval=BAR_SECONDS, miniters=0, delay=1) as bar:

        def show(progress: Progress) -> None:
            notes = [f"{progress.seconds_left:.0f} s left"] if progress.seconds_left else []
            notes += [] if progress.loss is None else [f"loss {progress.loss:.3f}"]
            bar.set_description_str(progress.phase.capitalize(), refresh=False)
            bar.set_postfix_str(", ".join(notes), refresh=False)
            bar.update(progress.fraction - bar.n)

        result = training.train(spec, show)
    click.echo(f"Saved the model in {out}.", err=True)
    click.echo(json.dumps(asdict(result), indent=2))


@click.command()
@click.argument("model_dir", type=PATH)
@click.argument("images", type=PATH)
@click.option("--out", required=True, type=PATH, metavar="FILE.json", help="The file to write.")
@click.option(
    "--min-score",
    default=SCORING_MIN_SCORE,
    show_default=True,
    metavar="S",
    help="Leave out less confident objects. The default suits scoring; "
    "the site's pre-labels use min_score in the model's model.json.",
)
def predict(model_dir: Path, images: Path, out: Path, min_score: float) -> None:
    """Find objects in IMAGES, a folder or one image, and write them as COCO results."""
    from tqdm import tqdm

    from inference.images import read_image
    from inference.results import as_result, list_pictures, number_classes

    if not 0 <= min_score <= 1:
        raise InputError("--min-score must be between 0 and 1.")
    if out.is_dir():
        raise InputError(f"{out} is a folder; --out needs the name of a file.")
    pictures, known_ids = list_pictures(images)

    from inference.predictor import load_predictor

    predictor = load_predictor(model_dir)
    category_ids = number_classes(predictor.classes, known_ids)
    out.parent.mkdir(parents=True, exist_ok=True)
    results = []
    done = 0
    for picture in tqdm(pictures, "Predicting", unit="image", mininterval=BAR_SECONDS, delay=1):
        try:
            image = read_image(picture.path, picture.file_name)
        except InputError as error:
            if images.is_file():
                raise
            tqdm.write(f"Skipped: {error}", file=sys.stderr)
            continue
        results += [as_result(found, picture, category_ids) for found in predictor.predict(image, min_score)]
        done += 1
    if not done:
        raise InputError(f"None of the images in {images} could be read.")
    out.write_text(json.dumps(results))
    click.echo(f"Wrote {out}. Objects: {len(results)}. Images read: {done} of {len(pictures)}.", err=True)

"""Click-to-mask through a running site, beside SAM 2.1 tiny as transformers ships it.

`python -m benchmarks.click_to_mask speed`, or `accuracy`. Both read pens-crowded from SOWSIGHT_TEST_DATA.
"""

import io
import json
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from scipy import ndimage
from transformers import Sam2ImageProcessor, Sam2Processor

from benchmarks.editors import full_hd_pens, pens, time_clicks
from benchmarks.ours import editor_at
from inference import masks
from inference.dataset import Frame
from inference.segmentation.encoder import load_sam
from inference.segmentation.repair import extent
from tests.running_site import Api, running_site, wait_for

TIMED_FRAMES, TIMED_ROUNDS = 3, 3

Point = list[float]  # x, y, 1 or 0


class Ours:
    def __init__(self, admin: Api) -> None:
        self.admin = admin

    def open(self, frame: Frame) -> None:
        self.admin.upload("tags", {frame.path.name: frame.path.read_bytes()})
        [added] = (row for row in self.admin.rows("frames/") if row["name"] == frame.path.name)
        self.frame = added["id"]
        self.path = f"frames/{self.frame}/segment/"
        wait_for(lambda: self.admin.get(self.path)["state"] != "preparing", 600)

    def segment(self, points: list[Point], box: masks.Box | None = None, **repaired: Any) -> np.ndarray:
        return masks.decode(self.admin.post(self.path, points=points, box=box, **repaired)["mask"])

    def time_in_the_editor(self, points: list[Point]) -> dict[str, list[float]]:
        return time_clicks(editor_at(self.admin, f"frames/{self.frame}/"), points)


class Stock:
    """Full precision. As SAM's makers advise: the best of three masks for one click, else the single mask."""

    def __init__(self) -> None:
        self.sam, self.processor = load_sam(), Sam2Processor(Sam2ImageProcessor())

    def open(self, frame: Frame) -> None:
        inputs = self.processor(images=frame.read()[0], return_tensors="pt")
        self.sizes, self.embedding = (
            inputs["original_sizes"],
            self.sam.get_image_embeddings(inputs["pixel_values"]),
        )

    @torch.inference_mode()
    def segment(self, points: list[Point], box: masks.Box | None = None) -> np.ndarray:
        prompt: dict[str, Any] = {}
        if points:
            prompt["input_points"] = [[[point[:2] for point in points]]]
            prompt["input_labels"] = [[[point[2] for point in points]]]
        if box:
            prompt["input_boxes"] = [[[box[0], box[1], box[0] + box[2], box[1] + box[3]]]]
        inputs = self.processor(**prompt, original_sizes=self.sizes, return_tensors="pt")
        output = self.sam(
            **{name: inputs[name] for name in prompt},
            image_embeddings=self.embedding,
            multimask_output=len(points) == 1 and not box,
        )
        best = output.pred_masks[:, :, [output.iou_scores.argmax()]]
        return self.processor.post_process_masks(best, self.sizes)[0][0, 0].numpy()


@contextmanager
def both_sides() -> Iterator[tuple[Ours, Stock]]:
    with (
        redirect_stdout(io.StringIO()),
        tempfile.TemporaryDirectory() as folder,
        running_site(Path(folder)) as site,
    ):
        yield Ours(site.set_up()), Stock()


def next_click(found: np.ndarray, truth: np.ndarray) -> Point:
    """Where the mask is most wrong: the point deepest inside what it misses or has too much."""
    window = extent(found | truth)
    missed, extra = truth[window] & ~found[window], found[window] & ~truth[window]
    depths = np.stack([ndimage.distance_transform_edt(np.pad(error, 1)) for error in (extra, missed)])
    is_inside, y, x = np.unravel_index(depths.argmax(), depths.shape)
    return [float(window[1].start + x - 1), float(window[0].start + y - 1), int(is_inside)]


def iou(found: np.ndarray, truth: np.ndarray) -> float:
    return np.count_nonzero(found & truth) / np.count_nonzero(found | truth)


def measure() -> list[dict[str, Any]]:
    """The median time from one click to a full-size mask, on 1080p frames, the two sides taking turns."""
    frames = full_hd_pens("test")[:TIMED_FRAMES]
    seconds, painted = defaultdict(list), defaultdict(list)
    with both_sides() as sides:
        for frame in frames:
            truths = [masks.decode(pig.mask) for pig in frame.objects()]
            points = [next_click(np.zeros_like(truth), truth) for truth in truths]
            for side in sides:
                side.open(frame)
            for side in sides * TIMED_ROUNDS:
                for point in points:
                    started = time.perf_counter()
                    side.segment([point])
                    seconds[side].append(time.perf_counter() - started)
            for way, milliseconds in sides[0].time_in_the_editor(points).items():
                painted[f"painted, {way}"] += milliseconds
    answered, peer = (1000 * statistics.median(seconds[side]) for side in sides)
    cases = {"answered": answered} | {case: statistics.median(times) for case, times in painted.items()}
    return [
        {
            "name": "click-to-mask",
            "case": case,
            "ours": ours,
            "peer": peer,
            "unit": "ms",
            "ratio": peer / ours,
        }
        for case, ours in cases.items()
    ]


def score_prompts(side: Ours | Stock, truth: np.ndarray, box: masks.Box) -> dict[str, float]:
    points, found, scores = [], np.zeros_like(truth), []
    for _ in range(3):
        points.append(next_click(found, truth))
        found = side.segment(points)
        scores.append(iou(found, truth))
    return {"one click": scores[0], "three clicks": scores[2], "box": iou(side.segment([], box), truth)}


def score_repairs(ours: Ours, truth: np.ndarray, random: np.random.Generator) -> dict[str, float]:
    """One click on a mask that lacks a third of the pig, and on one with a round piece too much."""
    ys, xs = np.nonzero(truth)
    angle = random.uniform(0, 2 * np.pi)
    along = xs * np.cos(angle) + ys * np.sin(angle)
    short = truth.copy()
    short[ys, xs] = along < np.quantile(along, 2 / 3)
    rows, columns = np.ogrid[: truth.shape[0], : truth.shape[1]]
    tip = along.argmax()
    swollen = truth | ((columns - xs[tip]) ** 2 + (rows - ys[tip]) ** 2 < len(xs) / 5)
    scores = {}
    for name, spoilt in {"part missing": short, "part too many": swollen}.items():
        repaired = ours.segment([next_click(spoilt, truth)], mask=masks.encode(spoilt))
        scores |= {f"{name}, before": iou(spoilt, truth), f"{name}, after": iou(repaired, truth)}
    return scores


@click.group()
def main() -> None:
    pass


@main.command()
def speed() -> None:
    click.echo(json.dumps(measure()))


@main.command()
@click.option("--split", default="test", show_default=True, help="Try changes on train.")
@click.option("--every", default=1, help="Use only each Nth frame.")
def accuracy(split: str, every: int) -> None:
    """Mean IoU with the set's own masks."""
    scores, random = defaultdict(list), np.random.default_rng(0)
    with both_sides() as (ours, stock):
        for frame in pens(split)[::every]:
            click.echo(frame.path.name, err=True)
            ours.open(frame)
            stock.open(frame)
            for pig in frame.objects():
                truth = masks.decode(pig.mask)
                for side, results in {
                    "ours": score_prompts(ours, truth, pig.box) | score_repairs(ours, truth, random),
                    "stock": score_prompts(stock, truth, pig.box),
                }.items():
                    for name, score in results.items():
                        scores[side, name].append(score)
    for (side, name), values in scores.items():
        click.echo(f"{side:7}{name:24}{statistics.mean(values):.4f} on {len(values)} pigs")


if __name__ == "__main__":
    main()

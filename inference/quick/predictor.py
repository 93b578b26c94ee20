"""From a frame to detections."""

import math

import numpy as np
import torch
from PIL import Image
from pycocotools import mask as coco_mask
from pydantic import ValidationError
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from inference import masks
from inference.devices import best_device
from inference.errors import InputError
from inference.families import Model
from inference.images import upright_rgb
from inference.masks import Box, Rle
from inference.quick import ellipses
from inference.quick.backbone import Backbone, normalise
from inference.quick.network import MASK_SIDE, Head, Maps
from inference.quick.settings import Settings
from inference.quick.tiles import CLOSE_UP_MASK_SIDE
from inference.spec import Detection

MAX_OBJECTS = 100
FAINTEST_PEAK = 0.03
SAME_CENTRE = 0.8  # standard deviations
MAX_OVERLAP = 0.6  # of an object's area with a more confident one
PASSES = 2
SPECK = 0.1  # of the area of a mask's largest part


class QuickPredictor:
    def __init__(self, model: Model) -> None:
        self.classes, self.shape = model.classes, model.shape
        try:
            self.settings = Settings.model_validate(model.settings)
            self.backbone, self.head = Backbone(), Head(len(self.classes), self.settings.object_size)
            network = nn.ModuleDict({"backbone": self.backbone, "head": self.head})
            network.load_state_dict(model.weights)
        except (ValidationError, RuntimeError):
            raise InputError("its settings, classes and weights do not belong together") from None
        self.min_score = self.settings.min_score
        self.device = best_device()
        network.to(self.device).eval()

    @torch.inference_mode()
    def predict(self, image: Image.Image, min_score: float | None = None) -> list[Detection]:
        min_score = self.min_score if min_score is None else min_score
        if image.mode != "RGB":
            image = upright_rgb(image)
        small = image.resize(self.settings.scaled(*image.size), Image.Resampling.BILINEAR)
        pixels = normalise(torch.from_numpy(np.array(small)).to(self.device)[None].permute(0, 3, 1, 2))
        maps = self.head.finder(self.backbone.in_windows(pixels), pixels)
        scores, regions = _find_centres(maps, max(min_score, FAINTEST_PEAK))
        if not len(scores):
            return []

        logits = self.head.outliner(maps, pixels, [regions])
        for _ in range(PASSES - 1):
            regions = _refit(regions, logits)
            logits = self.head.outliner(maps, pixels, [regions])
        drawn = logits.sigmoid()
        # A mask with vague edges is more often wrong.
        scores = (
            scores * (drawn * (logits > 0)).sum((1, 2)) / drawn.clamp(min=(logits > 0).float()).sum((1, 2))
        )
        to_frame = torch.diag(torch.tensor([image.width / small.width, image.height / small.height, 0]))[:2]
        in_frame = to_frame[:, :2] @ regions.cpu()
        probabilities = self._classify(image, maps, regions, in_frame, drawn)

        detections = []
        for index in scores.argsort(descending=True).tolist():
            score = round(float(scores[index]), 4)
            if score >= min_score and (
                placed := self._place(logits[index].cpu(), in_frame[index], image.size)
            ):
                by_name = dict(zip(self.classes, probabilities[index].tolist(), strict=True))
                detections.append(Detection(max(by_name, key=by_name.__getitem__), score, by_name, *placed))
        return suppress_overlaps(detections)

    def _classify(
        self, image: Image.Image, maps: Maps, regions: Tensor, in_frame: Tensor, drawn: Tensor
    ) -> Tensor:
        logits = self.head.body(maps, [regions], drawn)
        if self.head.taught.sum() > 1:
            side = self.settings.close_up_size
            close_ups = torch.stack([ellipses.close_up(image, region, side) for region in in_frame])
            coarse = functional.adaptive_avg_pool2d(drawn[:, None], CLOSE_UP_MASK_SIDE)
            logits = logits + self.head.detail(close_ups.to(self.device), coarse)
        return logits.masked_fill(~self.head.taught, -math.inf).double().softmax(1)

    def _place(self, logits: Tensor, region: Tensor, size: tuple[int, int]) -> tuple[Box, Rle | None] | None:
        """A crop's mask in the frame's pixels; None when nothing of it lies in the frame."""
        if logits.max() <= 0:
            return None
        reach = ellipses.REACH * region[:, :2].abs().sum(1)
        left, top = (region[:, 2] - reach).floor().clamp(min=0).int().tolist()
        right, bottom = (region[:, 2] + reach).ceil().minimum(torch.tensor(size)).int().tolist()
        if right <= left or bottom <= top:
            return None
        matrix = ellipses.crop_matrix(region, MASK_SIDE)
        matrix[:, 2] -= torch.tensor([left, top])
        crop = Image.fromarray(remove_specks(logits.numpy()))
        patch = ellipses.warp(crop, ellipses.invert(matrix), (right - left, bottom - top), -1) > 0
        if not patch.any():
            return None
        if self.shape == "box":
            (x, width), (y, height) = _extent(patch.sum(0)), _extent(patch.sum(1))
            return masks.clip_box([left + x, top + y, width, height], width=size[0], height=size[1]), None
        pixels = np.zeros(size[::-1], dtype=np.uint8, order="F")
        pixels[top:bottom, left:right] = patch
        mask = masks.encode(pixels)
        return masks.bounding_box(mask), mask


def suppress_overlaps(detections: list[Detection]) -> list[Detection]:
    """Whatever their classes, drop those that lie mostly within an earlier one."""
    if not detections:
        return []
    shapes = [item.mask or list(item.box) for item in detections]
    # For a "crowd", pycocotools divides the intersection by the first shape's area alone.
    overlaps = coco_mask.iou(shapes, shapes, [True] * len(shapes))
    kept: list[int] = []
    for index in range(len(shapes)):
        if not (overlaps[index, kept] > MAX_OVERLAP).any():
            kept.append(index)
    return [detections[index] for index in kept]


def remove_specks(logits: np.ndarray) -> np.ndarray:
    """Drop small islands and fill small holes, which a person would otherwise mend one by one."""
    limit = SPECK * np.bincount(ndimage.label(logits > 0)[0].ravel())[1:].max()
    logits = np.where(_small_parts(logits > 0, limit), -1, logits)
    holes = ndimage.binary_fill_holes(logits > 0) & (logits <= 0)
    return np.where(_small_parts(holes, limit), 1, logits)


def _small_parts(pixels: np.ndarray, limit: float) -> np.ndarray:
    parts = ndimage.label(pixels)[0]
    return pixels & (np.bincount(parts.ravel()) < limit)[parts]


def _find_centres(maps: Maps, floor: float) -> tuple[Tensor, Tensor]:
    """Each peak's height, and its ellipse as voted by the cells that agree on its centre."""
    heat = maps.centre.sigmoid()
    is_peak = (heat == functional.max_pool2d(heat, 3, 1, 1)) & (heat >= floor)
    scores, order = heat[is_peak].sort(descending=True)
    scores, peaks = scores[:MAX_OBJECTS], maps.ellipses[is_peak][order[:MAX_OBJECTS]]
    voting = heat >= FAINTEST_PEAK
    voters = maps.ellipses[voting]
    distances = ellipses.apply(ellipses.invert(peaks), voters[None, :, :, 2])[:, 0].norm(dim=-1)
    votes = (distances < SAME_CENTRE) * heat[voting].square()
    return scores, torch.einsum("pv,vij->pij", votes / votes.sum(1, keepdim=True), voters)


def _refit(regions: Tensor, logits: Tensor) -> Tensor:
    """The ellipses of the masks just drawn, which fit better than the finder's."""
    own = ellipses.own_points(MASK_SIDE, logits.device)
    fitted = ellipses.transform(
        regions, ellipses.fit((2 * logits).sigmoid(), own, 2 * ellipses.REACH / MASK_SIDE)
    )
    return torch.where(((logits > 0).sum((1, 2)) > MASK_SIDE)[:, None, None], fitted, regions)


def _extent(profile: np.ndarray) -> tuple[float, float]:
    """Start and length of the even bar that has this profile's centre and spread."""
    positions = np.arange(len(profile)) + 0.5
    centre = float(np.average(positions, weights=profile))
    length = math.sqrt(12 * np.average((positions - centre) ** 2, weights=profile) + 1)
    return centre - length / 2, length

"""What the head should say of a tile, and how far off it is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from inference.quick import backbone, ellipses
from inference.quick.network import CELL, MASK_SIDE, Head, Maps
from inference.quick.tiles import CloseUp, Tile

PEAK_WIDTH = 0.6  # of the target around a centre, in the object's standard deviations
OBJECTS_PER_TILE = 3  # outlined in one step
# People leave some animals unlabelled, so what looks like one in the background is a lesser error.
BACKGROUND_WEIGHT = 0.25
JITTER = 0.15


@dataclass(frozen=True)
class Example:
    tile: Tile
    encoded: Tensor
    targets: Tensor  # [4, H, W]: centre, inside, the cell's weight in those two, and in the ellipse
    owners: Tensor  # [H, W]: the object whose ellipse the cell should give


def make_example(tile: Tile, encoded: Tensor) -> Example:
    ignored = functional.max_pool2d(tile.ignored[None].float(), CELL)[0]
    if not len(tile.masks):
        nothing = torch.zeros_like(ignored)
        return Example(tile, encoded, torch.stack([nothing, nothing, 1 - ignored, nothing]), nothing.long())

    cover = functional.avg_pool2d(tile.masks.float(), CELL) / 255
    offsets = ellipses.grid_points(ignored.shape, CELL) - tile.ellipses[:, None, None, :, 2]
    axes = PEAK_WIDTH * tile.ellipses[..., :2]
    precision = torch.linalg.inv(axes @ axes + torch.eye(2) * (CELL / 2) ** 2)
    peaks = (-((offsets @ precision[:, None]) * offsets).sum(-1) / 2).exp()
    peaks = peaks / peaks.amax((1, 2), keepdim=True)

    claims = peaks * (peaks > 0.2) + 0.25 * (cover > 0.5)
    claim, owners = (claims / claims.sum((1, 2), keepdim=True)).max(0)
    inside = cover.amax(0)
    known = torch.maximum(1 - ignored, inside)
    return Example(tile, encoded, torch.stack([peaks.amax(0), inside, known, claim]), owners)


def tile_loss(head: Head, batch: list[Example], class_weights: Tensor) -> Tensor:
    device = class_weights.device
    encoded = torch.stack([example.encoded for example in batch]).to(device).permute(0, 3, 1, 2)
    pixels = torch.stack([example.tile.pixels for example in batch]).to(device)
    pixels = backbone.normalise(pixels).contiguous(memory_format=torch.channels_last)
    maps = head.finder(encoded.float(), pixels)
    loss = _finding_loss(maps, batch)

    picks = [(example.tile, torch.randperm(len(example.tile.masks))[:OBJECTS_PER_TILE]) for example in batch]
    if not any(len(picked) for _, picked in picks):
        return loss
    regions = [ellipses.jitter(tile.ellipses[picked], JITTER).to(device) for tile, picked in picks]
    masks = torch.cat([tile.masks[picked] for tile, picked in picks]).to(device)
    wanted = ellipses.crop(masks[:, None].float(), torch.cat(regions), MASK_SIDE, 1)[:, 0] / 255
    loss = loss + _mask_loss(head.outliner(maps, pixels, regions), wanted)

    if class_weights.count_nonzero() > 1:
        classes = torch.cat([tile.classes[picked] for tile, picked in picks]).to(device)
        whole = torch.cat([tile.visible[picked] > 0.8 for tile, picked in picks]).to(device)
        errors = functional.cross_entropy(
            head.body(maps, regions, wanted), classes, reduction="none", label_smoothing=0.1
        )
        loss = loss + 0.5 * (errors * whole * class_weights[classes]).mean()
    return loss


def close_up_loss(head: Head, batch: list[CloseUp], device: torch.device) -> Tensor:
    pixels = torch.stack([item.pixels for item in batch]).to(device)
    masks = torch.stack([item.mask for item in batch]).to(device)
    classes = torch.tensor([item.class_index for item in batch], device=device)
    if torch.rand(()) < 0.5:
        pixels, masks = pixels.flip(3), masks.flip(3)
    gains = torch.empty(len(batch), 1, 1, 1, device=device).uniform_(0.8, 1.2)
    return functional.cross_entropy(head.detail(pixels * gains, masks), classes)


def _finding_loss(maps: Maps, batch: list[Example]) -> Tensor:
    device = maps.centre.device
    centre, inside, known, claim = torch.stack([example.targets for example in batch]).to(device).unbind(1)
    weights = known * (BACKGROUND_WEIGHT + (1 - BACKGROUND_WEIGHT) * inside)
    # Quality focal loss: the many cells that are already right count for little.
    errors = functional.binary_cross_entropy_with_logits(maps.centre, centre, weights, reduction="none")
    focus = (maps.centre.sigmoid() - centre).square()
    loss = 4 * (errors * focus).sum() / centre.sum().clamp(min=len(batch))
    loss = loss + functional.binary_cross_entropy_with_logits(maps.inside, inside, weights)

    claimed = claim > 0
    if not claimed.any():
        return loss
    wanted = torch.cat([example.tile.ellipses[example.owners[example.targets[3] > 0]] for example in batch])
    wanted = wanted.to(device)
    # In the object's own coordinates, so that a miss across a pig costs more than one along it.
    found = maps.ellipses[claimed]
    misses = (torch.linalg.inv(wanted[..., :2]) @ (found - wanted)).abs().add(1).log().sum((1, 2))
    # Until the slant is learnt, that alone is least for a sliver, and hardly pulls one wide again.
    missized = (found.diagonal(0, 1, 2) / wanted.diagonal(0, 1, 2)).log().abs().sum(1)
    return loss + ((misses + missized) * claim[claimed]).sum() / claim.sum()


def _mask_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    drawn = logits.sigmoid()
    dice = 1 - 2 * (drawn * wanted).sum((1, 2)) / (drawn + wanted).sum((1, 2)).clamp(min=1)
    return 3 * functional.binary_cross_entropy_with_logits(logits, wanted) + 2 * dice.mean()

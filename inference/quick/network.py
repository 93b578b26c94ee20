"""The trained part: find each object's centre and ellipse, outline it, and classify it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.quick import backbone, ellipses

CELL = backbone.PATCH // 2  # pixels; objects are found on a grid twice as fine as the encoder's
TRUNK = 96
FINE = 32
COARSE_SIDE = 16
MASK_SIDE = 48
DROPOUT = 0.1


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (kernel // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _bounded(logs: Tensor) -> Tensor:
    """A plain clamp has no gradient outside its range, so a size that overshot would never come back."""
    return logs + (logs.clamp(-3, 3) - logs).detach()


def _join(*maps: Tensor) -> Tensor:
    return torch.cat(maps, dim=1).contiguous(memory_format=torch.channels_last)


@dataclass(frozen=True)
class Maps:
    """What the finder says of a batch of images. All but `patches` are on the fine grid."""

    patches: Tensor  # [B, TRUNK, H / 2, W / 2]
    features: Tensor  # [B, FINE, H, W]
    centre: Tensor  # [B, H, W]: logit that an object's centre is here
    inside: Tensor  # [B, H, W]: logit that the cell is part of an object
    ellipses: Tensor  # [B, H, W, 2, 3]: of the object that the cell is part of


class Finder(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, object_size: float) -> None:
        super().__init__()
        self.unit = object_size / ellipses.BOX_SIDE
        self.register_buffer("mean", torch.zeros(backbone.CHANNELS, 1, 1))
        self.register_buffer("deviation", torch.ones(backbone.CHANNELS, 1, 1))
        self.project = _layer(backbone.CHANNELS, TRUNK, kernel=1)
        self.trunk = nn.ModuleList(_layer(TRUNK, TRUNK, dilation=dilation) for dilation in (1, 2, 1))
        self.refine = nn.Sequential(_layer(TRUNK, 4 * FINE, kernel=1), nn.PixelShuffle(2))
        self.look = nn.Sequential(nn.Conv2d(3, FINE, CELL, CELL), nn.BatchNorm2d(FINE), nn.ReLU(inplace=True))
        self.blend = _layer(FINE, FINE)
        self.output = nn.Conv2d(FINE, 7, 3, padding=1)
        with torch.no_grad():
            self.output.weight.mul_(0.1)
            self.output.get_parameter("bias").copy_(torch.tensor([-3.5, -1, 0, 0, 0, 0, 0]))

    def forward(self, encoded: Tensor, pixels: Tensor) -> Maps:
        scale = (
            functional.dropout(torch.ones_like(encoded[:, :, :1, :1]), DROPOUT, self.training)
            / self.deviation
        )
        patches = self.project((encoded - self.mean).mul_(scale))
        for layer in self.trunk:
            patches = patches + layer(patches)
        features = self.refine(patches)
        features = features + self.blend(features + self.look(pixels))
        centre, inside, x, y, width, height, slant = self.output(features).unbind(1)

        points = ellipses.grid_points(centre.shape[1:], CELL, centre.device)
        width, height = self.unit * _bounded(width).exp(), self.unit * _bounded(height).exp()
        slant = 0.95 * slant.tanh() * (width * height).sqrt()
        x, y = points[..., 0] + self.unit * x, points[..., 1] + self.unit * y
        found = torch.stack([width, slant, x, slant, height, y], dim=-1).unflatten(-1, (2, 3))
        return Maps(patches, features, centre, inside, found)


class Outliner(nn.Module):
    """Draws the mask within an ellipse's crop. A box is learnt as a rectangular mask."""

    def __init__(self) -> None:
        super().__init__()
        self.enter = _layer(FINE + 3, 32)
        self.context = nn.ModuleList(_layer(32, 32, dilation=dilation) for dilation in (2, 1))
        self.leave = nn.Conv2d(32, 5, 1)
        self.edges = nn.Sequential(_layer(8, 8), _layer(8, 8), nn.Conv2d(8, 1, 1))

    def forward(self, maps: Maps, pixels: Tensor, regions: list[Tensor]) -> Tensor:
        """Logits [N, MASK_SIDE, MASK_SIDE], given the ellipses in each image of the batch."""
        points = ellipses.grid_points(maps.centre.shape[1:], CELL, pixels.device)
        pointers = (maps.ellipses[..., 2].detach() - points).permute(0, 3, 1, 2)
        sources = torch.cat([maps.features, maps.inside[:, None].sigmoid(), pointers], dim=1)
        crops, pointed = _crop_each(sources, regions, COARSE_SIDE, CELL).split([FINE + 1, 2], dim=1)

        # A cell that points at this ellipse's centre is part of this animal, and not of its neighbour.
        own = ellipses.own_points(COARSE_SIDE, pixels.device)
        inverse = ellipses.invert(torch.cat(regions))[:, None, :, :2]
        miss = own + pointed.detach().permute(0, 2, 3, 1) @ inverse.mT
        agreement = (-miss.square().sum(-1) / 2).exp()[:, None]
        nearness = (-own.square().sum(-1) / 4).exp().expand_as(agreement)

        hidden = self.enter(_join(crops, 3 * agreement, 3 * nearness))
        for layer in self.context:
            hidden = hidden + layer(hidden)
        rough = functional.interpolate(self.leave(hidden), MASK_SIDE, mode="bilinear")
        edges = self.edges(_join(rough, _crop_each(pixels, regions, MASK_SIDE, 1)))
        return 2 * (rough[:, 0] + edges[:, 0])


class BodyClassifier(nn.Module):
    """Judges by the encoder's features over the whole object, which show things like posture."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.output = nn.Sequential(nn.Dropout(0.3), nn.Linear(TRUNK, classes))

    def forward(self, maps: Maps, regions: list[Tensor], masks: Tensor) -> Tensor:
        weights = functional.adaptive_avg_pool2d(masks[:, None], 8) + 1e-4
        crops = _crop_each(maps.patches, regions, 8, backbone.PATCH)
        return self.output((crops * weights).sum((2, 3)) / weights.sum((2, 3)))


class DetailClassifier(nn.Module):
    """Judges by a close-up at the frame's own resolution, where a tag is still several pixels wide."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(3, 12, stride=2), nn.MaxPool2d(2), _layer(12, 24), _layer(24, 32, stride=2)
        )
        self.output = nn.Linear(2 * 32, classes)

    def forward(self, close_ups: Tensor, masks: Tensor) -> Tensor:
        features = self.layers(_join(backbone.normalise(close_ups)))
        # Only this animal counts, since its neighbour's tag may be in view.
        weights = functional.interpolate(
            functional.max_pool2d(masks, 3, 1, 1), features.shape[2:], mode="area"
        )
        features = features * weights
        mean = features.sum((2, 3)) / weights.sum((2, 3)).clamp(min=1)
        return self.output(torch.cat([features.amax((2, 3)), mean], dim=1))


class Head(nn.Module):
    taught: Tensor

    def __init__(self, classes: int, object_size: float) -> None:
        super().__init__()
        self.finder = Finder(object_size)
        self.outliner = Outliner()
        self.body = BodyClassifier(classes)
        self.detail = DetailClassifier(classes)
        self.register_buffer("taught", torch.zeros(classes, dtype=torch.bool))  # which classes had examples
        self.to(memory_format=torch.channels_last)


def _crop_each(maps: Tensor, regions: list[Tensor], side: int, step: float) -> Tensor:
    pairs = zip(maps.unbind(), regions, strict=True)
    return torch.cat([ellipses.crop(one, found, side, step) for one, found in pairs if len(found)])

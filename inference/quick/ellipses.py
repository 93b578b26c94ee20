"""Objects as ellipses, which tell apart animals that lie side by side at a slant where boxes cannot.

An ellipse is a 2x3 matrix [S | c]: c is the object's centre of area and S the symmetric square root of its
covariance. It maps the object's own coordinates, in which every object is a round blob with a standard
deviation of 1, to pixels. A box is the case in which S is diagonal.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

REACH = 3.0  # a crop spans this many standard deviations to each side of the centre
BOX_SIDE = math.sqrt(12)  # of a box, in standard deviations


def grid_points(shape: Sequence[int], step: float, device: torch.device | None = None) -> Tensor:
    """The x, y of each cell's centre: [height, width, 2]."""
    height, width = shape
    across, down = torch.arange(width, device=device), torch.arange(height, device=device)
    return (torch.stack(torch.meshgrid(across, down, indexing="xy"), dim=-1) + 0.5) * step


def own_points(side: int, device: torch.device | None = None) -> Tensor:
    """The cells of a crop, in the object's own coordinates."""
    return grid_points((side, side), 2 * REACH / side, device) - REACH


def fit(weights: Tensor, points: Tensor, step: float) -> Tensor:
    """Ellipses [N, 2, 3] of masks [N, H, W] whose cells, `step` wide, lie at `points`."""
    weights, points = weights.flatten(1).float(), points.flatten(0, 1)
    weights = weights / weights.sum(1, keepdim=True).clamp(min=1e-6)
    centres = weights @ points
    offsets = points - centres[:, None]
    identity = torch.eye(2, device=points.device)
    covariance = (offsets * weights[..., None]).mT @ offsets + identity * step**2 / 12
    return torch.cat([_square_root(covariance), centres[..., None]], dim=2)


def _square_root(covariance: Tensor) -> Tensor:
    root = torch.linalg.det(covariance).clamp(min=1e-8).sqrt()[:, None, None]
    trace = covariance[:, :1, :1] + covariance[:, 1:, 1:]
    return (covariance + root * torch.eye(2, device=covariance.device)) / (trace + 2 * root).sqrt()


def transform(matrix: Tensor, ellipses: Tensor) -> Tensor:
    """Ellipses after an affine map, which is [2, 3] or one for each."""
    moved = matrix[..., :2] @ ellipses
    axes = moved[..., :2]
    return torch.cat([_square_root(axes @ axes.mT), moved[..., 2:] + matrix[..., 2:]], dim=2)


def invert(matrices: Tensor) -> Tensor:
    inverse = torch.linalg.inv(matrices[..., :2])
    return torch.cat([inverse, -inverse @ matrices[..., 2:]], dim=-1)


def apply(matrices: Tensor, points: Tensor) -> Tensor:
    """Points [H, W, 2] or [N, H, W, 2] through each of the maps [N, 2, 3]."""
    return points @ matrices[:, None, :, :2].mT + matrices[:, None, None, :, 2]


def jitter(ellipses: Tensor, amount: float) -> Tensor:
    """As far off as a prediction might be."""
    noise = amount * torch.randn_like(ellipses) * ellipses.new_tensor([0.6, 0.6, 1.2])
    return transform(ellipses, torch.eye(2, 3, device=ellipses.device) + noise.clamp(-0.3, 0.3))


def crop(maps: Tensor, ellipses: Tensor, side: int, step: float) -> Tensor:
    """Crops [N, C, side, side] around ellipses, of one map [C, H, W] or of a map each [N, C, H, W]."""
    size = ellipses.new_tensor([maps.shape[-1], maps.shape[-2]]) * step
    grid = apply(ellipses, own_points(side, ellipses.device)) * (2 / size) - 1
    if maps.dim() == 4:
        return functional.grid_sample(maps, grid, align_corners=False)
    crops = functional.grid_sample(maps[None], grid.flatten(0, 1)[None], align_corners=False)
    return crops[0].unflatten(1, (-1, side)).transpose(0, 1)


def crop_matrix(ellipse: Tensor, side: int) -> Tensor:
    """The map from a crop's pixels to the image's."""
    axes = ellipse[:, :2]
    return torch.cat([axes * (2 * REACH / side), ellipse[:, 2:] - REACH * axes.sum(1, keepdim=True)], dim=1)


def warp(image: Image.Image, matrix: Tensor, size: tuple[int, int], fill: float | str = 0) -> np.ndarray:
    """`matrix` maps the result's pixels to the image's."""
    numbers = matrix.flatten().tolist()
    return np.array(
        image.transform(size, Image.Transform.AFFINE, numbers, Image.Resampling.BILINEAR, fillcolor=fill)
    )


def close_up(image: Image.Image, ellipse: Tensor, side: int) -> Tensor:
    """An object's pixels [3, side, side], from the frame at its full resolution."""
    return torch.from_numpy(warp(image, crop_matrix(ellipse, side), (side, side), "grey")).permute(2, 0, 1)

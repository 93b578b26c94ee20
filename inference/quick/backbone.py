"""The frozen DINOv2-small encoder.

It is written out here because importing transformers takes seconds out of a one-minute run, and because
saved models must outlive that library's names for the weights. A test holds the two to the same output.
"""

import math
from itertools import pairwise

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.devices import has_fast_bfloat16
from inference.errors import InputError
from inference.pretrained import find_weights

REPOSITORY = "facebook/dinov2-small"
PATCH = 14
WIDTH = 384
HEADS = 6
PRETRAINED_GRID = 37
LAYERS = (6, 9, 12)  # whose outputs the head sees
CHANNELS = WIDTH * len(LAYERS)
WINDOW = 32  # patches; attention over a whole large frame would cost the square of its area
WINDOW_MARGIN = 2


def normalise(pixels: Tensor) -> Tensor:
    """From [N, 3, H, W] in 0-255 to what the encoder was trained on."""
    mean, deviation = torch.tensor([[123.7, 116.3, 103.5], [58.4, 57.1, 57.4]], device=pixels.device)
    return (pixels.float() - mean[:, None, None]) / deviation[:, None, None]


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, eps=1e-6), nn.LayerNorm(WIDTH, eps=1e-6)
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.scale1, self.scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = self.qkv(self.norm1(tokens)).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        tokens = tokens.addcmul(self.mix(attended), self.scale1)
        return tokens.addcmul(self.fc2(functional.gelu(self.fc1(self.norm2(tokens)))), self.scale2)


class Backbone(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.class_token = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.positions = nn.Parameter(0.02 * torch.randn(1, 1 + PRETRAINED_GRID**2, WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(max(LAYERS)))
        self.requires_grad_(False)

    def forward(self, pixels: Tensor) -> Tensor:
        """Features [N, CHANNELS, H / 14, W / 14] of normalised pixels."""
        patches = self.patches(pixels)
        grid = patches.shape[2:]
        positions = self.positions[:, 1:].unflatten(1, (PRETRAINED_GRID, -1)).permute(0, 3, 1, 2)
        patches = patches + functional.interpolate(positions, grid, mode="bicubic")
        first = (self.class_token + self.positions[:, :1]).expand(len(pixels), -1, -1)
        tokens = torch.cat([first, patches.flatten(2).transpose(1, 2)], dim=1)
        outputs = []
        for number, block in enumerate(self.blocks, start=1):
            with torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bfloat16()):
                tokens = block(tokens)
            if number in LAYERS:
                outputs.append(functional.layer_norm(tokens[:, 1:], [WIDTH]))
        return torch.cat(outputs, dim=2).unflatten(1, grid).permute(0, 3, 1, 2)

    def in_windows(self, pixels: Tensor) -> Tensor:
        """The same for a frame of any size, stitched from overlapping windows."""
        rows = []
        for down, kept_rows in _windows(pixels.shape[2] // PATCH):
            parts = [
                self(pixels[:, :, down, across])[:, :, kept_rows, kept_columns]
                for across, kept_columns in _windows(pixels.shape[3] // PATCH)
            ]
            rows.append(torch.cat(parts, dim=3))
        return torch.cat(rows, dim=2)

    def load_pretrained(self) -> None:
        path = find_weights(REPOSITORY, "model.safetensors")
        try:
            self.load_state_dict(_rename(safetensors.torch.load_file(path)))
        except (safetensors.SafetensorError, KeyError, RuntimeError):
            raise InputError(f"{path} is damaged, or is not the weights of {REPOSITORY}.") from None


def _windows(length: int) -> list[tuple[slice, slice]]:
    """Along one axis: each window's pixels, and which of its patches are kept."""
    overlap = 2 * WINDOW_MARGIN
    count = max(1, math.ceil((length - overlap) / (WINDOW - overlap)))
    cuts = [WINDOW_MARGIN + (length - overlap) * index // count for index in range(1, count)]
    windows = []
    for start, stop in pairwise([0, *cuts, length]):
        first = max(start - WINDOW_MARGIN, 0)
        windows.append(
            (slice(first * PATCH, (stop + WINDOW_MARGIN) * PATCH), slice(start - first, stop - first))
        )
    return windows


def _rename(theirs: dict[str, Tensor]) -> dict[str, Tensor]:
    ours = {
        "class_token": theirs["embeddings.cls_token"],
        "positions": theirs["embeddings.position_embeddings"],
    }
    layers = {
        "norm1": ["norm1"],
        "qkv": [f"attention.attention.{part}" for part in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "norm2": ["norm2"],
        "fc1": ["mlp.fc1"],
        "fc2": ["mlp.fc2"],
    }
    for kind in ("weight", "bias"):
        ours[f"patches.{kind}"] = theirs[f"embeddings.patch_embeddings.projection.{kind}"]
        for index in range(max(LAYERS)):
            for name, parts in layers.items():
                tensors = [theirs[f"encoder.layer.{index}.{part}.{kind}"] for part in parts]
                ours[f"blocks.{index}.{name}.{kind}"] = torch.cat(tensors)
    for index in range(max(LAYERS)):
        for half in (1, 2):
            ours[f"blocks.{index}.scale{half}"] = theirs[f"encoder.layer.{index}.layer_scale{half}.lambda1"]
    return ours

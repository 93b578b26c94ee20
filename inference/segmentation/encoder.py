"""The slow half of SAM, which a worker runs once for each frame."""

from typing import Any

import numpy as np
import safetensors.torch
import torch
from PIL import Image
from torch import Tensor
from transformers import Sam2Config, Sam2Model
from transformers.utils.logging import disable_progress_bar

from inference.devices import best_device, has_fast_bfloat16
from inference.errors import InputError
from inference.pretrained import find_weights
from inference.quick.backbone import normalise
from inference.segmentation.embedding import GRID_SIDE, INPUT_SIDE, Embedding

REPOSITORY = "facebook/sam2.1-hiera-tiny"


def load_sam() -> Sam2Model:
    path = find_weights(REPOSITORY, "model.safetensors")
    unusable = InputError(f"{path} is damaged, or is not the weights of {REPOSITORY}.")
    disable_progress_bar()
    try:
        loaded: Any = Sam2Model.from_pretrained(
            None, config=Sam2Config(), state_dict=safetensors.torch.load_file(path), output_loading_info=True
        )
    except (safetensors.SafetensorError, RuntimeError):
        raise unusable from None
    sam, report = loaded
    if report["missing_keys"]:
        raise unusable
    return sam.requires_grad_(False)


class Encoder:
    def __init__(self) -> None:
        self.device = best_device()
        self.sam = load_sam().to(self.device)

    def embed(self, image: Image.Image) -> Embedding:
        square = np.array(image.resize((INPUT_SIDE, INPUT_SIDE), Image.Resampling.BILINEAR))
        pixels = normalise(torch.from_numpy(square).to(self.device).permute(2, 0, 1)[None])
        with torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bfloat16()):
            fine, middle, coarse = self.sam.get_image_embeddings(pixels)
        return Embedding(_as_rows(coarse), _as_rows(middle), _as_rows(fine))


def _as_rows(features: Tensor) -> np.ndarray:
    cells = features[0].permute(1, 2, 0)[:, :, None]  # rows, columns, cells within, channels
    while len(cells) > GRID_SIDE:
        cells = cells.unflatten(1, (-1, 2)).unflatten(0, (-1, 2)).transpose(1, 2).flatten(2, 4)
    return cells.flatten(0, 2).half().contiguous().cpu().numpy()

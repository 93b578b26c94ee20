"""From a prompt to a mask at the frame's size."""

import math

import numpy as np
from PIL import Image

from inference import masks
from inference.masks import Rle
from inference.segmentation.decoder import Decoder
from inference.segmentation.embedding import MASK_SIDE, Embedding, as_picture
from inference.segmentation.prompts import Prompt

HINT_LOGIT = 8


def outline(decoder: Decoder, embedding: Embedding, prompt: Prompt) -> tuple[Rle, float]:
    """The mask, which may be empty, and the IoU that SAM expects of it."""
    hint = prompt.mask and as_hint(masks.decode(prompt.mask))
    candidates, scores = decoder.decode(embedding, *prompt.as_tokens(), hint)
    is_ambiguous = len(prompt.clicks) == 1 and not prompt.box and not prompt.mask
    chosen = 1 + int(scores[1:].argmax()) if is_ambiguous else 0
    pixels = enlarge(as_picture(candidates[chosen]), prompt.width, prompt.height)
    return masks.encode(pixels), float(scores[chosen])


def as_hint(pixels: np.ndarray) -> np.ndarray:
    # Transposed, a decoded mask is in the order that Pillow reads.
    shares = Image.fromarray(pixels.T).convert("L").resize((MASK_SIDE, MASK_SIDE), Image.Resampling.BOX)
    return np.ascontiguousarray((np.asarray(shares, np.float32).T / 127.5 - 1) * HINT_LOGIT)


def enlarge(logits: np.ndarray, width: int, height: int) -> np.ndarray:
    """Where the logits, stretched over the frame, are positive. Only the part that can be is worked out."""
    pixels = np.zeros((width, height), np.uint8)
    if (inside := logits > 0).any():
        (left, right), (top, bottom) = _reach(inside.any(axis=0), width), _reach(inside.any(axis=1), height)
        source = np.array([top / height, left / width, bottom / height, right / width]) * MASK_SIDE
        part = Image.fromarray(logits.T).resize(
            (bottom - top, right - left), Image.Resampling.BILINEAR, box=tuple(source)
        )
        pixels[left:right, top:bottom] = np.asarray(part) > 0
    return pixels.T  # column by column, as run lengths are counted


def _reach(cells: np.ndarray, length: int) -> tuple[int, int]:
    first, last = np.flatnonzero(cells)[[0, -1]]
    scale = length / MASK_SIDE
    return max(math.floor((first - 1) * scale), 0), min(math.ceil((last + 2) * scale), length)

"""From a prompt to a mask at the frame's size."""

from dataclasses import replace

import numpy as np

from inference import masks
from inference.masks import Rle
from inference.segmentation.decoder import Decoder
from inference.segmentation.embedding import Embedding, as_picture
from inference.segmentation.logits import enlarge, stability, tidy
from inference.segmentation.prompts import Prompt
from inference.segmentation.repair import anchor_in, is_fresh_start, patch


def outline(decoder: Decoder, embedding: Embedding, prompt: Prompt) -> tuple[Rle, float]:
    """The mask, which may be empty, and the IoU that SAM expects of its own outline."""
    shape = masks.decode(prompt.mask) if prompt.mask else None
    if shape is None or is_fresh_start(shape, prompt):
        pixels, score = _predict(decoder, embedding, prompt)
    else:
        anchored = replace(prompt, clicks=[*prompt.clicks, anchor_in(shape, prompt.clicks)])
        proposal, score = _predict(decoder, embedding, anchored)
        pixels = patch(shape, proposal, prompt.clicks)
    return masks.encode(pixels), score


def _predict(decoder: Decoder, embedding: Embedding, prompt: Prompt) -> tuple[np.ndarray, float]:
    candidates, scores = decoder.decode(embedding, *prompt.as_tokens())
    best = np.argmax(scores * [stability(candidate) for candidate in candidates])
    places = [(click.x / prompt.width, click.y / prompt.height) for click in prompt.clicks]
    logits = tidy(as_picture(candidates[best]), places)
    return enlarge(logits, prompt.width, prompt.height), float(scores[best])

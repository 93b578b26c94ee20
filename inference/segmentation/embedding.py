"""What the encoder sees in a frame, which is all that the decoder needs of it."""

from typing import NamedTuple

import numpy as np
import safetensors.numpy

INPUT_SIDE = 1024  # every frame is stretched to this square
GRID_SIDE = 64
MASK_SIDE = 256


class Embedding(NamedTuple):
    """Features at three scales, one row a cell. The four cells inside a coarser one follow each other."""

    coarse: np.ndarray  # [64 * 64, 256]
    middle: np.ndarray  # [128 * 128, 64]
    fine: np.ndarray  # [256 * 256, 32]

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self._asdict())

    @classmethod
    def from_bytes(cls, content: bytes) -> "Embedding":
        return cls(**safetensors.numpy.load(content))


def blank_embedding() -> Embedding:
    shapes = [(GRID_SIDE**2, 256), (4 * GRID_SIDE**2, 64), (MASK_SIDE**2, 32)]
    return Embedding(*(np.zeros(shape, np.float16) for shape in shapes))


def as_picture(fine_cells: np.ndarray) -> np.ndarray:
    """One value for each fine cell, put back in rows and columns."""
    nested = fine_cells.reshape(GRID_SIDE, GRID_SIDE, 2, 2, 2, 2)
    return nested.transpose(0, 2, 4, 1, 3, 5).reshape(MASK_SIDE, MASK_SIDE)

"""What is asked of a model and what comes back. Imports no network, so the web process can use it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from inference.masks import Box, Rle

Shape = Literal["box", "mask"]
Phase = Literal["preparing", "training", "scoring"]

# Low enough for the tail of the precision-recall curve to count in average precision.
SCORING_MIN_SCORE = 0.05


@dataclass(frozen=True)
class TrainingSpec:
    train: Path  # a folder or zip of images with their labels
    out: Path
    model: str = "quick"
    test: Path | None = None
    minutes: float = 5
    frames: int | None = None
    seed: int = 0
    from_scratch: bool = False
    classes: list[str] | None = None  # fixes the list and its order, even where a class has no examples
    shape: Shape | None = None  # None: masks if the labels have them


@dataclass(frozen=True)
class Progress:
    phase: Phase
    fraction: float  # of the whole run
    seconds_left: float | None
    loss: float | None


@dataclass(frozen=True)
class TrainingResult:
    device: str
    settings: dict[str, Any]  # what the run really used
    scores: dict[str, Any] | None


@dataclass(frozen=True)
class Detection:
    category: str
    score: float  # that there is an object, whatever its class
    probabilities: dict[str, float]
    box: Box
    mask: Rle | None

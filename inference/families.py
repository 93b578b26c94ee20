"""The model families, and the one interface that each of them offers."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from PIL import Image

from inference.clock import RunClock
from inference.dataset import Frame
from inference.errors import InputError
from inference.spec import Detection, Shape

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Lesson:
    """All that a family is given to learn from."""

    frames: list[Frame]
    classes: list[str]
    shape: Shape
    seed: int
    from_scratch: bool
    frames_to_score: int  # scoring comes out of the same time budget


@dataclass(frozen=True)
class Model:
    family: str
    classes: list[str]
    shape: Shape
    settings: dict[str, Any]
    weights: dict[str, "Tensor"]


class Predictor(Protocol):
    classes: list[str]
    shape: Shape
    min_score: float  # of pre-labels worth showing

    def predict(self, image: Image.Image, min_score: float | None = None) -> list[Detection]:
        """One detection for each object, the most confident first."""


class Implementation(Protocol):
    def train(self, lesson: Lesson, clock: RunClock) -> Model: ...

    def load(self, model: Model) -> Predictor: ...


@dataclass(frozen=True)
class Family:
    description: str
    module: str

    def implementation(self) -> Implementation:
        return cast(Implementation, import_module(self.module))


FAMILIES: dict[str, Family] = {
    "quick": Family(
        "Frozen DINOv2 features and a small head. Learns in minutes on a CPU.", "inference.quick"
    ),
}


def find_family(name: str) -> Family:
    if name not in FAMILIES:
        raise InputError(f'There is no model called "{name}"; choose from: {", ".join(FAMILIES)}.')
    return FAMILIES[name]

"""A model on disk: model.json, and the safetensors file that it names by content."""

import hashlib
import os
from pathlib import Path
from typing import Any

import safetensors.torch
from pydantic import BaseModel, Field, ValidationError

from inference.errors import InputError
from inference.families import Model
from inference.spec import Shape

FORMAT = 1
CARD_NAME = "model.json"


class _Versioned(BaseModel):
    format: int


class _Card(_Versioned):
    family: str
    classes: list[str] = Field(min_length=1)
    shape: Shape
    settings: dict[str, Any]
    weights_sha256: str = Field(pattern=r"^[0-9a-f]{64}$")

    @property
    def weights_name(self) -> str:
        return f"weights-{self.weights_sha256[:12]}.safetensors"


def save_model(model: Model, folder: Path) -> None:
    """Until the card is replaced, in one step, an earlier model in the folder stays whole."""
    content = safetensors.torch.save(
        {name: value.cpu().contiguous() for name, value in model.weights.items()}
    )
    card = _Card(
        format=FORMAT,
        family=model.family,
        classes=model.classes,
        shape=model.shape,
        settings=model.settings,
        weights_sha256=hashlib.sha256(content).hexdigest(),
    )
    try:
        earlier = _read_card(folder).weights_name
    except InputError:
        earlier = None
    folder.mkdir(parents=True, exist_ok=True)
    _replace(folder / card.weights_name, content)
    _replace(folder / CARD_NAME, card.model_dump_json(indent=2).encode())
    if earlier and earlier != card.weights_name:
        (folder / earlier).unlink(missing_ok=True)


def read_model(folder: Path) -> Model:
    card = _read_card(folder)
    path = folder / card.weights_name
    if not path.is_file():
        raise InputError(f"The model in {folder} has lost its weights, {path.name}.")
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != card.weights_sha256:
        raise InputError(f"{path} is damaged: it is not the file that was saved.")
    try:
        weights = safetensors.torch.load(content)
    except safetensors.SafetensorError:
        raise InputError(f"{path} is not a safetensors file.") from None
    return Model(card.family, card.classes, card.shape, card.settings, weights)


def _read_card(folder: Path) -> _Card:
    path = folder / CARD_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not a model folder: it has no {CARD_NAME}.")
    content = path.read_bytes()
    try:
        if _Versioned.model_validate_json(content).format > FORMAT:
            raise InputError(f"The model in {folder} was saved by a newer Sowsight; upgrade to use it.")
        return _Card.model_validate_json(content)
    except ValidationError:
        raise InputError(f"{path} is damaged, or does not describe a Sowsight model.") from None


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

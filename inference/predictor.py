"""Loading a saved model of any family."""

from pathlib import Path

from inference.errors import InputError
from inference.families import FAMILIES, Predictor
from inference.model_folder import read_model

__all__ = ["Predictor", "load_predictor"]


def load_predictor(model_dir: Path) -> Predictor:
    model = read_model(model_dir)
    if model.family not in FAMILIES:
        raise InputError(
            f'The model in {model_dir} is a "{model.family}", which this Sowsight does not have.'
        )
    try:
        return FAMILIES[model.family].implementation().load(model)
    except InputError as error:
        raise InputError(f"The model in {model_dir} is damaged: {error}.") from None

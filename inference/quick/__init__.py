"""`quick`: frozen DINOv2 features and a small trained head, for boxes or masks."""

from inference.quick.predictor import QuickPredictor as load  # noqa: N813
from inference.quick.training import train

__all__ = ["load", "train"]

"""MMDetection without a compiler. Import this before anything of it.

`mmcv-lite` lacks MMCV's compiled operators, so torchvision stands in for the two that the R-CNNs use.
To train, RoI layers need `use_torchvision=True`, which gives them a backward pass.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from torch import Tensor
from torchvision import ops


class _Operators(ModuleType):
    @staticmethod
    def nms(boxes: Tensor, scores: Tensor, iou_threshold: float, offset: int) -> Tensor:
        return ops.nms(boxes + boxes.new_tensor([0, 0, offset, offset]), scores, iou_threshold)

    @staticmethod
    def roi_align_forward(
        features: Tensor, rois: Tensor, output: Tensor, *_argmax: Tensor, **how: Any
    ) -> None:
        if how["pool_mode"] != 1:
            raise NotImplementedError("Torchvision's RoIAlign only averages.")
        size = how["aligned_height"], how["aligned_width"]
        output.copy_(
            ops.roi_align(features, rois, size, how["spatial_scale"], how["sampling_ratio"], how["aligned"])
        )

    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        """MMCV checks on import that every operator exists."""
        if name.startswith("__"):
            raise AttributeError(name)

        def missing(*_arguments: Any, **_options: Any) -> NoReturn:
            raise NotImplementedError(f"The operator {name} needs the compiled MMCV.")

        return missing


import_module("inference.opencv")
sys.modules["mmcv._ext"] = _Operators("mmcv._ext")
sys.modules["mmcv._ext"].__spec__ = ModuleSpec("mmcv._ext", None)

import mmdet  # noqa: E402

__all__ = ["mmdet"]

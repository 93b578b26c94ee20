"""The fast half of SAM, as exported, which runs at every click."""

import threading

import numpy as np
import safetensors.numpy

from inference.segmentation.embedding import Embedding

# Two threads leave the other cores to the workers. The code that "snippets" generate is slower here.
OPTIONS = {"INFERENCE_NUM_THREADS": 2, "ENABLE_CPU_PINNING": False, "SNIPPETS_MODE": "DISABLE"}


class Decoder:
    def __init__(self, exported: bytes, *, exact: bool = False) -> None:
        """Unless it has to be `exact`, it computes in bfloat16 where the CPU can."""
        # Imported late: a site on which nobody clicks need not hold it in memory.
        from inference.segmentation.runtime import openvino

        parts, core = safetensors.numpy.load(exported), openvino.Core()
        model = core.read_model(parts["graph"].tobytes(), parts["weights"].tobytes())
        is_halved = not exact and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        options = OPTIONS | {"INFERENCE_PRECISION_HINT": "bf16" if is_halved else "f32"}
        self._request = core.compile_model(model, "CPU", options).create_infer_request()
        self._frequencies = parts["frequencies"]
        self._in_use = threading.Lock()

    def decode(
        self, embedding: Embedding, places: np.ndarray, roles: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Four masks' logits and scores."""
        # Outside the network, since bfloat16 would move a click by several pixels.
        angles = 2 * np.pi * (2 * places - 1) @ self._frequencies
        waves = np.concatenate([np.sin(angles), np.cos(angles)], axis=1)
        with self._in_use:
            outputs = self._request.infer([*embedding, waves, roles], share_inputs=True)
        return outputs[0], outputs[1]

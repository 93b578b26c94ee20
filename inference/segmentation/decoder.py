"""The fast half of SAM, as exported, which runs at every click."""

import threading

import numpy as np
import safetensors.numpy

from inference.segmentation.embedding import Embedding

# Two threads leave the other cores to the workers. Some CPUs would default to half precision.
OPTIONS = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 2, "ENABLE_CPU_PINNING": False}


class Decoder:
    def __init__(self, exported: bytes) -> None:
        # Imported late: a site on which nobody clicks need not hold it in memory.
        from inference.segmentation.runtime import openvino

        parts, core = safetensors.numpy.load(exported), openvino.Core()
        model = core.read_model(parts["graph"].tobytes(), parts["weights"].tobytes())
        self._request = core.compile_model(model, "CPU", OPTIONS).create_infer_request()
        self._in_use = threading.Lock()

    def decode(
        self, embedding: Embedding, places: np.ndarray, roles: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Four masks' logits and scores."""
        with self._in_use:
            outputs = self._request.infer([*embedding, places, roles], share_inputs=True)
        return outputs[0], outputs[1]

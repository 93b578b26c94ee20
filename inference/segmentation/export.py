"""Turning SAM's decoder into one file that runs without torch."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from transformers import Sam2Model

from inference.segmentation.embedding import blank_embedding
from inference.segmentation.network import Network
from inference.segmentation.runtime import openvino


def export_decoder(sam: Sam2Model) -> bytes:
    """`sam` must be on the CPU."""
    embedding = blank_embedding()
    frequencies = sam.prompt_encoder.shared_embedding.positional_embedding.numpy()
    waves = torch.zeros(2, 2 * frequencies.shape[1])
    example = (*map(torch.from_numpy, embedding), waves, torch.ones(2, dtype=torch.long))
    shapes = [*(list(features.shape) for features in embedding), [-1, waves.shape[1]], [-1]]
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about how OpenVINO traces
        model = openvino.convert_model(Network(sam).eval(), example_input=example, input=shapes)
    with tempfile.TemporaryDirectory() as folder:
        graph, weights = Path(folder, "decoder.xml"), Path(folder, "decoder.bin")
        openvino.save_model(model, graph, compress_to_fp16=False)
        files = {"graph": np.fromfile(graph, np.uint8), "weights": np.fromfile(weights, np.uint8)}
        return safetensors.numpy.save(files | {"frequencies": frequencies})

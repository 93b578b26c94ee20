"""OpenVINO, with its reports home turned off. Import it from here only."""

import sys

# Importing OpenVINO sends an event through this package, or to a stub of its own if that cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

__all__ = ["openvino"]

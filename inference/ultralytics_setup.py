"""Ultralytics, with its reports home and its downloads turned off. Import this before anything of it."""

import os
import sys
from importlib import import_module

import platformdirs

if "ultralytics" in sys.modules:
    raise ImportError(f"Ultralytics was imported before {__name__}, and has read its settings already.")

# Settings of our own, so that those of the user's other projects stay as they are.
os.environ["YOLO_CONFIG_DIR"] = platformdirs.user_cache_dir("sowsight")
os.environ["YOLO_OFFLINE"] = "true"  # no online check, analytics, crash reports or look for updates
os.environ["YOLO_AUTOINSTALL"] = "false"
LOGGERS = ("sync", "clearml", "comet", "dvc", "mlflow", "raytune", "wandb")

import_module("inference.opencv")
import_module("torch")  # first, or the one thread that Ultralytics asks of OpenMP would hold for torch

import ultralytics  # noqa: E402
from ultralytics.utils import downloads  # noqa: E402

if any(ultralytics.settings[name] for name in LOGGERS):
    ultralytics.settings.update(dict.fromkeys(LOGGERS, False))
# Offline or not, it asks its server for a font whenever it opens a dataset.
_is_url = downloads.is_url
downloads.is_url = lambda url, check=False: not check and _is_url(url)

__all__ = ["ultralytics"]

"""Each topic lists its addresses under a farm in its own `urls`: `pages`, and viewsets as `api`."""

from importlib import import_module
from typing import Any

from webapp import converters  # noqa: F401

TOPICS = (
    *("accounts", "annotations", "blind", "exchange", "footage", "herd", "home", "hormones"),
    *("jobs", "review", "sample", "segmentation", "staging", "tables", "training", "video"),
)


def listed_as(name: str) -> list[Any]:
    return [entry for topic in TOPICS for entry in getattr(import_module(f"webapp.{topic}.urls"), name, [])]

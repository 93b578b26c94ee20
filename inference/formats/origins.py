"""YOLO cannot say where a class came from, so Sowsight's export says it in the table that goes with it."""

import csv
import io
import math
import posixpath
from collections import defaultdict

from inference.errors import InputError
from inference.formats.labels import LabelledImage, Problem
from inference.formats.parsing import printable
from inference.formats.sources import Source

TABLE = "objects.csv"

_Origins = dict[tuple[str, str], list[tuple[list[float], str]]]  # boxes and origins, by label file and class


def restore_origins(source: Source, images: list[LabelledImage]) -> list[Problem]:
    """Lines may have been edited since, so each object takes the nearest row of its class."""
    problems = []
    origins: _Origins = {}
    has_yolo = any(image.label_file.endswith(".txt") for image in images)
    for path in source.paths if has_yolo else []:
        try:
            if posixpath.basename(path) == TABLE:
                origins |= _read_table(source.read(path), posixpath.dirname(path))
        except (InputError, csv.Error, KeyError, ValueError):
            message = f"{path} is not as it was exported, so it is not known where the classes came from."
            problems.append(Problem(path, printable(message)))
    for image in images if origins else []:
        for found in image.objects:
            if rows := origins.get((image.label_file, found.category)):
                found.attributes["origin"] = min((math.dist(box, found.box), origin) for box, origin in rows)[
                    1
                ]
    return problems


def _read_table(content: bytes, folder: str) -> _Origins:
    origins = defaultdict(list)
    for row in csv.DictReader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""), restval=""):
        stem = posixpath.splitext(row["file_name"])[0].removeprefix("images/")
        if origin := row.get("origin"):
            box = [float(row[key]) for key in ("x", "y", "width", "height")]
            origins[posixpath.join(folder, f"labels/{stem}.txt"), row["class"]].append((box, origin))
    return origins

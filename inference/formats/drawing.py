"""Turning a listing's shapes into checked objects, once its picture's size is known."""

import math

from inference.errors import InputError
from inference.formats.labels import Annotation
from inference.formats.parsing import as_name, printable
from inference.formats.sketches import Figure, Listing, Sketch, joined
from inference.images import MAX_PIXELS

MAX_SHAPES = 5000


def draw_objects(listing: Listing, picture_size: tuple[int, int] | None) -> None:
    """Fill in the image's size and objects, and its fault if some or all cannot be used."""
    image = listing.image
    stated = (image.width, image.height) if image.width and image.height else None
    size = picture_size or stated
    if size is None:
        image.fault = (
            f"{image.label_file} does not give the size of {image.file_name}, so it needs that picture."
        )
        return
    if stated and stated != size:
        hint = " The tool that drew them showed the photo on its side." if stated == size[::-1] else ""
        image.fault = (
            f"{image.file_name} is {size[0]}x{size[1]} pixels, "
            f"but its labels were drawn on {stated[0]}x{stated[1]}.{hint}"
        )
    elif size[0] * size[1] > MAX_PIXELS:
        image.fault = f"{image.file_name} is listed as {size[0]}x{size[1]} pixels, which is too large."
    elif len(listing.sketches) > MAX_SHAPES:
        image.fault = f"{image.file_name} has more than the limit of {MAX_SHAPES:,} shapes."
    else:
        image.objects, faults = _draw(listing.sketches, *size)
        if faults:
            more = f" Further unusable shapes: {len(faults) - 1}." if len(faults) > 1 else ""
            where, cause = faults[0]
            image.fault = printable(
                f"In {image.label_file}, {where} of {image.file_name} is unusable: {cause}.{more}"
            )
    image.width, image.height = size


def _draw(sketches: list[Sketch], width: int, height: int) -> tuple[list[Annotation], list[tuple[str, str]]]:
    instances: dict[object, tuple[str, Sketch, list[Figure]]] = {}
    faults = []
    for number, sketch in enumerate(sketches):
        try:
            if not (category := as_name(sketch.category, "its class")):
                raise InputError("its class has an empty name")
            figure = sketch.draw(width, height)
        except InputError as error:
            faults.append((sketch.where, str(error)))
            continue
        key = number if sketch.instance is None else (category, sketch.instance)
        instances.setdefault(key, (category, sketch, []))[2].append(figure)
    objects = []
    for category, first, parts in instances.values():
        box, mask = parts[0] if len(parts) == 1 else joined(parts, width, height)
        score = first.score if first.score is not None and math.isfinite(first.score) else None
        objects.append(Annotation(category, box, mask, score, first.attributes))
    return objects, faults

"""CVAT's own XML (version 1.1), for images and for video."""

import re
from functools import partial
from xml.etree.ElementTree import Element

import numpy as np

from inference import masks
from inference.errors import InputError
from inference.formats import sketches
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, as_number, plain_values
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch

_AREAS = {"box", "polygon", "ellipse", "mask"}


def read_cvat(root: Element, _path: str) -> LabelFile:
    names = (as_name(name.text, "a class's name") for name in root.iterfind("meta/*/labels/label/name"))
    file = LabelFile("CVAT XML", class_ids={name: number for number, name in enumerate(names, start=1)})
    for element in root.findall("image"):
        listing = _listing(element.get("name"), element, element.get("width"), element.get("height"))
        for shape in element:
            _add(file, listing, shape, shape)
        file.listings.append(listing)

    sizes = {task.findtext("id"): task.find("original_size") for task in root.iterfind("meta//task")}
    usual_size = root.find("meta//original_size")
    frames: dict[tuple[str | None, int], Listing] = {}
    for track in root.findall("track"):
        if (size := sizes.get(track.get("task_id", ""), usual_size)) is None:
            size = Element("original_size")
        for shape in track:
            if not re.fullmatch(r"[0-9]{1,9}", shape.get("frame", "")):
                raise InputError("a shape of a track has no frame number")
            key = track.get("task_id"), int(shape.attrib["frame"])
            # A shape that is "outside" only marks where its track ends.
            if shape.get("outside") != "1":
                if key not in frames:
                    name = f"frame_{key[1]:06d}.png"
                    frames[key] = _listing(name, track, size.findtext("width"), size.findtext("height"))
                _add(file, frames[key], shape, track)
    file.listings += frames.values()
    return file


def _listing(name: str | None, element: Element, width: str | None, height: str | None) -> Listing:
    size = sketches.whole_size(as_number(width or "0", "width"), as_number(height or "0", "height"))
    image = LabelledImage(as_name(name, "an image's name"), *size)
    image.subset = as_name(element.get("subset"), "a subset")
    # A project's export repeats names, and keeps each subset's pictures in a folder.
    return Listing(image, [], [f"{image.subset}/{image.file_name}".lstrip("/")])


def _add(file: LabelFile, listing: Listing, shape: Element, owner: Element) -> None:
    if shape.tag not in _AREAS:
        file.skipped["tags of whole images" if shape.tag == "tag" else "points and lines"] += 1
    elif not owner.get("label", "").strip():
        file.skipped["shapes without a class"] += 1
    else:
        attributes: dict[str, object] = {one.get("name", ""): one.text for one in shape.findall("attribute")}
        if shape.get("occluded") == "1":
            attributes["occluded"] = True
        group = owner.get("group_id", "0")
        listing.sketches.append(
            Sketch(
                f"{shape.tag} {len(listing.sketches) + 1}",
                owner.get("label"),
                partial(_draw, shape),
                attributes=plain_values(attributes),
                # Grouped boxes, such as a sow's two eyes, stay objects of their own.
                instance=None if group == "0" or shape.tag == "box" else group,
            )
        )


def _draw(shape: Element, width: int, height: int) -> Figure:
    def numbers(*keys: str) -> list[float]:
        return [as_number(shape.get(key), key) for key in keys]

    rotation = as_number(shape.get("rotation", "0"), "rotation")
    if shape.tag == "box":
        left, top, right, bottom = numbers("xtl", "ytl", "xbr", "ybr")
        corners, centre = (
            sketches.rectangle(left, top, right, bottom),
            ((left + right) / 2, (top + bottom) / 2),
        )
        return sketches.around(sketches.turned(corners, centre, rotation), width, height)
    if shape.tag == "ellipse":
        x, y, *radii = numbers("cx", "cy", "rx", "ry")
        ring = sketches.turned(sketches.ellipse((x, y), *radii), (x, y), rotation)
        return sketches.from_ring(ring, width, height)
    if shape.tag == "polygon":
        pairs = (pair.split(",") for pair in shape.get("points", "").split(";"))
        return sketches.from_ring([[as_number(n, "corner") for n in pair] for pair in pairs], width, height)
    return _paint(shape.get("rle", ""), numbers("left", "top", "width", "height"), width, height)


def _paint(rle: str, place: list[float], width: int, height: int) -> Figure:
    """The runs go row by row through the mask's own box, background first."""
    if not all(0 <= number <= side + 1 for number, side in zip(place, (width, height) * 2, strict=True)):
        raise InputError("its mask claims to be larger than the image, or outside it")
    left, top, columns, rows = map(int, place)
    runs = [as_number(run, "run length") for run in rle.split(",")]
    if not all(run >= 0 and run.is_integer() for run in runs) or sum(runs) != columns * rows:
        raise InputError("its mask's run lengths do not add up to its size")
    pixels = np.repeat(np.arange(len(runs)) % 2 == 1, np.array(runs, int)).reshape(rows, columns)
    return sketches.from_mask(masks.from_patch(pixels, left, top, width=width, height=height))

"""Pascal VOC, as LabelImg writes it: one XML file for each image."""

from functools import partial
from xml.etree.ElementTree import Element

from inference.errors import InputError
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, as_number, plain_values
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch, around, whole_size


def read_voc(root: Element, path: str) -> LabelFile:
    sides = (
        as_number((root.findtext(f"size/{side}") or "").strip() or "0", side) for side in ("width", "height")
    )
    image = LabelledImage(as_name(root.findtext("filename"), "its image's name"), *whole_size(*sides))
    image.predicted = _attributes(root).get("predicted") == "true"  # as `sowsight convert` marks it
    if root.get("verified") == "yes":
        image.attributes["verified"] = image.checked = True
    sketches = [
        # LabelImg turns two spaces into a tab.
        Sketch(
            f"object {number}",
            (found.findtext("name") or "").replace("\t", "  "),
            partial(_draw, found),
            attributes=_attributes(found),
        )
        for number, found in enumerate(root.findall("object"), start=1)
    ]
    # The name inside goes stale when files are renamed, so the label file's own name comes first.
    return LabelFile("Pascal VOC", [Listing(image, sketches, by_stem=True)])


def _draw(found: Element, width: int, height: int) -> Figure:
    if (box := found.find("bndbox")) is None:
        raise InputError("it has no bndbox")
    # LabelImg does not count from 1 as the VOC challenge did, so nothing is subtracted.
    left, top, right, bottom = (as_number(box.findtext(key), key) for key in ("xmin", "ymin", "xmax", "ymax"))
    return around([(left, top), (right, bottom)], width, height)


def _attributes(found: Element) -> dict[str, object]:
    named = {
        one.findtext("name") or "": one.findtext("value") for one in found.findall("attributes/attribute")
    }
    difficult = {"difficult": True} if (found.findtext("difficult") or "").strip() == "1" else {}
    return plain_values(named) | difficult

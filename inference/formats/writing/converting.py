"""From a dataset in any format that can be read to one that can be written."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from inference.errors import InputError
from inference.formats.labels import LabelledImage, LabelledSet
from inference.formats.matching import subset_of
from inference.formats.reading import read_labels, read_picture
from inference.formats.recognition import FORMAT_NAMES
from inference.formats.sources import Source, open_source
from inference.formats.writing import WRITERS
from inference.formats.writing.base import Header
from inference.formats.writing.targets import Folder
from inference.images import PlainImage, plain_image

MAX_COLUMNS = 200


@dataclass
class Conversion:
    formats: list[str]  # that were read
    images: int = 0
    objects: int = 0
    pictures: int = 0
    remarks: list[str] = field(default_factory=list)  # what was skipped, or could not be held


def convert(
    path: Path,
    to: str,
    out: Path,
    *,
    with_images: bool = True,
    on_progress: Callable[[float], None] = lambda _share: None,
) -> Conversion:
    """Nothing appears in `out` until all is written, and nothing there is replaced."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; --out needs a folder.")
    _check_free(out, [WRITERS[to].main_file])
    with open_source(path) as source:
        labelled = read_labels(source, lambda share: on_progress(share / 2))
        images = [_with_subset(image) for image in _usable_images(path, labelled)]
        if to == "coco":  # one file, in which each image names its side
            images = [_without_subset(image) for image in images]
        if len({image.id for image in images if isinstance(image.id, int)}) < len(images):
            images = [replace(image, id=None) for image in images]  # each split starts its own again
        result = Conversion(labelled.formats, remarks=_left_out(labelled))
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out, prefix=".") as folder:
            target = Folder(Path(folder))
            with WRITERS[to](target, _header(labelled, images)) as writer:
                for image in images:
                    on_progress((1 + writer.images / len(images)) / 2)
                    if picture := _picture(source, image, result) if with_images and image.path else None:
                        writer.add(_with_time_of(picture, image), picture.extension, picture.content)
                        result.pictures += 1
                    else:
                        writer.add(image)
            written = list(target.path.iterdir())
            _check_free(out, [entry.name for entry in written])
            for entry in written:
                entry.rename(out / entry.name)
    if with_images and (missing := [image.file_name for image in images if not image.path]):
        result.remarks.append(f"Labels written without their picture, which is not there: {_some(missing)}")
    result.images, result.objects = writer.images, writer.objects
    result.remarks += writer.notices
    return result


def _check_free(out: Path, names: list[str]) -> None:
    for name in names:
        if (out / name).exists() or (out / name).is_symlink():
            raise InputError(f"{out / name} exists already; remove it, or name another folder with --out.")


def _usable_images(path: Path, labelled: LabelledSet) -> list[LabelledImage]:
    """One that lost all its objects would pass for an empty one."""
    images = [image for image in labelled.images if image.width and (image.objects or not image.fault)]
    if any(image.objects for image in images):
        return images
    faults = [problem.message for problem in labelled.unreadable]
    faults += [image.fault for image in labelled.images if image.fault]
    if faults or not images:
        raise InputError(faults[0] if faults else f"{path} holds no labels in {FORMAT_NAMES}.")
    return images


def _with_subset(image: LabelledImage) -> LabelledImage:
    """Undoes `_without_subset`, so that a split survives a stay in COCO."""
    if not (subset := subset_of(f"{image.attributes.get('split')}/")):
        return image
    others = {name: value for name, value in image.attributes.items() if name != "split"}
    return replace(image, subset=image.subset or subset, attributes=others)


def _without_subset(image: LabelledImage) -> LabelledImage:
    side = {"split": image.subset} if image.subset else {}
    return replace(image, subset="", attributes=image.attributes | side)


def _header(labelled: LabelledSet, images: list[LabelledImage]) -> Header:
    names = list(dict.fromkeys([*labelled.class_ids, *labelled.classes]))
    given = [str(labelled.class_ids.get(name, "")) for name in names]
    is_from_coco = all("COCO" in name for name in labelled.formats)
    keeps_ids = is_from_coco and all(map(str.isdecimal, given)) and len(set(map(int, given))) == len(given)
    columns = dict.fromkeys(name for image in images for name in image.attributes)
    columns |= dict.fromkeys(name for image in images for found in image.objects for name in found.attributes)
    return Header(
        description=f"Converted from {', '.join(labelled.formats)} by Sowsight",
        class_ids=dict(zip(names, map(int, given) if keeps_ids else range(1, len(names) + 1), strict=True)),
        simulated=any(image.simulated for image in images),
        columns=tuple(columns)[:MAX_COLUMNS],
    )


def _picture(source: Source, image: LabelledImage, result: Conversion) -> PlainImage | None:
    try:
        return plain_image(read_picture(source, image), image.path or image.file_name)
    except InputError as error:
        result.remarks.append(f"{error} Its labels were written without it.")
        return None


def _with_time_of(picture: PlainImage, image: LabelledImage) -> LabelledImage:
    """The copy has no EXIF data, so the labels keep its time."""
    return image if image.taken_at else replace(image, taken_at=picture.clock_reading)


def _left_out(labelled: LabelledSet) -> list[str]:
    lists = {
        "Skipped pictures that have no labels": labelled.unlabelled,
        "Skipped pictures of masks": labelled.not_photographs,
        "Labels that are a model's, and that nobody confirmed": [
            image.file_name for image in labelled.images if image.predicted
        ],
    }
    remarks = [problem.message for problem in labelled.problems]
    return remarks + [f"{what}: {_some(names)}" for what, names in lists.items() if names]


def _some(names: list[str]) -> str:
    return f"{names[0]} and {len(names) - 1:,} more." if len(names) > 1 else f"{names[0]}."

"""Reading all the labels of a source, whichever tools wrote them."""

import io
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable

from inference.errors import InputError
from inference.formats import coco, yolo
from inference.formats.drawing import draw_objects
from inference.formats.garbage import collecting_seldom
from inference.formats.labelme import embedded_picture
from inference.formats.labels import LabelledImage, LabelledSet, Problem
from inference.formats.matching import Claim, match_pictures, subset_of
from inference.formats.origins import restore_origins
from inference.formats.parsing import parse_json, printable
from inference.formats.recognition import FORMAT_NAMES, SUFFIXES, read_label_file
from inference.formats.sketches import LabelFile, Listing
from inference.formats.sources import Source, is_picture, suffix_of
from inference.images import upright_size

# Where one picture has labels in several formats, the one that can hold the most is used.
_RICHEST_FIRST = ["COCO", coco.EISEG, "CVAT XML", "Label Studio", "LabelMe", "EISeg", "Pascal VOC", "YOLO"]
_MARK = "SIMULATED.txt"  # in an export of the sample herd
_EISEG_MASK = re.compile(r"(_pseudo|_cutout|_foreground)?\.png$")
_ABOUT = re.compile(r"(^|/)(readme|licen[cs]e|simulated)[^/]*\.txt$", re.IGNORECASE)
_VOC_MASKS = re.compile(r"(^|/)Segmentation(Class|Object)\w*/")


@collecting_seldom()
def read_labels(source: Source, on_progress: Callable[[float], None] = lambda _share: None) -> LabelledSet:
    """A file or shape that cannot be used is named among the problems, and the rest is read."""
    found = LabelledSet()
    files = _read_files(source, found, lambda share: on_progress(share / 2))
    found.not_photographs = _mask_pictures(source.pictures, files)
    masks = set(found.not_photographs)
    pictures = [path for path in source.pictures if path not in masks]
    listings = _find_pictures(source, files, pictures)
    simulated = tuple(path.removesuffix(_MARK) for path in source.paths if posixpath.basename(path) == _MARK)
    for done, listing in enumerate(listings):
        listing.image.simulated |= listing.image.label_file.startswith(simulated)
        on_progress((1 + done / len(listings)) / 2)
        _complete(source, listing)
    found.images = _one_for_each_picture([listing.image for listing in listings], files, found.problems)
    found.problems += [
        Problem(image.path or image.label_file, image.fault) for image in found.images if image.fault
    ]
    found.problems += restore_origins(source, found.images)
    labelled = {image.path for image in found.images}
    found.unlabelled = [path for path in pictures if path not in labelled]
    return found


def read_picture(source: Source, image: LabelledImage) -> bytes:
    if image.path is None:
        raise InputError(f"{image.label_file} lists {image.file_name}, which is not there.")
    return unwrap_picture(source.read(image.path), image)


def unwrap_picture(content: bytes, image: LabelledImage) -> bytes:
    """The picture in the file that `image.path` names."""
    name = image.label_file
    return embedded_picture(parse_json(content, name), name) if image.embedded else content


def _read_files(
    source: Source, found: LabelledSet, on_progress: Callable[[float], None]
) -> dict[str, LabelFile]:
    class_lists = yolo.ClassLists(source)
    paths = (path for path in source.paths if suffix_of(path) in SUFFIXES)
    uses = Counter(path for path in paths if not (yolo.is_class_list(path) or _ABOUT.search(path)))
    files = {}
    for done, path in enumerate(uses):
        on_progress(done / len(uses))
        try:
            if uses[path] > 1:
                raise InputError(f"{path} is there {uses[path]} times, so it is not clear which one counts.")
            file = read_label_file(source, path, class_lists)
        except InputError as error:
            found.unreadable.append(Problem(path, printable(str(error))))
            found.problems.append(found.unreadable[-1])
            continue
        if file is None:
            found.problems.append(Problem(path, f"{path} holds no labels in {FORMAT_NAMES}."))
            continue
        files[path] = file
        for name, number in file.class_ids.items():
            found.class_ids.setdefault(name, number)
        if file.format not in found.formats:
            found.formats.append(file.format)
        notes = [f"skipped {what}: {count}" for what, count in file.skipped.items() if count] + file.notes
        found.problems += [Problem(path, f"{path}: {note}.") for note in notes]
    if unnamed := [path for path, file in files.items() if _lacks_names(file)]:
        message = (
            f"{unnamed[0]} has no classes.txt or data.yaml beside it, so its classes go by their numbers."
        )
        found.problems.append(Problem(unnamed[0], message))
    return files


def _lacks_names(file: LabelFile) -> bool:
    return file.format == "YOLO" and not file.class_ids and bool(file.listings[0].sketches)


def _mask_pictures(pictures: list[str], files: dict[str, LabelFile]) -> list[str]:
    """EISeg saves pictures of the masks beside its labels, named after the photographs."""
    homes = {posixpath.dirname(path) for path, file in files.items() if file.format in {coco.EISEG, "EISeg"}}
    by_stem = defaultdict(set)
    for path in pictures if homes else []:
        by_stem[posixpath.basename(path).rpartition(".")[0]].add(path)

    def is_eisegs(path: str) -> bool:
        folder, name = posixpath.split(path)
        if folder not in homes or not (ending := _EISEG_MASK.search(name)):
            return False
        stem = name[: ending.start()]
        return bool(ending[1] or by_stem[stem] - {path} or posixpath.basename(folder) == "label")

    return [path for path in pictures if _VOC_MASKS.search(path) or (homes and is_eisegs(path))]


def _find_pictures(source: Source, files: dict[str, LabelFile], pictures: list[str]) -> list[Listing]:
    listings, claims = [], []
    for path, file in files.items():
        for listing in file.listings:
            image = listing.image
            image.label_file, image.file_name = path, image.file_name.replace("\\", "/")
            names = listing.names or ([image.file_name] if image.file_name or not listing.by_stem else [])
            listings.append(listing)
            claims.append(Claim(path, names, listing.by_stem))
    for listing, match in zip(listings, match_pictures(claims, pictures), strict=True):
        image = listing.image
        if source.by_hash and isinstance(digest := image.attributes.get("sha256"), str):
            match = source.by_hash.get(digest)
        elif listing.lone_picture and not match:
            beside = [
                path for path in pictures if posixpath.dirname(path) == posixpath.dirname(image.label_file)
            ]
            match = beside[0] if len(beside) == 1 else None
        # A frame on the site may only share the name of the picture that the file itself holds.
        image.embedded = image.embedded and (not match or bool(source.by_hash))
        image.path = image.label_file if image.embedded else match
        if listing.by_stem:
            image.file_name = _name_by_stem(image)
        image.subset = subset_of(f"{image.subset}/") or subset_of(image.label_file) or subset_of(match or "")
    # An empty text file that is beside no picture is just that.
    return [one for one in listings if one.sketches or one.image.path or one.image.width or not one.by_stem]


def _name_by_stem(image: LabelledImage) -> str:
    if image.path and not image.embedded:
        return posixpath.basename(image.path)
    stem = posixpath.basename(image.label_file).rpartition(".")[0]
    return stem + (suffix_of(image.file_name) if is_picture(image.file_name) else ".jpg")


def _complete(source: Source, listing: Listing) -> None:
    image, size = listing.image, None
    try:
        if image.embedded:
            size = upright_size(io.BytesIO(read_picture(source, image)), f"The picture inside {image.path}")
        elif image.path:
            size = source.picture_size(image.path)
    except InputError as error:
        image.fault = str(error)
    else:
        draw_objects(listing, size)
    listing.sketches = []  # frees the file's own form as the objects take its place


def _one_for_each_picture(
    images: list[LabelledImage], files: dict[str, LabelFile], problems: list[Problem]
) -> list[LabelledImage]:
    def rank(image: LabelledImage) -> tuple[bool, int]:
        name = files[image.label_file].format
        return image.predicted, _RICHEST_FIRST.index(name) if name in _RICHEST_FIRST else len(_RICHEST_FIRST)

    kept: dict[object, LabelledImage] = {}
    passed_over: Counter[str] = Counter()
    for number, image in enumerate(images):
        first = kept.setdefault(image.path or number, image)
        if first is image:
            continue
        if rank(first) != rank(image):
            kept[image.path], other = sorted([first, image], key=rank)
            passed_over[other.label_file] += 1
        elif first.objects != image.objects:
            places = " and ".join(dict.fromkeys([first.label_file, image.label_file]))
            first.objects = []
            first.fault = f"{first.file_name} is listed more than once, with different objects ({places})."
    problems += [
        Problem(path, f"{path}: skipped images that have labels in a fuller format too: {count}.")
        for path, count in passed_over.items()
    ]
    return list(kept.values())

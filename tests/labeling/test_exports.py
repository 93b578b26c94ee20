import json
import zipfile

import pytest

from labeling.errors import RefusedError
from labeling.exchange.services import start_export
from labeling.footage.models import Frame
from labeling.review.services import review_label
from labeling.storage import local_path
from tests.farm import add_frame, add_model, add_prelabel, eye, label, pig_mask, upload_files, work


def exported(member, task, **options):
    export = start_export(member, task=task, **options)
    work()
    with zipfile.ZipFile(local_path(export.key)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def contents(farm):
    return {
        (frame.sha256, frame.group): [
            (shape["label"], shape["box"], shape["mask"]) for shape in frame.label.shapes
        ]
        for frame in Frame.objects.filter(farm=farm)
    }


@pytest.mark.parametrize(("task", "shape"), [("eyes", eye(box=[1.25, 2.5, 10, 7.75])), ("tags", pig_mask())])
def test_an_export_comes_back_in_unchanged(vet, stranger, task, shape):
    label(vet, add_frame(vet.farm, task, group="day 1"), shape)
    label(vet, add_frame(vet.farm, task, group="day 2"))
    class_map = {shape["label"]: shape["label"]}
    upload_files(stranger, task, exported(vet, task), class_map=class_map, empty_is_labelled=True)
    assert contents(stranger.farm) == contents(vet.farm)


def test_only_finished_labels_are_exported(vet, reviewer):
    names = ["accepted", "labelled", "returned", "draft", "prelabelled"]
    frames = {name: add_frame(vet.farm, name=f"{name}.jpg") for name in names}
    add_prelabel(frames["prelabelled"], add_model(vet.farm), eye())
    label(vet, frames["draft"], eye(), finished=False)
    with pytest.raises(RefusedError, match="No frame"):
        start_export(vet, task="eyes")
    revisions = {name: label(vet, frames[name], eye()) for name in names[:3]}
    for verdict in ("accepted", "returned"):
        review_label(
            reviewer, frames[verdict], revision=revisions[verdict].uuid, verdict=verdict, comment="So"
        )
    assert set(exported(vet, "eyes")) == {"annotations.json", "accepted.jpg", "labelled.jpg"}
    assert set(exported(vet, "eyes", accepted_only=True)) == {"annotations.json", "accepted.jpg"}
    assert set(exported(vet, "eyes", with_images=False)) == {"annotations.json"}


def test_file_names_are_safe_and_distinct(vet):
    for name in ["a/x.jpg", "b/X.JPG", "../../x.jpg", 'c:<">.jpg', "annotations.json", "猪" * 200 + ".jpg"]:
        label(vet, add_frame(vet.farm, name=name), eye())
    files = exported(vet, "eyes")
    listed = [image["file_name"] for image in json.loads(files.pop("annotations.json"))["images"]]
    assert listed == list(files)
    assert len({name.casefold() for name in listed}) == 6
    assert not any(set(name) & set('/\\:<>"') or len(name.encode()) > 255 for name in listed)

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.dataset import Frame, load_dataset, read_dataset
from inference.errors import InputError
from inference.formats.labels import LabelledImage
from inference.formats.sources import open_source
from inference.frame_choice import choose_frames
from tests.inference.real_data import real_data
from tests.inference.scenes import write_scenes


@pytest.mark.parametrize(
    ("coco_path", "images"),
    [
        ("annotations.json", "."),
        ("_annotations.coco.json", "."),
        ("annotations/instances_default.json", "images"),
    ],
)
def test_finds_the_coco_file_whatever_it_is_called(tmp_path, coco_path, images):
    source, folder = write_scenes(tmp_path / "source", range(2)), tmp_path / "export"
    shutil.copytree(source, folder / images, ignore=shutil.ignore_patterns("*.json"))
    (folder / coco_path).parent.mkdir(exist_ok=True)
    shutil.copy(source / "annotations.json", folder / coco_path)
    (folder / "predictions.json").write_text(json.dumps([{"image_id": 1}]))
    assert [len(frame.read()[1]) for frame in read_dataset(folder).frames] == [2, 2]


def test_of_a_split_export_only_the_training_side_is_learnt(tmp_path):
    write_scenes(tmp_path / "valid", [1])
    write_scenes(tmp_path / "test", [2])
    with pytest.raises(InputError, match="no train side, only test and valid"):
        read_dataset(tmp_path)
    write_scenes(tmp_path / "train", [0])
    assert [frame.path.parent.name for frame in read_dataset(tmp_path).frames] == ["train"]


@pytest.mark.parametrize(
    ("name", "count"),
    [("labelimg-voc/raccoon", 5), ("roboflow-yolo/sharks", 7), ("labelme/embedded", 1)],
)
def test_other_tools_exports_can_be_learnt_from_a_zip(tmp_path, name, count):
    path = Path(shutil.make_archive(tmp_path / "export", "zip", real_data("formats") / name))
    with open_source(path) as source:
        frames = load_dataset(source, path).frames
        assert len(frames) == count
        assert all(frame.read()[0].size == frame.size() and frame.objects() for frame in frames)


def test_a_cut_off_coco_file_is_called_damaged_and_not_absent(tmp_path):
    (tmp_path / "labels.json").write_text('{"images": [{"id"')
    with pytest.raises(InputError, match=r"labels\.json is not valid JSON"):
        read_dataset(tmp_path)


def frames_in(sizes, labelled=lambda position: True):
    return [
        Frame(None, LabelledImage(f"{group}/{position}", 9, 9, ["pig"] * labelled(position), str(group)))
        for group, size in enumerate(sizes)
        for position in range(size)
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=8), st.integers(1, 60), st.integers(0, 9))
def test_chosen_frames_are_distinct_repeatable_and_cover_the_groups(sizes, count, seed):
    frames = frames_in(sizes)
    chosen = choose_frames(frames, count, seed)
    assert len({frame.labels.file_name for frame in chosen}) == len(chosen) == min(count, len(frames))
    assert len({frame.labels.group for frame in chosen}) == min(count, len(sizes))
    assert chosen == choose_frames(frames, count, seed)


def test_chosen_frames_are_labelled_and_spread_over_time():
    chosen = choose_frames(frames_in([100], labelled=lambda position: position % 2), 5, seed=3)
    positions = [int(frame.labels.file_name[2:]) for frame in chosen]
    assert all(position % 2 for position in positions)
    assert Counter(position // 20 for position in positions) == dict.fromkeys(range(5), 1)


def test_the_fullest_frame_of_each_stretch_is_chosen():
    chosen = choose_frames(
        frames_in([30], labelled=lambda position: 3 if position % 10 == 4 else 1), 3, seed=0
    )
    assert [frame.labels.file_name for frame in chosen] == ["0/4", "0/14", "0/24"]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.formats.matching import Claim, match_pictures

seeded = settings(derandomize=True, deadline=None)
paths = st.lists(
    st.builds(
        lambda folders, name: "/".join([*folders, name]),
        st.lists(st.sampled_from(["train", "test", "images"]), max_size=3),
        st.sampled_from(["a.jpg", "A.jpg", "b.jpg"]),
    ),
    unique=True,
    max_size=8,
)


def match_images(label_file, names, available):
    found = match_pictures([Claim(label_file, [name]) for name in names], available)
    return {name: path for name, path in zip(names, found, strict=True) if path}


@pytest.mark.parametrize(
    ("coco_path", "file_name", "available", "expected"),
    [
        ("labels.json", "a.jpg", ["images/a.jpg", "images/b.jpg"], "images/a.jpg"),
        ("labels.json", "a.jpg", ["images/a.jpg", "a.jpg"], "a.jpg"),
        ("labels.json", "C:/farm/day2/a.jpg", ["day1/a.jpg", "day2/a.jpg"], "day2/a.jpg"),
        ("labels.json", "Ställ.JPG", ["sta\u0308ll.jpg"], "sta\u0308ll.jpg"),
        ("test/_annotations.coco.json", "a.jpg", ["train/a.jpg", "test/a.jpg"], "test/a.jpg"),
        (
            "annotations/instances_val.json",
            "a.jpg",
            ["images/train/a.jpg", "images/val/a.jpg"],
            "images/val/a.jpg",
        ),
        ("labels.json", "a.jpg", ["day1/a.jpg", "day2/a.jpg"], None),
        ("labels.json", "../../elsewhere/b.jpg", ["a.jpg"], None),
        ("labels.json", "", ["a.jpg"], None),
    ],
)
def test_finds_the_image_that_is_meant_or_none(coco_path, file_name, available, expected):
    assert match_images(coco_path, [file_name], available).get(file_name) == expected


def test_an_image_that_two_names_could_mean_goes_to_the_better_or_to_neither():
    names = ["day1/a.jpg", "day2/a.jpg"]
    assert match_images("labels.json", names, ["a.jpg"]) == {}
    assert match_images("labels.json", names, ["day2/a.jpg"]) == {"day2/a.jpg": "day2/a.jpg"}


@seeded
@given(paths, st.sampled_from(["", "export/", "train/"]))
def test_exact_paths_always_match(names, home):
    expected = {name: home + name for name in names}
    assert match_images(f"{home}labels.json", names, expected.values()) == expected


@seeded
@given(paths, paths)
def test_no_image_is_given_twice_and_order_does_not_matter(names, available):
    found = match_images("labels.json", names, available)
    assert len(set(found.values()) & set(available)) == len(found)
    assert found == match_images("labels.json", names[::-1], available[::-1])


@pytest.mark.parametrize(
    ("label_file", "named_inside", "available", "expected"),
    [
        ("day1/labels/a.txt", [], ["day1/images/a.png", "day2/images/a.png"], "day1/images/a.png"),
        ("labels/val/a.txt", [], ["images/train/a.jpg", "images/val/a.jpg"], "images/val/a.jpg"),
        ("train/labels/a.txt", [], ["valid/images/a.jpg"], None),
        ("day1/labels/a.txt", [], ["day1/images/b.jpg", "day2/images/a.jpg"], None),
        ("one.zip/labels/a.txt", [], ["two.zip/images/a.jpg"], "two.zip/images/a.jpg"),
        ("xml/a.xml", [], ["photos/a.jpg"], "photos/a.jpg"),
        ("a.b.txt", [], ["a.jpg", "a.b.jpg"], "a.b.jpg"),
        ("a.txt", [], ["a.jpg", "a.png"], None),
        ("a.xml", ["a.png"], ["a.jpg", "a.png"], "a.png"),
        ("a.xml", ["stale.jpg"], ["a.jpg", "stale.jpg"], "a.jpg"),
        ("renamed.xml", ["a.jpg"], ["a.jpg"], "a.jpg"),
    ],
)
def test_a_label_file_of_one_image_goes_by_its_own_name(label_file, named_inside, available, expected):
    assert match_pictures([Claim(label_file, named_inside, by_stem=True)], available) == [expected]

import pytest

from benchmarks.quick_accuracy import CASES, draw_herd, measure
from tests.inference.real_data import real_data

pytestmark = pytest.mark.slow


def test_outlines_crowded_pens_after_five_minutes():
    figures = measure(real_data("pens-crowded"), CASES["pens-crowded"], seed=0)
    print(figures)
    assert figures["ap50"] >= 0.9, figures


def test_finds_pigs_after_ten_frames_and_one_minute():
    figures = measure(real_data("pen-harbin"), CASES["pen-harbin"], seed=0)
    print(figures)
    assert figures["recall50"] >= 0.9, figures


@pytest.mark.parametrize("name", ["simulated-eyes", "simulated-pens"])
def test_learns_the_sample_herd_in_half_a_minute(name, tmp_path):
    figures = measure(draw_herd(name, tmp_path), CASES[name], seed=0)
    print(figures)
    right = sum(row[label] for label, row in figures["confusion"].items())
    assert figures["precision50"] >= 0.9, figures
    assert right / figures["objects"] >= 0.85, figures

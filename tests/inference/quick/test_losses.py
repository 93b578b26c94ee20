import pytest
import torch

from inference.dataset import read_dataset
from inference.families import Lesson
from inference.quick.backbone import Backbone
from inference.quick.losses import tile_loss
from inference.quick.network import Head
from inference.quick.settings import choose_settings
from inference.quick.training import Pool
from tests.inference.scenes import write_scenes

WIDTH, HEIGHT = 4, 5  # among the finder's outputs


@pytest.mark.parametrize("size", [WIDTH, HEIGHT])
@pytest.mark.parametrize("overshoot", [-6, 6])
def test_a_size_that_overshot_is_pulled_back(tmp_path, size, overshoot):
    """Otherwise a short run can end with a sliver for every pig."""
    torch.manual_seed(0)
    frames = read_dataset(write_scenes(tmp_path / "train", range(2))).frames
    settings = choose_settings(frames)
    pool = Pool(Lesson(frames, ["plain", "marked"], "mask", 0, True, 0), settings, Backbone())
    pool.grow()
    head = Head(2, settings.object_size)
    bias = head.finder.output.bias
    bias.data[size] = overshoot
    tile_loss(head, list(pool.examples), torch.ones(2)).backward()
    assert bias.grad[size] * overshoot / abs(overshoot) > 0.5

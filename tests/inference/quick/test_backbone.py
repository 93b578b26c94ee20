import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from inference.pretrained import find_weights
from inference.quick import backbone


def test_gives_the_same_features_as_the_makers_implementation(monkeypatch):
    from transformers import Dinov2Config, Dinov2Model

    weights = safetensors.torch.load_file(find_weights(backbone.REPOSITORY, "model.safetensors"))
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    theirs = Dinov2Model.from_pretrained(None, config=config, state_dict=weights)
    ours = backbone.Backbone()
    ours.load_pretrained()
    pixels = torch.randn(2, 3, 70, 112, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        states = theirs(pixels, output_hidden_states=True).hidden_states
    expected = torch.cat(
        [functional.layer_norm(states[layer][:, 1:], [384]) for layer in backbone.LAYERS], dim=2
    )
    monkeypatch.setattr(backbone, "has_fast_bfloat16", lambda: False)
    assert (ours(pixels).flatten(2).mT - expected).abs().max() == pytest.approx(0, abs=1e-3)
    monkeypatch.setattr(backbone, "has_fast_bfloat16", lambda: True)
    assert (ours(pixels).flatten(2).mT - expected).abs().mean() == pytest.approx(0, abs=0.04)


class PatchCorners:
    """Stands in for the network, so that each feature tells where it came from."""

    in_windows = backbone.Backbone.in_windows

    def __call__(self, pixels):
        assert max(pixels.shape[2:]) <= backbone.WINDOW * backbone.PATCH
        return pixels[:, :, :: backbone.PATCH, :: backbone.PATCH]


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 100), st.integers(1, 100))
def test_windows_put_every_patch_back_in_its_place(rows, columns):
    numbers = torch.arange(rows * columns).view(1, 1, rows, columns)
    pixels = numbers.repeat_interleave(backbone.PATCH, 2).repeat_interleave(backbone.PATCH, 3)
    assert torch.equal(PatchCorners().in_windows(pixels), numbers)

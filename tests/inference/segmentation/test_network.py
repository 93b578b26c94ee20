import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import Sam2ImageProcessor

from inference import masks
from inference.errors import InputError
from inference.segmentation.decoder import Decoder
from inference.segmentation.embedding import Embedding, as_picture
from inference.segmentation.encoder import REPOSITORY, Encoder, load_sam
from inference.segmentation.export import export_decoder
from inference.segmentation.outline import outline
from inference.segmentation.prompts import check_prompt
from tests.inference.segmentation.discs import (
    BOX,
    CENTRE,
    DISC,
    HEIGHT,
    OTHER_CENTRE,
    OTHER_DISC,
    WIDTH,
    iou,
    picture,
)


@pytest.fixture(scope="module")
def sam():
    return load_sam()


@pytest.fixture(scope="module")
def exported(sam):
    return export_decoder(sam)


@pytest.fixture(scope="module")
def decoder(exported):
    return Decoder(exported)


@pytest.fixture(scope="module")
def exact(exported):
    return Decoder(exported, exact=True)


@pytest.fixture(scope="module")
def embedding():
    return Embedding.from_bytes(Encoder().embed(picture()).to_bytes())


@pytest.fixture
def segment(decoder, embedding):
    def segment(*points, box=None, shape=None):
        mask = None if shape is None else masks.encode(shape)
        return outline(decoder, embedding, check_prompt(points, box, mask, width=WIDTH, height=HEIGHT))[0]

    return segment


def as_feature_maps(embedding):
    """The layout of transformers, finest first."""
    fine = (
        embedding.fine.reshape(64, 64, 2, 2, 2, 2, -1).transpose(6, 0, 2, 4, 1, 3, 5).reshape(1, -1, 256, 256)
    )
    middle = embedding.middle.reshape(64, 64, 2, 2, -1).transpose(4, 0, 2, 1, 3).reshape(1, -1, 128, 128)
    return [torch.tensor(part).float() for part in (fine, middle, embedding.coarse.T.reshape(1, -1, 64, 64))]


def test_the_embedding_is_that_of_transformers(sam, embedding):
    pixels = Sam2ImageProcessor()(picture(), return_tensors="pt")["pixel_values"]
    for ours, theirs in zip(as_feature_maps(embedding), sam.get_image_embeddings(pixels), strict=True):
        assert torch.cosine_similarity(ours.flatten(), theirs.flatten(), dim=0) > 0.99


@pytest.mark.parametrize(("count", "box"), [(1, None), (3, None), (2, BOX), (64, BOX)])
def test_the_exported_decoder_gives_the_masks_of_transformers(sam, exact, embedding, count, box):
    points = np.random.default_rng(count).integers(0, (WIDTH, HEIGHT, 2), (count, 3))
    points[0, 2] = 1
    prompt = check_prompt(points.tolist(), box, None, width=WIDTH, height=HEIGHT)
    logits, scores = exact.decode(embedding, *prompt.as_tokens())
    scale = 1024 / np.array([WIDTH, HEIGHT])
    corners = box and torch.tensor(np.cumsum(np.reshape(box, (2, 2)), axis=0) * scale).float().reshape(
        1, 1, 4
    )
    theirs = sam(
        image_embeddings=as_feature_maps(embedding),
        input_points=torch.tensor(points[:, :2] * scale).float()[None, None],
        input_labels=torch.tensor(points[:, 2])[None, None],
        input_boxes=corners,
    )
    assert np.allclose([as_picture(one) for one in logits[1:]], theirs.pred_masks[0, 0], atol=0.01)
    assert np.allclose(scores[1:], theirs.iou_scores[0, 0], atol=0.001)


def test_clicks_and_a_box_pick_out_what_they_point_at(segment):
    assert iou(segment([*CENTRE, 1]), DISC) > 0.95
    assert iou(segment([*OTHER_CENTRE, 1], [*CENTRE, 0]), OTHER_DISC) > 0.95
    assert iou(segment(box=BOX), DISC) > 0.95


def test_the_fast_decoder_draws_what_the_exact_one_does(segment, exact, embedding):
    wanted, _score = outline(exact, embedding, check_prompt([], BOX, None, width=WIDTH, height=HEIGHT))
    assert iou(segment(box=BOX), masks.decode(wanted)) > 0.99


def test_a_repair_changes_only_what_was_clicked(segment):
    x, y = CENTRE
    shape = DISC | OTHER_DISC
    shape[:, : x - 20] = False
    shape[y : y + 5, x + 40 : x + 45] = False  # a hole drawn on purpose
    added = masks.decode(segment([x - 45, y, 1], shape=shape))
    assert added[:, : x - 20].sum() > 0.95 * DISC[:, : x - 20].sum()
    assert np.array_equal(added[:, x:], shape[:, x:])
    assert np.array_equal(masks.decode(segment([*OTHER_CENTRE, 0], shape=shape)), shape & DISC)


def test_a_first_click_inside_a_shape_outlines_it_afresh(segment):
    assert iou(segment([*CENTRE, 1], shape=np.roll(DISC, 30, axis=1)), DISC) > 0.95


def test_other_weights_are_refused_and_never_filled_in_at_random(monkeypatch, tmp_path):
    monkeypatch.setenv("SOWSIGHT_WEIGHTS", str(tmp_path))
    (path := tmp_path / REPOSITORY / "model.safetensors").parent.mkdir(parents=True)
    for content in (b"a web page", safetensors.torch.save({"weight": torch.ones(1)})):
        path.write_bytes(content)
        with pytest.raises(InputError, match="is damaged, or is not the weights"):
            load_sam()


def test_openvino_is_loaded_without_its_telemetry():
    code = (
        "from inference.segmentation.runtime import openvino;"
        "print(type(openvino.tools.ovc.telemetry).__module__)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip().endswith("telemetry_stub")

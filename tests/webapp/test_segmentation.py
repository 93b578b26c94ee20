import pytest

from inference import masks
from labeling.footage.pixels import store_pixels
from tests.farm import work
from tests.inference.segmentation.discs import BOX, CENTRE, DISC, HEIGHT, WIDTH, iou, png


@pytest.fixture
def segment(vet, client_of):
    client, frame = client_of(vet), store_pixels(vet.farm, png(), "discs.png")
    frame.task = "tags"
    frame.save()
    address = f"/api/farms/{vet.farm_id}/frames/{frame.pk}/segment/"
    return lambda **body: client.post(address, body, "application/json") if body else client.get(address)


def test_a_click_is_answered_once_a_worker_has_prepared_the_frame(segment):
    waiting = segment(points=[[*CENTRE, 1]])
    assert (waiting.status_code, waiting.json()["state"]) == (202, "preparing")
    assert segment().json()["state"] == "preparing"
    work()
    assert segment().json() == {"state": "ready", "detail": ""}
    half = DISC.copy()
    half[:, CENTRE[0] :] = False
    for prompt in [
        {"points": [[*CENTRE, 1]], "box": None, "mask": None},
        {"points": [], "box": BOX},
        {"points": [[CENTRE[0] + 30, CENTRE[1], 1]], "mask": masks.encode(half)},
    ]:
        answer = segment(**prompt).json()
        assert answer["mask"]["size"] == [HEIGHT, WIDTH]
        assert iou(answer["mask"], DISC) > 0.95
        assert 0 < answer["score"] <= 1

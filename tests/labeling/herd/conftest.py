import pytest

from labeling.herd.places import save_camera, save_pen


@pytest.fixture
def pen(vet):
    return save_pen(vet, name="Breeding")


@pytest.fixture
def camera(vet):
    return save_camera(vet, name="Row 1")

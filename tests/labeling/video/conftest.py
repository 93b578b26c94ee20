import pytest

from labeling.herd.places import save_camera, save_pen


@pytest.fixture
def camera(admin):
    return save_camera(admin, name="Feeder", pen=save_pen(admin, name="P1"))

import shutil

import pytest

from labeling.accounts.models import Farm
from tests.farm import add_member


@pytest.fixture
def farm(transactional_db, settings):
    """Transactions are real here, so commits send their events and wake their jobs."""
    yield Farm.objects.create(name="Test farm", time_zone="Europe/Berlin")
    shutil.rmtree(settings.MEDIA_ROOT / "farms", ignore_errors=True)


@pytest.fixture
def admin(farm):
    return add_member(farm, "admin")


@pytest.fixture
def vet(farm):
    return add_member(farm, "veterinarian")


@pytest.fixture
def reviewer(farm):
    return add_member(farm, "reviewer")


@pytest.fixture
def stranger(farm):
    """The admin of another farm."""
    return add_member(Farm.objects.create(name="Other farm"), "admin")

"""What the first stored format holds opens whole."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from labeling.annotations.models import LabelledObject
from labeling.footage.models import Frame
from labeling.herd.wearers import Wearers
from tests.farm import work

FIRST = ("labeling", "0001_initial")
TAKEN_AT = datetime(2026, 3, 10, 8, tzinfo=UTC)


def store_a_farm(apps):
    farm = apps.get_model("labeling", "Farm").objects.create(name="Old")

    def add(model, **fields):
        return apps.get_model("labeling", model).objects.create(farm=farm, **fields)

    pig = add("Pig", name="A1")
    add("Identifier", pig=pig, kind="visual", value="A1")
    add("Identifier", pig=pig, kind="rfid", value="276000123456789")
    add("Placement", pig=pig, pen=add("Pen", name="Stalls"), stall="4")
    for analyte, value in {"P4": 0.4, "LH": 8}.items():
        reported = {"reported_text": str(value), "reported_unit": "ng/mL", "value": value, "unit": "ng/mL"}
        add("LabResult", pig=pig, analyte=analyte, drawn_at=TAKEN_AT, time_known=True, **reported)
    frame = add("Frame", task="eyes", width=64, height=48, pig=pig, taken_at=TAKEN_AT, time_origin="user")
    shape = {"id": str(uuid4()), "label": "not-estrus", "box": [1, 1, 9, 9], "side": "left", "origin": "own"}
    shape |= dict.fromkeys(["mask", "pig", "tag_point", "prelabel", "model"])
    frame.head = frame.label = add("Revision", frame=frame, finished=True, shapes=[shape])
    frame.state = "labelled"
    frame.save()


def everything_in(apps):
    models = apps.get_app_config("labeling").get_models()
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


@pytest.mark.django_db(transaction=True)
def test_a_farm_in_the_first_format_keeps_every_value_and_is_staged():
    old = MigrationExecutor(connection).migrate([FIRST]).apps
    try:
        store_a_farm(old)
        before = everything_in(old)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    assert everything_in(old) | {"Job": []} == before

    work()
    frame = Frame.objects.get()
    assert frame.stages.get().stage == "mid-estrus"
    assert LabelledObject.objects.get().disputed
    assert {Wearers(frame.farm).pig_id(tag, None) for tag in ("a1", "276 000123456789")} == {frame.pig_id}

from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from labeling.accounts.invitations import invite
from labeling.exchange.services import start_export
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera, save_pen
from labeling.hormones.services import Reading, record_draw
from tests.farm import add_frame, add_member, add_model, add_prelabel, eye, label, upload_files, work
from tests.pictures import new_jpeg
from tests.webapp import stock as more_stock


@pytest.fixture
def client_of():
    def client_of(member, **options):
        client = Client(**options)
        client.force_login(member.user)
        return client

    return client_of


@pytest.fixture
def stock():
    """Adds one row of every kind to an admin's farm, and returns them by the names that URLs use."""

    def stock(admin, name="A1"):
        pen = save_pen(admin, name=name)
        camera, pig = save_camera(admin, name=name, pen=pen), save_pig(admin, name=name, breed=name, pen=pen)
        readings = [Reading("E2", "30", "pmol/L")]
        [result] = record_draw(admin, pig, drawn=timezone.now(), readings=readings, assay=name)
        colleague, model = add_member(admin.farm, "labeller"), add_model(admin.farm)
        frame = add_frame(admin.farm, name=name, pig=pig, camera=camera, taken_at=timezone.now())
        crop = add_prelabel(frame, model, eye())
        label(colleague, frame, eye())
        export = start_export(admin, task="eyes")
        work()
        rows = SimpleNamespace(
            pen=pen,
            camera=camera,
            pig=pig,
            result=result,
            frame=frame,
            crop=crop,
            model=model,
            export=export,
            job=export.job,
            member=colleague,
            invitation=invite(admin, name=name, roles=["viewer"])[0],
            upload=upload_files(admin, "eyes", {f"{name}.jpg": new_jpeg(), f"{name}.txt": b""}),
        )
        for topic in iter_modules(more_stock.__path__):
            vars(rows).update(
                import_module(f"{more_stock.__name__}.{topic.name}").add_rows(admin, rows, name)
            )
        return rows

    return stock


@pytest.fixture
def api_of(client_of):
    """Calls the API under a member's farm, as that member."""

    def api_of(member):
        client = client_of(member)

        def call(method, path, body=None):
            send, address = getattr(client, method), f"/api/farms/{member.farm_id}/{path}"
            return send(address) if body is None else send(address, body, "application/json")

        return call

    return api_of


@pytest.fixture
def api(admin, api_of):
    return api_of(admin)

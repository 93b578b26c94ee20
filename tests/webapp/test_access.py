import json
import uuid

import pytest
from django.apps import apps
from django.test import Client

from labeling.accounts.farms import remove_member
from labeling.accounts.tokens import create_token
from labeling.annotations.models import Presence
from labeling.hormones.models import ResultsSeen
from tests.farm import add_member, eye, work
from tests.webapp.routes import farm_addresses

METHODS = ("GET", "POST", "PATCH", "DELETE")


def everything_stored():
    return [
        list(model.objects.order_by("pk").values())
        for model in apps.get_app_config("labeling").get_models()
        if model not in (Presence, ResultsSeen)
    ]


def answers(client, addresses):
    return {
        (method, address): client.generic(method, address, "{}", "application/json").status_code
        for address in addresses
        for method in METHODS
    }


def unexpected(found, *codes):
    return {call: code for call, code in found.items() if code not in {*codes, 405}}


def test_nothing_of_a_farm_opens_without_logging_in(admin, stock):
    addresses = [address for address, _has_id in farm_addresses(admin.farm, stock(admin))]
    assert len(addresses) > 60
    assert not unexpected(answers(Client(), addresses), 302, 401)


def test_another_farm_and_its_rows_do_not_exist(admin, stranger, stock, client_of):
    rows, client = stock(admin), client_of(stranger)
    before = everything_stored()
    their_farm = [address for address, _has_id in farm_addresses(admin.farm, rows)]
    their_rows = [address for address, has_id in farm_addresses(stranger.farm, rows) if has_id]
    found = answers(client, their_farm + their_rows)
    # Withdrawing an invitation that is gone is not an error.
    del found["POST", f"/farms/{stranger.farm_id}/invitations/{rows.invitation.pk}/withdraw/"]
    assert not unexpected(found, 404)
    assert everything_stored() == before


def test_another_farms_ids_are_refused_in_a_body(admin, stranger, stock, client_of):
    theirs, own, client = stock(admin), stock(stranger), client_of(stranger)
    readings = [{"analyte": "LH", "value": "1", "unit": "ng/mL"}]
    save = {"id": str(uuid.uuid4()), "based_on": str(own.frame.head.uuid)}
    before = everything_stored()
    for method, path, body in [
        ("POST", "pigs/", {"name": "B", "pen": theirs.pen.pk}),
        ("POST", "cameras/", {"name": "B", "pen": theirs.pen.pk}),
        ("POST", "results/", {"pig": theirs.pig.pk, "drawn_at": "2026-01-01", "readings": readings}),
        ("POST", "uploads/", {"task": "eyes", "pig": theirs.pig.pk}),
        ("POST", "uploads/", {"task": "eyes", "camera": theirs.camera.pk}),
        ("PATCH", f"frames/{own.frame.pk}/", {"pig": theirs.pig.pk}),
        ("POST", f"frames/{own.frame.pk}/labels/", save | {"shapes": [eye(pig=theirs.pig.pk)]}),
    ]:
        address = f"/api/farms/{stranger.farm_id}/{path}"
        assert client.generic(method, address, json.dumps(body), "application/json").status_code == 400, path
    assert everything_stored() == before


def test_a_viewer_changes_nothing(admin, stock, client_of):
    rows, client = stock(admin), client_of(add_member(admin.farm, "viewer"))
    before = everything_stored()
    found = answers(client, [address for address, _has_id in farm_addresses(admin.farm, rows)])
    assert not unexpected(found, 200, 400, 403)
    assert client.post(f"/farms/{admin.farm_id}/pigs/", {"name": "B", "sex": "female"}).status_code == 403
    assert everything_stored() == before


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("admin", {"invitations", "pigs", "results", "uploads", "labels", "reviews", "models", "exports"}),
        ("veterinarian", {"pigs", "results", "uploads", "labels", "models", "exports"}),
        ("labeller", {"uploads", "labels"}),
        ("reviewer", {"reviews", "exports"}),
        ("viewer", set()),
    ],
)
def test_what_each_role_may_create(admin, stock, client_of, role, allowed):
    rows, client = stock(admin), client_of(add_member(admin.farm, role))
    frame, head = f"frames/{rows.frame.pk}", str(rows.frame.head.uuid)
    readings = [{"analyte": "LH", "value": "1", "unit": "ng/mL"}]
    bodies = {
        "invitations": {"name": "B", "roles": ["viewer"]},
        "pigs": {"name": "B"},
        "results": {"pig": rows.pig.pk, "drawn_at": "2026-01-01", "readings": readings},
        "uploads": {"task": "eyes"},
        f"{frame}/reviews": {"revision": head, "verdict": "accepted"},
        f"{frame}/labels": {"id": str(uuid.uuid4()), "based_on": head, "shapes": [eye()]},
        "models": {"task": "eyes"},
        "exports": {"task": "eyes"},
    }
    for path, body in bodies.items():
        code = client.post(f"/api/farms/{admin.farm_id}/{path}/", body, "application/json").status_code
        assert code in ({201, 202} if path.split("/")[-1] in allowed else {403}), path


def test_a_token_works_until_its_member_is_removed(admin, vet):
    client = Client(headers={"Authorization": f"Bearer {create_token(vet.user, name='Script')[1]}"})
    assert client.get(f"/api/farms/{vet.farm_id}/pigs/").status_code == 200
    remove_member(admin, vet)
    assert client.get(f"/api/farms/{vet.farm_id}/pigs/").status_code == 404
    assert Client(headers={"Authorization": "Bearer wrong"}).get("/api/farms/").status_code == 401


def test_a_cookie_alone_cannot_write(admin, client_of):
    client = client_of(admin, enforce_csrf_checks=True)
    for prefix in ("", "/api"):
        assert (
            client.post(f"{prefix}/farms/{admin.farm_id}/sample/", {}, "application/json").status_code == 403
        )
    work()
    assert admin.user.memberships.count() == 1

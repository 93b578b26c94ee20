import pytest
from django.core.files.base import ContentFile

from labeling.herd.pigs import save_pig
from labeling.hormones.services import standing_results
from labeling.tables.kinds import Content
from labeling.tables.models import TableImport
from tests.farm import add_member, work
from tests.tables import preview_table

UNCLEAR = b"Sow;Date;Gestagen\nA1;03/04/2026;5,5\n"


def test_a_file_goes_through_the_api_from_upload_to_undo(admin, api, client_of):
    save_pig(admin, name="A1")
    body = {"file": ContentFile(UNCLEAR, "week 14.csv"), "lab": "North"}
    sent = client_of(admin).post(f"/api/farms/{admin.farm_id}/table-imports/", body).json()
    path = f"table-imports/{sent['id']}/"

    def after(action, body):
        assert api("post", path + action, body).status_code == 200
        work()
        return api("get", path).json()

    assert api("post", f"{path}confirm/", {}).status_code == 409
    work()
    assert api("get", path).json()["fault"].startswith("No column is marked as E2")
    asked = after("map/", {"columns": {"Gestagen": "P4"}})
    assert {question["key"] for question in asked["questions"] if question["answer"] is None} == {
        "order:date",
        "unit:P4",
    }
    for wrong in ({"columns": {"P5": "P4"}}, {"columns": {"Sow": "boar"}}, {"answers": {"unit:P4": "kg"}}):
        assert api("post", f"{path}map/", wrong).status_code == 400
    preview = after("map/", {"answers": {"order:date": "day-first", "unit:P4": "ng/mL"}})
    assert preview["lines"]["add"] == [
        {"sheet": "", "row": 2, "column": "C", "text": "A1 · 2026-04-03 · P4 5,5 ng/mL"}
    ]
    assert after("confirm/", {"revision": preview["revision"]})["state"] == "imported"
    assert standing_results(admin.farm).get().value == 5.5
    assert b"New,,2,C" in api("get", f"{path}report/").getvalue()
    assert api("get", f"{path}file/").getvalue() == UNCLEAR
    assert after("undo/", {})["state"] == "undone"
    assert not standing_results(admin.farm).exists()


def test_import_after_a_change_that_was_not_previewed_shows_the_preview_instead(vet, client_of):
    save_pig(vet, name="A1")
    table_import = preview_table(vet, "results", "Sow,Date,P4 (ng/mL)\nA1,2026-03-10,5\n")
    sent = {"revision": 0, "column-0": "pig", "column-1": "date", "column-2": "LH", "import": ""}
    address, client = f"/farms/{vet.farm_id}/table-imports/{table_import.pk}/", client_of(vet)
    client.post(address, sent)
    work()
    assert "LH 5 ng/mL" in client.get(address).text
    assert "Someone changed how this file is read" in client.post(address, sent, follow=True).text
    client.post(address, sent | {"revision": 1})
    work()
    assert standing_results(vet.farm).get().analyte == "LH"


@pytest.mark.parametrize("content", Content.values)
def test_each_example_file_is_read_without_a_question(vet, client_of, content):
    example = client_of(vet).get(f"/farms/{vet.farm_id}/table-imports/example/?content={content}").content
    assert preview_table(vet, content, example).is_ready


def test_someone_who_may_not_enter_results_sees_no_cells_and_sends_no_file(vet, client_of):
    table_import, client = preview_table(vet, "results", UNCLEAR), client_of(add_member(vet.farm, "labeller"))
    for prefix in ("", "/api"):
        address = f"{prefix}/farms/{vet.farm_id}/table-imports/"
        assert client.get(f"{address}{table_import.pk}/").status_code == 403
        assert client.post(address, {"file": ContentFile(UNCLEAR, "a.csv")}).status_code == 403
    assert TableImport.objects.count() == 1

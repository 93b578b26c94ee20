import csv
import io
from datetime import UTC, datetime

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from labeling.annotations.index import index_frames
from labeling.errors import ConflictError, RefusedError
from labeling.herd.models import Pig
from labeling.herd.pigs import save_pig
from labeling.hormones.models import LabResult, ResultsSeen
from labeling.hormones.services import standing_results
from labeling.jobs.models import Job
from labeling.jobs.runner import run_job
from labeling.jobs.services import cancel_job, retry_job
from labeling.staging.models import FrameStage
from labeling.tables import services
from labeling.tables.lab.importer import ResultImporter
from labeling.tables.models import TableImport
from tests.farm import add_frame, add_member, work
from tests.racing import race
from tests.tables import import_table, left_out, preview_table, undo_table

HEADER = "Sow,Date,E2 (pg/mL),P4 (ng/mL),LH (ng/mL)\n"
ROUND = HEADER + "A1,2026-03-10 08:00,31.5,<0.2,7\nA2,2026-03-10 08:10,4,22,\n"


@pytest.fixture(autouse=True)
def pigs(vet):
    return [save_pig(vet, name=name) for name in ("A1", "A2", "A3")]


def on_record(farm):
    return sorted(standing_results(farm).values_list("pig__name", "analyte", "reported_text"))


def counts(table_import):
    return {verdict: count for verdict, count in table_import.counts.items() if count}


def open_questions(table_import):
    return [question["key"] for question in table_import.questions if question["answer"] is None]


def test_a_preview_writes_nothing_and_the_import_does_what_it_showed(vet, pigs):
    frame = add_frame(vet.farm, pig=pigs[0], taken_at=datetime(2026, 3, 10, 7, tzinfo=UTC))
    with transaction.atomic():
        index_frames([frame])
    preview = preview_table(vet, "results", ROUND, source="North lab")
    assert counts(preview) == {"add": 5}
    assert not LabResult.objects.exists()
    services.confirm_import(vet, preview)
    work()
    done = TableImport.objects.get()
    assert (done.state, done.lines) == ("imported", preview.lines)
    p4 = LabResult.objects.get(pig=pigs[0], analyte="P4")
    assert (p4.comparator, p4.value, p4.lab, p4.drawn_at) == ("<", 0.2, "North lab", frame.taken_at)
    assert FrameStage.objects.get(frame=frame).stage == "mid-estrus"


def test_importing_twice_adds_nothing_even_in_another_layout(vet):
    import_table(vet, "results", ROUND, source="North", assay="RIA")
    assert counts(import_table(vet, "results", ROUND)) == {"same": 5}
    by_hormone = "耳号;采样时间;项目;结果;单位\nA1;10.03.2026 08:00;雌二醇;31,5;pg/ml\n"
    assert counts(import_table(vet, "results", by_hormone, source="North")) == {"same": 1}
    assert LabResult.objects.count() == 5


def test_a_corrected_report_changes_the_value_and_its_undo_brings_the_old_one_back(vet):
    first = import_table(vet, "results", ROUND)
    before = on_record(vet.farm)
    corrected = import_table(vet, "results", ROUND.replace(",22,", ",2.2,"))
    assert counts(corrected) == {"change": 1, "same": 4}
    assert corrected.lines["change"][0]["text"] == "A2 · 2026-03-10 08:10 · P4 2.2 ng/mL · was 22 ng/mL"
    assert undo_table(vet, corrected).state == "undone"
    assert on_record(vet.farm) == before
    undo_table(vet, first)
    assert on_record(vet.farm) == []
    import_table(vet, "results", ROUND)
    assert on_record(vet.farm) == before


def test_what_is_left_out_is_reported_by_row_and_column(vet):
    rows = "A1,,1,1,1\n\n9.82E+14,2026-03-10,1,1,1\n=Z9,2026-03-10,1,1,1\n"
    rows += "A2,2026-03-29 02:30,1,1,1\nA3,2026-03-10,x,1,\n"
    done = import_table(vet, "results", "Round 7\n" + HEADER + rows)
    assert [place[:2] for place in left_out(done)] == [(3, "B"), (5, "A"), (6, "A"), (7, "B"), (8, "C")]
    assert left_out(done)[0][2] == "It has no draw time."
    assert on_record(vet.farm) == [("A3", "P4", "1")]
    with default_storage.open(done.report) as file:
        report = list(csv.reader(io.StringIO(file.read().decode("utf-8-sig"))))
    assert [line[0] for line in report[1:]] == ["Left out"] * 5 + ["New"]


def test_a_tag_in_the_report_cannot_run_as_a_formula(vet):
    preview = preview_table(vet, "results", HEADER + "=1+1,2026-03-10,1,,\n", strangers="add")
    with default_storage.open(preview.report) as file:
        assert b",'=1+1" in file.read()


def test_nothing_is_imported_while_a_question_is_open(vet):
    preview = preview_table(vet, "results", "Sow,Date,P4\nA1,03/04/2026,5\n")
    assert "order:date" in open_questions(preview)
    assert "unit:P4" in open_questions(preview)
    with pytest.raises(RefusedError, match="Answer this first"):
        services.confirm_import(vet, preview)


def test_a_value_that_suggests_the_wrong_unit_is_queried(vet):
    text = HEADER + "A1,2026-03-10,,400,\nA2,2026-03-10,,4,\n"
    assert open_questions(preview_table(vet, "results", text)) == ["unusual"]
    assert counts(import_table(vet, "results", text, unusual="leave-out")) == {"add": 1, "left_out": 1}
    assert counts(import_table(vet, "results", text, unusual="import")) == {"add": 1, "same": 1}


def test_the_mapping_is_remembered_for_its_own_lab_only(vet):
    text = "Who,On,Gestagen\nA1,{},5\n"
    columns = {"Who": "pig", "On": "date", "Gestagen": "P4"}
    import_table(
        vet, "results", text.format("25/03/2026"), source="North", columns=columns, **{"unit:P4": "nmol/L"}
    )
    again = import_table(vet, "results", text.format("03/04/2026"), source="north")
    assert again.lines["add"][0]["text"] == "A1 · 2026-04-03 · P4 5 nmol/L"
    other = preview_table(vet, "results", text.format("03/05/2026"), source="South")
    assert open_questions(other) == ["order:date", "unit:P4"]
    clear = preview_table(vet, "results", text.format("04/26/2026"), source="North")
    assert "2026-04-26" in clear.lines["add"][0]["text"]


def test_unknown_pigs_can_be_added_as_provisional_and_go_with_the_undo(vet):
    text = HEADER + "B1,2026-03-10,5,1,\nb1,2026-03-11,6,1,\nB2,2026-03-10,5,,\nB3,2026-03-10,oops,,\n"
    assert counts(preview_table(vet, "results", text)) == {"left_out": 4}
    preview = preview_table(vet, "results", text, strangers="add")
    done = import_table(vet, "results", text, strangers="add")
    assert counts(done) == counts(preview) == {"add": 5, "left_out": 1}
    assert [pig.name for pig in Pig.objects.filter(provisional=True)] == ["B1", "B2"]
    add_frame(vet.farm, pig=Pig.objects.get(name="B2"))
    assert "1 pig that the file added stays" in undo_table(vet, done).kept[0]
    assert [pig.name for pig in Pig.objects.filter(provisional=True)] == ["B2"]
    assert on_record(vet.farm) == []


def test_duplicate_wells_keep_both_values(vet):
    import_table(vet, "results", "Sow,Date,P4 a (ng/mL),P4 b (ng/mL),P4 mean,P4 CV%\nA1,2026-03-10,5,5,5,0\n")
    rows = "A2,2026-03-10,P4,B7,4,ng/mL\nA2,2026-03-10,P4,B8,4.4,ng/mL\n"
    import_table(vet, "results", "Sow,Date,Analyte,Well,Result,Unit\n" + rows)
    wells = LabResult.objects.order_by("pig__name", "well").values_list("pig__name", "well", "value")
    assert list(wells) == [("A1", 1, 5), ("A1", 2, 5), ("A2", 1, 4), ("A2", 2, 4.4)]


@pytest.fixture
def stopped_half_way(vet, monkeypatch):
    """An import of three batches whose worker died in the second."""
    apply, calls = ResultImporter.apply, []

    def dying(self, reader, batch):
        calls.append(apply(self, reader, batch))
        if len(calls) == 2:
            raise OSError
        return calls[-1]

    monkeypatch.setattr(ResultImporter, "batch_size", 1)
    monkeypatch.setattr(ResultImporter, "apply", dying)
    preview = preview_table(vet, "results", ROUND + "A3,2026-03-10,1,1,1\n")
    table_import = services.confirm_import(vet, preview)
    work()
    assert len(on_record(vet.farm)) == 3
    return table_import


def test_an_import_that_stopped_goes_on_where_it_was(vet, stopped_half_way):
    retry_job(vet, stopped_half_way.job)
    work()
    stopped_half_way.refresh_from_db()
    assert counts(stopped_half_way) == {"add": 8}
    assert LabResult.objects.count() == 8


def test_an_import_that_stopped_can_be_undone_for_good(vet, stopped_half_way):
    old_job = stopped_half_way.job
    undo_table(vet, stopped_half_way)
    retry_job(vet, old_job)
    work()
    assert on_record(vet.farm) == []
    assert TableImport.objects.get().state == "undone"


def test_a_cancelled_import_writes_nothing_more(vet):
    table_import = services.confirm_import(vet, preview_table(vet, "results", ROUND))
    cancel_job(vet, table_import.job)
    run_job(table_import.job_id)
    assert TableImport.objects.get().is_stalled
    assert not LabResult.objects.exists()


def test_only_the_preview_that_was_seen_can_be_confirmed(vet, admin):
    seen = preview_table(vet, "results", ROUND)
    services.choose_mapping(admin, seen, columns={"E2 (pg/mL)": ""})
    work()
    with pytest.raises(ConflictError, match="Check the new preview"):
        services.confirm_import(vet, seen, revision=seen.revision)


def test_two_people_who_confirm_at_once_import_once(vet, admin):
    preview = preview_table(vet, "results", ROUND)
    race(*(lambda member=member: services.confirm_import(member, preview) for member in (vet, admin)))
    assert Job.objects.filter(kind="import-table").count() == 1


def test_a_file_that_cannot_be_read_says_why_and_can_be_discarded(vet):
    preview = preview_table(vet, "results", b"%PDF-1.7\n")
    assert preview.fault.startswith("This is not a CSV")
    key = preview.key
    services.discard_import(vet, preview)
    assert not default_storage.exists(key)
    with pytest.raises(ConflictError):
        services.discard_import(vet, import_table(vet, "results", ROUND))


def test_opening_an_import_counts_as_seeing_its_results(vet, admin):
    done = import_table(vet, "results", ROUND)
    services.open_import(admin, done)
    assert ResultsSeen.objects.filter(user=admin.user).count() == 2
    with pytest.raises(PermissionDenied):
        services.open_import(add_member(vet.farm, "labeller"), done)


def test_more_rows_take_no_more_queries(vet):
    def queries(days):
        text = HEADER + "".join(f"A1,2025-0{days}-{day + 1:02},5,1,1\n" for day in range(days))
        with CaptureQueriesContext(connection) as made:
            import_table(vet, "results", text)
        return len(made)

    queries(1)
    assert queries(2) == queries(9)

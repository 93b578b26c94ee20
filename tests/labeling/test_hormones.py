from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from labeling.errors import ConflictError, RefusedError
from labeling.herd.models import HerdEvent
from labeling.herd.pigs import save_pig
from labeling.hormones import planning
from labeling.hormones.draws import history_of
from labeling.hormones.entries import Entry
from labeling.hormones.models import LabResult
from labeling.hormones.planning import apply_plan, plan_entries
from labeling.hormones.services import Reading, correct_result, record_draw, standing_results, withdraw_result
from labeling.hormones.undoing import undo_results
from labeling.staging.models import FrameStage
from labeling.tables.models import TableImport
from tests.farm import add_frame, eye, label
from tests.racing import race

DRAWN = datetime(2026, 3, 10, 7, tzinfo=UTC)


@pytest.fixture
def sow(vet):
    return save_pig(vet, name="A1")


def p4(sow, text, drawn=DRAWN, **details):
    return Entry(sow.pk, "P4", drawn, text, details.pop("unit", "ng/mL"), **details)


def send(member, *entries, table_import=None):
    plan = apply_plan(member, plan_entries(member, entries), reason="Re-run", table_import=table_import)
    return [step.outcome for step in plan.steps]


def imported(member, *entries):
    table_import = TableImport.objects.create(farm=member.farm, created_by=member.user)
    send(member, *entries, table_import=table_import)
    return table_import


def standing(farm):
    return list(standing_results(farm).order_by("drawn_at", "well").values_list("reported_text", flat=True))


def test_a_draw_is_saved_whole_or_not_at_all_and_only_once(vet, sow):
    good, bad = Reading("E2", "110", "pmol/L"), Reading("P4", "much", "ng/mL")
    with pytest.raises(RefusedError):
        record_draw(vet, sow, drawn=DRAWN, readings=[good, bad])
    assert not LabResult.objects.exists()
    for _ in range(2):
        record_draw(vet, sow, drawn=DRAWN, readings=[good])
    assert (LabResult.objects.get().reported, LabResult.objects.get().unit) == ("110 pmol/L", "pg/mL")


def test_a_date_alone_stands_for_the_farms_whole_day(vet, sow):
    [result] = record_draw(vet, sow, drawn=date(2026, 7, 1), readings=[Reading("LH", "1", "ng/mL")])
    assert (result.drawn_at, result.time_known) == (datetime(2026, 7, 1, 10, tzinfo=UTC), False)


@pytest.mark.parametrize("drawn", [date(2999, 1, 1), DRAWN.replace(year=2999), date(26, 3, 10)])
def test_a_draw_at_an_impossible_time_is_refused(vet, sow, drawn):
    with pytest.raises(RefusedError, match=r"future|too long ago"):
        record_draw(vet, sow, drawn=drawn, readings=[Reading("LH", "1", "ng/mL")])


def test_a_second_value_for_one_draw_needs_a_reason(vet, sow):
    send(vet, p4(sow, "1"))
    with pytest.raises(RefusedError, match="already on record as 1 ng/mL"):
        record_draw(vet, sow, drawn=DRAWN, readings=[Reading("P4", "30", "ng/mL")])


@pytest.mark.parametrize(
    ("before", "sent", "outcomes", "after"),
    [
        ([], ["1", "1.2"], ["added", "added"], ["1", "1.2"]),
        ([], ["1", "1.0"], ["added", "unchanged"], ["1"]),
        ([], [("1", 1), ("1", 2)], ["added", "added"], ["1", "1"]),
        ([], [("1", 1), ("2", 1)], ["refused", "refused"], []),
        ([], ["", "QNS", "?"], ["blank", "added", "refused"], ["QNS"]),
        (["1", "1.2"], ["1.2", "1"], ["unchanged", "unchanged"], ["1", "1.2"]),
        (["1"], ["1.2", "1"], ["added", "unchanged"], ["1", "1.2"]),
        (["1"], [("1.2", 2)], ["added"], ["1", "1.2"]),
        (["1"], ["30"], ["changed"], ["30"]),
        (["1", "1.2"], ["1", "1.3"], ["unchanged", "changed"], ["1", "1.3"]),
        (["1", "1.2"], ["1.1"], ["refused"], ["1", "1.2"]),
        (["1", "1.2"], [("1.1", 2)], ["changed"], ["1", "1.1"]),
        (["3.1447"], ["10 nmol/L"], ["unchanged"], ["3.1447"]),
        (["1"], ["101"], ["queried"], ["1"]),
    ],
)
def test_wells_corrections_and_repeats_are_told_apart(vet, sow, before, sent, outcomes, after):
    send(vet, *(p4(sow, text) for text in before))
    entries = [p4(sow, one) if isinstance(one, str) else p4(sow, one[0], well=one[1]) for one in sent]
    assert (send(vet, *entries), standing(vet.farm)) == (outcomes, after)
    assert not {"added", "changed"} & set(send(vet, *entries))


def test_a_sample_with_and_without_its_time_is_one_sample(vet, sow):
    day = DRAWN.date()
    assert [send(vet, p4(sow, "4", drawn))[0] for drawn in (day, DRAWN, day)] == [
        "added",
        "changed",
        "unchanged",
    ]
    assert standing_results(vet.farm).get().drawn == DRAWN
    assert send(vet, p4(sow, "4", DRAWN + timedelta(hours=8))) == ["added"]


def test_an_assay_keeps_its_spelling_and_another_is_no_correction(vet, sow):
    outcomes = [send(vet, p4(sow, "4", assay=assay))[0] for assay in ("Kit 7", " kit  7", "RIA")]
    assert outcomes == ["added", "unchanged", "added"]


def test_lh_by_mass_and_by_activity_are_never_wells_of_one_sample(vet, sow):
    assert (
        send(vet, *(Entry(sow.pk, "LH", DRAWN, "2", unit) for unit in ("ng/mL", "IU/L"))) == ["refused"] * 2
    )


def test_an_old_report_does_not_bring_back_what_was_put_right(vet, sow):
    later = DRAWN + timedelta(days=1)
    report = p4(sow, "1"), p4(sow, "2", later)
    send(vet, *report)
    send(vet, p4(sow, "30"))
    withdraw_result(vet, LabResult.objects.get(drawn_at=later))
    assert (send(vet, *report), standing(vet.farm)) == (["refused", "refused"], ["30"])


def test_high_e2_is_queried_unless_she_is_pregnant_or_it_is_confirmed(vet, sow):
    pregnant = save_pig(vet, name="B2")
    check = {"kind": "pregnancy-check", "finding": "pregnant", "at": DRAWN - timedelta(days=9)}
    HerdEvent.objects.create(farm=vet.farm, pig=pregnant, time_known=True, **check)
    entries = [Entry(pig.pk, "E2", DRAWN, "450", "pg/mL") for pig in (sow, pregnant)]
    assert send(vet, *entries) == ["queried", "added"]
    assert send(vet, Entry(sow.pk, "E2", DRAWN, "450", "pg/mL", confirmed=True)) == ["added"]
    assert send(vet, *entries) == ["unchanged", "unchanged"]


def test_only_the_farms_own_vets_enter_its_results(vet, sow, stranger, reviewer):
    assert send(stranger, p4(sow, "1")) == ["refused"]
    with pytest.raises(PermissionDenied):
        apply_plan(reviewer, plan_entries(vet, [p4(sow, "1")]))
    assert not LabResult.objects.exists()


def test_a_plan_does_not_replace_what_came_in_after_it_was_made(vet, admin, sow):
    plan = plan_entries(vet, [p4(sow, "1")])
    send(admin, p4(sow, "2"))
    [step] = apply_plan(vet, plan).steps
    assert (step.outcome, standing(vet.farm)) == ("refused", ["2"])


def test_the_same_plan_applied_twice_at_once_is_written_once(vet, sow):
    plans = [plan_entries(vet, [p4(sow, "1")]) for _ in range(2)]
    done = race(*(lambda plan=plan: apply_plan(vet, plan) for plan in plans))
    assert sorted(plan.steps[0].outcome for plan in done) == ["added", "unchanged"]
    assert standing(vet.farm) == ["1"]


def test_work_cut_short_is_finished_by_doing_it_again(vet, monkeypatch):
    monkeypatch.setattr(planning, "BATCH", 2)
    sows = [save_pig(vet, name=name) for name in "ABC"]
    entries = [p4(sow, text) for text in ("1", "2") for sow in sows]

    @contextmanager
    def dies_in_the_second_batch():
        with transaction.atomic():
            yield
            if LabResult.objects.count() > 2:
                raise SystemExit

    with pytest.raises(SystemExit):
        apply_plan(vet, plan_entries(vet, entries), writing=dies_in_the_second_batch)
    assert send(vet, *entries) == ["unchanged", "added", "added"] * 2


def test_queries_do_not_grow_with_the_entries(vet):
    counts = []
    for size in (1, 12):
        entries = [p4(save_pig(vet, name=f"{size}-{number}"), "1") for number in range(size)]
        with CaptureQueriesContext(connection) as queries:
            send(vet, *entries)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 16


def test_undoing_withdraws_what_was_added_and_reinstates_what_was_replaced(vet, sow):
    send(vet, p4(sow, "1"))
    report = p4(sow, "2"), p4(sow, "3", DRAWN + timedelta(days=1))
    table_import = imported(vet, *report)
    assert ([undo_results(vet, table_import) for _ in range(2)], standing(vet.farm)) == ([2, 0], ["1"])
    assert send(vet, *report) == ["changed", "added"]


@pytest.mark.parametrize(("order", "between"), [((0, 1), "3"), ((1, 0), "2")])
def test_imports_can_be_undone_in_any_order(vet, sow, order, between):
    send(vet, p4(sow, "1"))
    imports = [imported(vet, p4(sow, text)) for text in "23"]
    for index, expected in zip(order, (between, "1"), strict=True):
        undo_results(vet, imports[index])
        assert standing(vet.farm) == [expected]


def test_every_change_restages_her_frames(vet, sow):
    other = save_pig(vet, name="B2")
    for pig in (sow, other):
        label(vet, add_frame(vet.farm, pig=pig, taken_at=DRAWN), eye())

    def stages():
        return list(FrameStage.objects.order_by("pig").values_list("stage", flat=True))

    table_import = imported(vet, p4(sow, "25"))
    assert stages() == ["not-estrus", "unknown"]
    undo_results(vet, table_import)
    assert stages() == ["unknown", "unknown"]
    send(vet, p4(sow, "25"))
    moved = correct_result(vet, standing_results(vet.farm).get(), pig=other, reason="Tubes swapped")
    assert stages() == ["unknown", "not-estrus"]
    withdraw_result(vet, moved)
    assert stages() == ["unknown", "unknown"]


def test_a_correction_keeps_the_old_value_its_author_and_the_reason(vet, admin, sow):
    send(vet, p4(sow, "10", lab="Uni"))
    old = LabResult.objects.get()
    new = correct_result(admin, old, unit="nmol/L", reason="Wrong unit")
    assert [(row.reported, row.entered_by, row.reason, row.withdrawal) for row in history_of(new)] == [
        ("10 nmol/L", admin.user, "Wrong unit", ""),
        ("10 ng/mL", vet.user, "", "corrected"),
    ]
    assert (new.value, new.lab, new.replaces) == (3.1447, "Uni", old)
    with pytest.raises(ConflictError):
        correct_result(vet, old, value="11", reason="Too late")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": "2", "reason": " "}, "Give a reason"),
        ({"value": "1.0"}, "on record already"),
        ({"value": ""}, "withdraw the result"),
        ({"value": "500"}, "Is the unit right"),
        ({"drawn": DRAWN + timedelta(days=1)}, "already has this result"),
    ],
)
def test_a_refused_correction_changes_nothing(vet, sow, change, cause):
    send(vet, p4(sow, "1"), p4(sow, "5", DRAWN + timedelta(days=1)))
    with pytest.raises(RefusedError, match=cause):
        correct_result(vet, LabResult.objects.get(drawn_at=DRAWN), **{"reason": "Typo"} | change)
    assert standing(vet.farm) == ["1", "5"]


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("low", {"cut": "7.95", "unit": "nmol/L"}),
        ("ND", {"limit": "0.2"}),
        ("1,250", {"decimal_mark": ","}),
        ("QNS", {"unit": ""}),
        ("400", {"confirmed": True}),
    ],
)
def test_correcting_the_time_leaves_the_value_as_it_was_read(vet, sow, text, details):
    send(vet, p4(sow, text, **details))
    old = LabResult.objects.get()
    assert (
        correct_result(vet, old, drawn=DRAWN + timedelta(hours=1), reason="Clock").measurement
        == old.measurement
    )

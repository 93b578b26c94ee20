from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.accounts.models import Farm
from labeling.annotations.models import LabelledObject
from labeling.annotations.second_readings import ask_for_second_reading, begin_readings
from labeling.errors import RefusedError
from labeling.footage.frames import correct_frame
from labeling.herd.merging import merge_pigs
from labeling.herd.pigs import save_pig
from labeling.history.models import HistoryEntry
from labeling.hormones.services import Reading, record_draw, withdraw_result
from labeling.hormones.units import UNITS
from labeling.hormones.values import read_measurement
from labeling.review.services import review_label, take_frames_to_review
from labeling.staging.agreement import Tally, agreement_of
from labeling.staging.assays import assays_of, confirm_cut_offs
from labeling.staging.cycle import Cycle
from labeling.staging.evidence import CutOffs, Result
from labeling.staging.restage import restage_pigs
from labeling.staging.spans import SpanOutcome, stage_span
from labeling.vocabulary import classes_of
from tests.exports import exported
from tests.farm import add_frame, add_member, add_model, add_prelabel, eye, label, upload_files, work

SURGE_AT = datetime(2026, 3, 10, 8, tzinfo=UTC)
WHOLE_WEEK = {"since": SURGE_AT - timedelta(days=7), "until": SURGE_AT + timedelta(days=7)}


@pytest.fixture
def sow(vet):
    return save_pig(vet, name="A1")


def frame_at(sow, hours):
    return add_frame(sow.farm, pig=sow, taken_at=SURGE_AT + timedelta(hours=hours))


def bleed(vet, sow, hours=0, assay="", **values):
    readings = [
        Reading(name, str(value), "ng/mL") for name, value in (values or {"P4": 0.4, "LH": 8}).items()
    ]
    return record_draw(vet, sow, drawn=SURGE_AT + timedelta(hours=hours), readings=readings, assay=assay)


def stage_of(frame):
    return list(frame.stages.values_list("stage", "certainty"))


def accept(reviewer, frame):
    review_label(reviewer, frame, revision=frame.label.uuid, verdict="accepted")


def state_of(frame):
    frame.refresh_from_db()
    return frame.state, LabelledObject.objects.filter(frame=frame, disputed=True).exists()


def test_frames_follow_results_whichever_came_first(vet, sow):
    earlier = frame_at(sow, 10)
    assert stage_of(earlier) == [("unknown", "unknown")]
    _p4, lh = bleed(vet, sow)
    assert stage_of(earlier) == stage_of(frame_at(sow, 20)) == [("mid-estrus", "firm")]
    withdraw_result(vet, lh)
    assert stage_of(earlier) == [("unknown", "unknown")]


def test_a_frame_follows_its_time_and_its_sow(vet, sow):
    bleed(vet, sow)
    frame = frame_at(sow, 10)
    correct_frame(vet, frame, taken_at=SURGE_AT - timedelta(hours=40))
    assert stage_of(frame) == [("pre-estrus", "firm")]
    correct_frame(vet, frame, pig=save_pig(vet, name="B2"))
    assert stage_of(frame) == [("unknown", "unknown")]
    correct_frame(vet, frame, taken_at=None)
    assert stage_of(frame) == []


def test_a_new_result_reopens_only_the_labels_that_it_contradicts(vet, reviewer, sow):
    frames = {name: frame_at(sow, 10) for name in ("mid-estrus", "pre-estrus", "unreadable")}
    for name, frame in frames.items():
        label(vet, frame, eye(name))
        accept(reviewer, frame)
    bleed(vet, sow)
    assert [state_of(frame) for frame in frames.values()] == [
        ("accepted", False),
        ("labelled", True),
        ("accepted", False),
    ]
    assert HistoryEntry.objects.get(action="label.reopened").subject_id == frames["pre-estrus"].pk

    accept(reviewer, frames["pre-estrus"])
    bleed(vet, sow, 24, P4=0.5)
    assert state_of(frames["pre-estrus"]) == ("accepted", True)


def test_a_label_against_a_firm_stage_is_kept_with_its_reason_and_reviewed_first(vet, reviewer, sow):
    bleed(vet, sow)
    agreeing, against = frame_at(sow, 10), frame_at(sow, 10)
    label(vet, agreeing, eye("mid-estrus"))
    revision = label(vet, against, eye("late-estrus", reason="Pale sclera"))
    assert revision.shapes[0]["reason"] == "Pale sclera"
    assert take_frames_to_review(reviewer, "eyes", count=2) == [against.pk, agreeing.pk]


def test_a_stage_taken_from_the_hormones_is_no_agreement_and_falls_with_them(vet, reviewer, sow):
    _p4, lh = bleed(vet, sow)
    taken, judged, wrong = (frame_at(sow, 10) for _ in range(3))
    shape = eye("mid-estrus")
    label(vet, taken, shape | {"from_hormones": True})
    assert label(vet, taken, shape | {"box": [5, 5, 20, 12]}).shapes[0]["origin"] == "hormones"
    label(vet, judged, eye("mid-estrus"))
    label(vet, wrong, eye("not-estrus"))
    agreement = agreement_of(vet)
    assert (agreement.hormones_hidden, agreement.not_counted) == (Tally(eyes=2, agreeing=1), 1)

    for frame in (taken, judged):
        accept(reviewer, frame)
    withdraw_result(vet, lh)
    assert [state_of(taken), state_of(judged)] == [("labelled", True), ("accepted", False)]


def test_an_undo_brings_the_origin_back_and_a_script_cannot_keep_it_by_mistake(vet, sow):
    frame, shape = frame_at(sow, 10), eye("mid-estrus")
    [taken] = label(vet, frame, shape | {"from_hormones": True}).shapes
    assert label(vet, frame, taken | {"label": "pre-estrus"}).shapes[0]["origin"] == "own"
    assert label(vet, frame, taken).shapes[0]["origin"] == "hormones"
    label(vet, frame)
    assert label(vet, frame, taken).shapes[0]["origin"] == "hormones"


def test_the_frames_page_finds_labels_against_the_hormones_but_not_for_a_second_reader(vet, sow, client):
    bleed(vet, sow)
    agreeing, against = frame_at(sow, 10), frame_at(sow, 10)
    label(vet, agreeing, eye("mid-estrus"))
    label(vet, against, eye("late-estrus"))
    reader = add_member(vet.farm, "labeller")
    ask_for_second_reading(vet, against)
    begin_readings(reader, [against.pk], until=timezone.now() + timedelta(hours=1))

    def shown_to(member):
        client.force_login(member.user)
        listed = client.get(f"/farms/{vet.farm_id}/frames/?only=against-hormones").context["page"]
        counts = client.get(f"/farms/{vet.farm_id}/staging/").context
        return [frame.pk for frame in listed], counts["disputed"], counts["agreement"].hormones_hidden

    assert shown_to(vet) == ([against.pk], 1, Tally(eyes=2, agreeing=1))
    assert shown_to(reader) == ([], 0, Tally(eyes=1, agreeing=1))


@pytest.mark.parametrize("since", ["0001-01-01T00:00", "2026-03-29T02:30", "2027-01-01T00:00"])
def test_a_span_with_a_senseless_start_says_so(vet, sow, client, since):
    client.force_login(vet.user)
    sent = {"since": since, "until": "2026-04-01T00:00"}
    assert client.post(f"/farms/{vet.farm_id}/pigs/{sow.pk}/stage-span/", sent).context["form"].errors


def test_changed_cut_offs_are_a_new_version_and_restage_the_farm(vet, sow):
    bleed(vet, sow, assay="Kit A", P4=2, LH=8)
    frame = frame_at(sow, 10)
    confirm_cut_offs(vet, assay="Kit A", cut_offs=CutOffs())
    confirm_cut_offs(vet, assay="kit a", cut_offs=CutOffs(p4_low=2.5))
    work()
    assert stage_of(frame) == [("mid-estrus", "firm")]
    [assay] = assays_of(vet.farm).values()
    assert [(version.number, version.cut_offs.p4_low) for version in assay.versions] == [(2, 2.5), (1, 1.5)]


@pytest.mark.parametrize(
    "line", [{"p4_low": 6}, {"p4_low": 0}, {"lh_times_baseline": 1}, {"e2_least": float("nan")}]
)
def test_senseless_cut_offs_are_refused(vet, line):
    with pytest.raises(RefusedError):
        confirm_cut_offs(vet, assay="", cut_offs=CutOffs(**line))


def test_a_span_takes_the_hormones_stage_at_each_frame(vet, sow):
    bleed(vet, sow)
    other = save_pig(vet, name="B2")
    before, during, right, far, waiting, _empty = (
        frame_at(sow, hours) for hours in (-40, 10, 10, 100, 10, 10)
    )
    for frame in (before, far):
        label(vet, frame, eye("not-estrus"))
    label(vet, during, eye("not-estrus"), eye("unreadable"), eye("not-estrus", pig=other.pk))
    label(vet, right, eye("mid-estrus"))
    prelabel = add_prelabel(waiting, add_model(vet.farm), eye("late-estrus"))

    expected = SpanOutcome(
        2, judged_by_eye=2, already_so=1, prelabels=1, without_a_stage=1, frames_left_out=1
    )
    assert stage_span(vet, sow, **WHOLE_WEEK, dry_run=True) == expected
    assert before.revisions.count() == 1
    assert stage_span(vet, sow, **WHOLE_WEEK) == expected

    def classes(frame):
        frame.refresh_from_db()
        return [(shape["label"], shape["origin"]) for shape in frame.label.shapes]

    assert classes(before) == [("pre-estrus", "hormones")]
    assert classes(during) == [("mid-estrus", "hormones"), ("unreadable", "own"), ("not-estrus", "own")]
    assert (classes(right), classes(far)) == ([("mid-estrus", "own")], [("not-estrus", "own")])
    assert before.head.based_on.shapes[0]["label"] == "not-estrus"
    # Nobody has seen the whole frame yet.
    assert state_of(waiting) == ("waiting", False)
    label(vet, waiting, eye("mid-estrus", prelabel=prelabel.pk))
    assert classes(waiting) == [("mid-estrus", "hormones")]
    assert agreement_of(vet).not_counted == 3
    assert stage_span(vet, sow, **WHOLE_WEEK) == replace(
        expected, changed=0, judged_by_eye=0, already_so=4, prelabels=0
    )


def test_a_span_against_a_firm_stage_needs_a_reason(vet, sow):
    bleed(vet, sow)
    frame = frame_at(sow, 10)
    label(vet, frame, eye("mid-estrus"))
    with pytest.raises(RefusedError, match="Say why"):
        stage_span(vet, sow, **WHOLE_WEEK, stage="late-estrus")
    with pytest.raises(PermissionDenied):
        stage_span(add_member(vet.farm, "labeller"), sow, **WHOLE_WEEK)
    stage_span(vet, sow, **WHOLE_WEEK, stage="late-estrus", reason="Tubes in doubt")
    assert state_of(frame) == ("labelled", True)
    assert [frame.label.shapes[0][name] for name in ("origin", "reason")] == ["span", "Tubes in doubt"]


def test_restaging_asks_as_much_of_the_database_for_many_frames(vet, sow, django_assert_num_queries):
    _p4, lh = bleed(vet, sow)
    for hours in range(20):
        label(vet, frame_at(sow, hours), eye("not-estrus"))
    type(lh).objects.filter(pk=lh.pk).update(value=1)
    with transaction.atomic(), django_assert_num_queries(9):
        restage_pigs([sow.pk])
    assert not LabelledObject.objects.filter(disputed=True).exists()


def test_the_stage_through_the_api(vet, sow, client):
    bleed(vet, sow)
    client.force_login(vet.user)
    address = f"/api/farms/{vet.farm_id}/pigs/{sow.pk}/stage/"
    answer = client.get(address, {"at": "2026-03-11T07:00"}).json()
    assert (answer["stage"], answer["sentence"]) == ("mid-estrus", "LH surge 22 h earlier.")
    assert answer["nearest_draw_hours"] == -22
    assert [client.get(address, {"at": at}).status_code for at in ("", "soon", "0001-01-01T00:00")] == [
        400
    ] * 3


def test_an_eye_that_names_a_merged_pig_has_the_stage_of_the_one_kept(vet, sow, client):
    bleed(vet, sow)
    double = save_pig(vet, name="B2")
    merge_pigs(vet, double, into=sow)
    client.force_login(vet.user)
    answer = client.get(f"/api/farms/{vet.farm_id}/pigs/{double.pk}/stage/", {"at": "2026-03-11T07:00"})
    assert answer.json()["stage"] == "mid-estrus"


@pytest.mark.parametrize("layout", ["coco", "voc"])
def test_a_taken_stage_keeps_its_origin_through_an_export_and_an_import(vet, sow, layout):
    label(vet, frame_at(sow, 10), eye("mid-estrus", from_hormones=True), eye("mid-estrus"))
    files = exported(vet, "eyes", format=layout)
    elsewhere = add_member(Farm.objects.create(name="Elsewhere"), "admin")
    upload_files(elsewhere, "eyes", files, class_map={stage: stage for stage in classes_of("eyes")})
    origins = LabelledObject.objects.filter(frame__farm=elsewhere.farm).values_list("origin", flat=True)
    assert sorted(origins) == ["hormones", "import"]


amounts = st.sampled_from(["0.4", "1.2", "3.5", "8", "20", "45"])
samples = st.lists(st.tuples(st.integers(-72, 72), st.sampled_from(list(UNITS)), amounts), max_size=9)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(samples, st.randoms())
def test_units_change_nothing(samples, random):
    def staged(choose_unit):
        results = []
        for hours, analyte, amount in samples:
            normal = next(iter(UNITS[analyte]))
            factors = {unit: factor for unit, (into, factor) in UNITS[analyte].items() if into == normal}
            unit = choose_unit(list(factors))
            read = read_measurement(analyte, f"{Decimal(amount) / factors[unit]:.10f}", unit)
            at = SURGE_AT + timedelta(hours=hours // 24 * 24)
            results.append(Result(analyte, at, True, "", read.comparator, read.value, read.unit))
        verdict = Cycle(results).at(SURGE_AT)
        return verdict.stage, verdict.support

    assert staged(random.choice) == staged(lambda units: units[0])

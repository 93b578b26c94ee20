import io
from datetime import date

import openpyxl
import pytest

from labeling.herd.events import standing_events, withdraw_events
from labeling.herd.importers import PigImporter
from labeling.herd.models import HerdEvent, Pen, Pig
from labeling.herd.pigs import find_pigs, pig_wearing, save_pig
from labeling.herd.places import set_view
from labeling.herd.provisional import add_provisional_pigs
from labeling.herd.wearers import Wearers
from tests.labeling.herd.barn import enter, everything, march, move, places_of, shoot, sows_of
from tests.tables import import_table, left_out, preview_table, undo_table

PIGS = """Sow ID,EID,Ear notch,Sex,Breed,DOB,Parity,Room,Crate,Moved on,Cull date
7,982 000000000007,14-6,Sow,Landrace,2024-05-17,2,Breeding,1,2026-03-05,
7,8000F58000000006,,F,,2021-01-20,7,Breeding,1,2025-01-02,2025-06-30
B1,,,Boar,Duroc,,,Boars,,2026-01-01,
"""


def counts(table_import):
    return {verdict: count for verdict, count in table_import.counts.items() if count}


def herd():
    return {
        name: rows
        for name, rows in everything().items()
        if name in {"Pig", "Pen", "Identifier", "Placement", "HerdEvent", "Frame"}
    }


@pytest.mark.parametrize("batch_size", [1, 500])
def test_a_list_with_a_reused_number_imports_once_and_is_undone(vet, batch_size, monkeypatch):
    monkeypatch.setattr(PigImporter, "batch_size", batch_size)
    before = herd()
    assert counts(preview_table(vet, "pigs", PIGS)) == {"add": 3}
    assert herd() == before
    first = import_table(vet, "pigs", PIGS)
    wearers = Wearers(vet.farm)
    old, new = (Pig.objects.get(pk=wearers.pig_id("7", day)) for day in (date(2025, 3, 1), date(2026, 3, 1)))
    assert (old.parity, old.removed_at.date(), old.events.get().kind) == (7, date(2025, 6, 30), "removal")
    assert (new.rfid, new.breed, new.pen.name, new.stall) == ("982000000000007", "Landrace", "Breeding", "1")
    assert (wearers.pig_id("14-6"), pig_wearing(vet.farm, "b1").sex) == (new.pk, "male")

    imported = herd()
    assert counts(import_table(vet, "pigs", PIGS)) == {"same": 3}
    assert herd() == imported
    assert undo_table(vet, first).kept == []
    assert herd() == before


@pytest.mark.parametrize("batch_size", [1, 500])
def test_a_number_alone_with_removal_dates_tells_its_wearers_apart(vet, batch_size, monkeypatch):
    monkeypatch.setattr(PigImporter, "batch_size", batch_size)
    text = "Sow,Removal date\n7,\n7,2025-06-30\n7,2023-02-01\n"
    assert counts(import_table(vet, "pigs", text)) == {"add": 3}
    assert counts(import_table(vet, "pigs", text)) == {"same": 3}


def test_a_chinese_workbook(vet):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["母猪档案"])
    book.active.append(["耳号", "电子耳标", "性别", "品种", "出生日期", "胎次", "猪舍", "栏位"])
    book.active.append([1041, 156000000001041, "母", "大白", date(2024, 5, 17), "3胎", "配怀舍", 12])
    book.save(file)
    import_table(vet, "pigs", file.getvalue(), name="sows.xlsx")
    sow = pig_wearing(vet.farm, "1041")
    assert (sow.rfid, sow.birth_date, sow.parity) == ("156000000001041", date(2024, 5, 17), 3)
    assert (sow.breed, sow.pen.name, sow.stall) == ("大白", "配怀舍", "12")


def test_pigs_on_record_are_changed_and_changed_back(vet, pen):
    save_pig(vet, name="1", rfid="982000000000001", breed="Duroc", pen=pen, stall="1")
    save_pig(vet, name="2", pen=pen, stall="2")
    add_provisional_pigs(vet, [("982000000000003", march(1))])
    before = herd()
    text = (
        "Ear tag,RFID,Parity,Pen,Stall,Removal date\n"
        "11,982000000000001,4,Farrowing,9,\n2,,,,,2026-03-10\n3,982000000000003,,,,\n"
    )
    done = import_table(vet, "pigs", text)
    assert counts(done) == {"change": 3}
    assert list(find_pigs(vet.farm).values_list("name", "breed", "parity", "provisional")) == [
        ("11", "Duroc", 4, False),
        ("2", "", None, False),
        ("3", "", None, False),
    ]
    assert counts(import_table(vet, "pigs", text)) == {"same": 3}
    undo_table(vet, done)
    assert herd() == before


def test_an_undo_leaves_what_people_have_built_on(vet, pen, camera):
    frame = shoot(camera, march(10))
    set_view(vet, camera, pen=pen, stall="1")
    text = "Sow,Pen,Stall\n1,Breeding,1\n2,Breeding,2\n3,Breeding,3\n"
    import_table(vet, "pigs", text)
    assert sows_of(frame) == [None]
    backdated = import_table(vet, "pigs", text, placed="always")
    assert sows_of(frame) == [pig_wearing(vet.farm, "1")]
    undo_table(vet, backdated)
    assert sows_of(frame) == [None]

    done = import_table(vet, "pigs", text.replace("\n", "\nN", 3), placed="always")
    assert sows_of(frame) == [pig_wearing(vet.farm, "N1")]
    enter(vet, pig_wearing(vet.farm, "N2"), "weaning", march(1))
    move(vet, pig_wearing(vet.farm, "N3"), pen, "8", march(1))
    assert [sentence[:2] for sentence in undo_table(vet, done).kept] == ["N2", "N3"]
    assert (sows_of(frame), len(places_of(pig_wearing(vet.farm, "N3")))) == ([None], 2)


def test_an_old_list_does_not_bring_a_removed_pig_back_unasked(vet):
    enter(vet, save_pig(vet, name="7"), "removal", march(1))
    [question] = preview_table(vet, "pigs", "Sow,Breed\n7,\n").questions
    assert (question["key"], question["answer"]) == ("reused", None)
    assert counts(import_table(vet, "pigs", "Sow,Breed\n7,\n", reused="same")) == {"same": 1}
    assert counts(import_table(vet, "pigs", "Sow,Breed\n7,\n", reused="new")) == {"add": 1}


def test_bad_rows_of_pigs_are_left_out_by_row_and_column(vet):
    save_pig(vet, name="9", birth_date=date(2020, 1, 1))
    rows = [
        "1,9.82E+14,,,",
        "2,,two,,",
        "3,,1,,",
        "3,,2,,",
        "4,,,2999-01-01,",
        "9,,,2025-01-01,",
        "5,,,,4",
        "6,,,,",
    ]
    done = import_table(vet, "pigs", "\n".join(["Sow,RFID,Parity,Born,Stall", *rows]))
    places = [(row, column) for row, column, _text in left_out(done)]
    assert places == [(2, "B"), (3, "C"), (4, "A"), (5, "A"), (6, "D"), (7, "A"), (8, "E")]
    assert (Pig.objects.count(), Pen.objects.count()) == (2, 0)


EVENTS = """Sow;Event;Date;Time;Result;Last dose;Comment
7;Weaned;05.03.2026;;;;
7;Heat check;10.03.2026;08:00;+;;
7;AI;10.03.2026;14:30;;;dose 1
7;Preg check;08.04.2026;;NIP;;
7;Treatment;09.04.2026;;Regumate Porcine;26.04.2026;
7;Culled;30.05.2026;;;;lame
"""


def test_events_import_once_and_are_undone(vet, pen):
    sow = save_pig(vet, name="7", pen=pen)
    before = herd()
    assert counts(preview_table(vet, "events", EVENTS)) == {"add": 6}
    first = import_table(vet, "events", EVENTS)
    assert list(sow.events.order_by("at").values_list("kind", "finding", "time_known", "note")) == [
        ("weaning", "", False, ""),
        ("back-pressure", "standing", True, ""),
        ("insemination", "", True, "dose 1"),
        ("pregnancy-check", "not-pregnant", False, ""),
        ("treatment", "altrenogest", False, "Regumate Porcine"),
        ("removal", "culled", False, "lame"),
    ]
    assert sow.events.get(kind="treatment").until.date() == date(2026, 4, 26)
    assert counts(import_table(vet, "events", EVENTS)) == {"same": 6}
    undo_table(vet, first)
    assert herd() == before

    import_table(vet, "events", EVENTS)
    withdraw_events(vet, sow.events.filter(kind="weaning"))
    assert counts(import_table(vet, "events", EVENTS)) == {"same": 5, "left_out": 1}


def test_a_column_for_each_kind_in_chinese_with_unknown_sows(vet):
    text = "母猪耳号,断奶日期,配种日期,妊检日期,妊检结果,分娩日期\n"
    text += "1,2026/3/5,2026/3/10,2026/4/8,阳性,2026/7/3\n2,2026/3/5,,,,\n"
    data = text.encode("gb18030")
    assert counts(preview_table(vet, "events", data)) == {"left_out": 5}
    assert counts(preview_table(vet, "events", data, strangers="add")) == {"add": 5}
    done = import_table(vet, "events", data, strangers="add")
    assert standing_events(vet.farm).get(kind="pregnancy-check").finding == "pregnant"
    assert list(Pig.objects.values_list("provisional", flat=True)) == [True, True]
    undo_table(vet, done)
    assert not Pig.objects.exists()


def test_unknown_words_are_asked_about(vet):
    save_pig(vet, name="7")
    text = "Sow,Event,Date,Drug\n7,Rausche,2026-03-10,\n7,Treatment,2026-03-01,Penicillin\n"
    text += "7,Vaccination,2026-03-02,\n"
    questions = preview_table(vet, "events", text).questions
    answers = dict(zip((one["key"] for one in questions), ("standing", "other", "leave-out"), strict=True))
    assert counts(import_table(vet, "events", text, **answers)) == {"add": 2, "left_out": 1}
    assert set(HerdEvent.objects.values_list("finding", "note")) == {
        ("standing", ""),
        ("other", "Penicillin"),
    }


def test_events_of_two_pigs_with_one_number_are_not_given_to_one(vet):
    save_pig(vet, name="7")
    text = "Sow,Event,Date\n7,Weaning,2025-01-10\n7,Removal,2025-06-30\n7,Weaning,2026-03-05\n"
    assert all(
        "two pigs had this number" in why for *_place, why in left_out(preview_table(vet, "events", text))
    )
    Pig.objects.all().delete()
    import_table(vet, "pigs", PIGS)
    assert counts(import_table(vet, "events", text)) == {"add": 2, "same": 1}
    assert HerdEvent.objects.filter(kind="weaning").values("pig").distinct().count() == 2


@pytest.mark.parametrize(
    ("event", "result", "finding"),
    [
        ("Pregnant", "no", "not-pregnant"),
        ("Standing heat", "negative", "not-standing"),
        ("Standing heat", "yes", "standing"),
        ("Regumate", "20 mg", "altrenogest"),
        ("Pregnant", "doubtful", None),
        ("Open", "yes", None),
        ("Scan", "pregnant?", None),
    ],
)
def test_a_result_that_denies_or_doubts_is_not_taken_for_yes(vet, event, result, finding):
    save_pig(vet, name="7")
    text = f"Sow,Event,Date,Result\n7,{event},2026-03-10,{result}\n"
    if finding:
        import_table(vet, "events", text)
        assert HerdEvent.objects.get().finding == finding
    else:
        assert result in preview_table(vet, "events", text).questions[0]["text"]

import random

import pytest

from labeling.errors import RefusedError
from labeling.herd.numbers import MAX_SERIAL, keys_of, read_number


def test_every_spelling_of_an_electronic_tag_reads_the_same():
    chance = random.Random(1)
    for _ in range(500):
        prefix, serial = chance.randint(1, 999), chance.choice([MAX_SERIAL, chance.randrange(1, MAX_SERIAL)])
        code = 1 << 63 | chance.getrandbits(1) << 48 | prefix << 38 | serial
        spellings = [f"{prefix:03}{gap}{serial:012}" for gap in ("", " ", ".", "-", "\xa0")]
        spellings += [f"{prefix:04}{serial:012}", f"{code:X}", f"0x{code:x}", code.to_bytes(8).hex(" ")]
        assert {read_number("rfid", text) for text in spellings} == {f"{prefix:03}{serial:012}"}


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("rfid", "982274877906944", "cannot exceed 274877906943"),
        ("rfid", "000000123456789", "country's or maker's"),
        ("rfid", "8000FFC000000001", "country's or maker's"),
        ("rfid", "9820001234567890", "15 digits"),
        ("rfid", "40000123456789", "15 digits"),
        ("rfid", "384.0001234567", "15 digits"),
        ("rfid", "9.82E+14", "rounded"),
        ("notch", "162-1", "litter-piglet"),
        ("notch", "14-27", "litter-piglet"),
        ("notch", "14-Jun", "a date"),
        ("visual", " \u200b", "1 to 40"),
        ("visual", "```", "no letter or digit"),
    ],
)
def test_impossible_numbers_are_refused_with_the_cause(kind, text, cause):
    with pytest.raises(RefusedError, match=cause):
        read_number(kind, text)


def test_other_numbers_are_kept():
    assert read_number("notch", "014 - 6") == "14-6"
    assert read_number("rfid", "e280 1160 6000 0209 1234 abcd") == "E2801160600002091234ABCD"
    assert [read_number("visual", text) for text in ("007", "1E5", "14-6")] == ["007", "1E5", "14-6"]


def test_no_text_breaks_the_reader():
    chance = random.Random(2)
    for _ in range(3000):
        text = "".join(chance.choices("0189AFex .-+,/\0\u0663\xb2\uff11", k=chance.randint(0, 26)))
        assert keys_of(text)[0][0] == "visual"

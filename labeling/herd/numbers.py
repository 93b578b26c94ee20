"""Reading the numbers that pigs wear, in the spellings of people, tag readers and spreadsheets."""

import re
import unicodedata
from contextlib import suppress

from django.utils.translation import gettext as _

from labeling.errors import RefusedError
from labeling.herd.vocabulary import TagKind as Kind

Key = tuple[str, str]  # a kind of identifier, and its value without regard to case

MAX_LENGTH = 40
SERIAL_BITS, PREFIX_BITS = 38, 10
MAX_SERIAL = 2**SERIAL_BITS - 1
MAX_LITTER, MAX_PIGLET = 161, 26

_ROUNDED = re.compile(r"[0-9]([.,][0-9]+E\+?|E\+)[0-9]{1,2}|[0-9]{6}0{9}", re.IGNORECASE)
_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:]+)?|[0-9]{1,2}月[0-9]{1,2}日"
    r"|[0-9]{1,2}-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.IGNORECASE,
)


class MangledTagError(RefusedError):
    """A spreadsheet took the tag for a number or a date, and part of it is lost."""


def tidy(text: str) -> str:
    """Without full-width forms, invisible characters or stray spaces."""
    words = unicodedata.normalize("NFKC", text).split()
    return " ".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))


def key_of(kind: str, value: str) -> Key:
    return kind, tidy(value).casefold()


def keys_of(text: str) -> list[Key]:
    """Each kind of identifier that the text could be."""
    keys = [key_of(Kind.VISUAL, text)]
    if re.fullmatch(r"[0-9]{15}", digits := _bare(tidy(text))):
        # Also beyond ISO 11784's ranges: the first stored format took any 15 digits.
        return [*keys, key_of(Kind.RFID, digits)]
    for kind, read in ((Kind.RFID, _read_electronic), (Kind.NOTCH, _read_notch)):
        with suppress(RefusedError):
            keys.append(key_of(kind, read(tidy(text))))
    return keys


def read_number(kind: str, text: str, field: str = "value") -> str:
    """The identifier as it is stored."""
    text = tidy(text)
    try:
        refuse_mangled(text)
        if kind == Kind.RFID:
            return _read_electronic(text)
        if kind == Kind.NOTCH:
            return _read_notch(text)
        if not 0 < len(text) <= MAX_LENGTH:
            raise RefusedError(_("An ear tag's number has 1 to %d characters.") % MAX_LENGTH)
        if not any(map(str.isalnum, text)):
            raise RefusedError(_("“%s” has no letter or digit, so it is not an ear tag.") % text)
    except RefusedError as error:
        error.field = field
        raise
    return text


def refuse_mangled(text: str) -> None:
    if _ROUNDED.fullmatch(text):
        message = _("A spreadsheet has rounded the tag to %s. Format its column as text and enter it again.")
        raise MangledTagError(message % text, "pig")
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text):
        message = _("A spreadsheet has put commas into the tag %s. Format its column as text.")
        raise MangledTagError(message % text, "pig")
    if _DATE.fullmatch(text):
        message = _(
            "A spreadsheet has made the tag a date, %s. Format its column as text and enter it again."
        )
        raise MangledTagError(message % text, "pig")


def _bare(text: str) -> str:
    return re.sub(r"[ .:_\-]", "", text).upper().removeprefix("0X")


def _read_electronic(text: str) -> str:
    """An ISO 11784 code as its 15 digits, or a UHF tag's 24 hexadecimal ones."""
    bare = _bare(text)
    if re.fullmatch(r"[0-9A-F]{24}", bare):
        return bare
    if re.fullmatch(r"0?[0-9]{15}", bare):
        prefix, serial = int(bare[-15:-12]), int(bare[-12:])
    # Decimal digits alone are more likely one too many, unless they begin as the whole code does.
    elif re.fullmatch(r"[89A-F][0-9A-F]{15}", bare) and (not bare.isdigit() or bare[:4] in {"8000", "8001"}):
        code = int(bare, 16)
        prefix, serial = (code >> SERIAL_BITS) % 2**PREFIX_BITS, code & MAX_SERIAL
    elif re.fullmatch(r"[0-3][0-9A-F]{2}\.[0-9A-F]{10}", text.upper()) and not bare.isdigit():
        prefix, serial = int(bare[:3], 16), int(bare[3:], 16)
    else:
        raise RefusedError(_("An electronic tag's number has 15 digits, or 16 or 24 in hexadecimal."))
    if not 0 < prefix <= 999:
        raise RefusedError(_("An electronic tag begins with a country's or maker's code, 001 to 999."))
    if serial > MAX_SERIAL:
        raise RefusedError(_("The last 12 digits of an electronic tag cannot exceed %d.") % MAX_SERIAL)
    return f"{prefix:03}{serial:012}"


def _read_notch(text: str) -> str:
    found = re.fullmatch(r"([0-9]{1,3}) ?[-\u2013/] ?([0-9]{1,2})", text)
    litter, piglet = map(int, found.groups()) if found else (0, 0)
    if not (0 < litter <= MAX_LITTER and 0 < piglet <= MAX_PIGLET):
        message = _("Write a notch as litter-piglet, such as 14-6, up to %(litter)d-%(piglet)d.")
        raise RefusedError(message % {"litter": MAX_LITTER, "piglet": MAX_PIGLET})
    return f"{litter}-{piglet}"

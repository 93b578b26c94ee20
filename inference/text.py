"""A person's text file as text."""

from charset_normalizer import CharsetMatch, from_bytes

# Likeliest first. Everyday Chinese is GB2312; the wider GB18030 also takes in Windows-1252's “µg”.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb2312", "cp1252", "gb18030", "utf_16_le", "utf_16_be"]


def decode(content: bytes) -> str | None:
    # Only the top of the file is judged, since rows of numbers read well in any encoding.
    matches = from_bytes(content, steps=1, cp_isolation=ENCODINGS, threshold=1)
    return str(min(matches, key=_preference)).lstrip("\ufeff") if matches else None


def _preference(match: CharsetMatch) -> tuple[float, int]:
    """The library breaks a tie by language, which a header of a few words does not have."""
    return round(match.chaos, 1), min(map(ENCODINGS.index, match.could_be_from_charset))

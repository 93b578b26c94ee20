"""JSON, XML, YAML and text from strangers, read within limits."""

import json
import re
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError

import msgspec
import yaml
from defusedxml import DefusedXmlException, ElementTree

from inference.errors import InputError
from inference.text import decode

MAX_FILE_BYTES = 512 * 2**20
MAX_YAML_BYTES = 2**18
# Two bytes of a file can become a hundred in memory, so the parts are counted before they are built.
MAX_JSON_VALUES = 50_000_000
MAX_JSON_CONTAINERS = 5_000_000
MAX_XML_TAGS = 3_000_000
MAX_TEXT_BYTES = 16 * 2**20
MAX_NAME_LENGTH = 1000


# PostgreSQL refuses NUL, UTF-8 has no half surrogates, and terminals obey escape codes.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")

RecordT = TypeVar("RecordT")


def too_large(name: str, limit: int = MAX_FILE_BYTES) -> InputError:
    return InputError(f"{name} is larger than the limit of {limit / 2**20:g} MB.")


def parse_json(content: bytes, name: str) -> Any:
    if not content.strip():
        raise InputError(f"{name} is empty.")
    if content.count(b"[") + content.count(b"{") > MAX_JSON_CONTAINERS:
        raise InputError(f"{name} has more than the limit of {MAX_JSON_CONTAINERS:,} lists and objects.")
    if content.count(b",") > MAX_JSON_VALUES:
        raise InputError(f"{name} has more than the limit of {MAX_JSON_VALUES:,} values.")
    try:
        return json.loads(content)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a label file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} is not valid JSON: it is not saved as UTF-8.") from None
    except ValueError as error:
        raise InputError(f"{name} is not valid JSON ({error}).") from None


def parse_xml(content: bytes, name: str) -> Element:
    if content.count(b"<") > MAX_XML_TAGS:
        raise InputError(f"{name} has more than the limit of {MAX_XML_TAGS:,} tags.")
    try:
        root = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which are not read.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not valid XML ({error}).") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def parse_yaml(content: bytes, name: str) -> Any:
    """Every value stays text, so that a class called `no` does not become False."""
    if len(content) > MAX_YAML_BYTES:
        raise too_large(name, MAX_YAML_BYTES)
    text = parse_text(content, name)
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            if isinstance(event, yaml.AliasEvent):
                raise InputError(f"{name} uses YAML aliases, which are not read.")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > 20:
                raise InputError(f"{name} is nested too deeply to be a list of classes.")
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML ({' '.join(str(error).split())[:200]}).") from None


def parse_text(content: bytes, name: str) -> str:
    if len(content) > MAX_TEXT_BYTES:
        raise too_large(name, MAX_TEXT_BYTES)
    if (text := decode(content)) is None:
        raise InputError(f"{name} is not text.")
    return text


def as_record(value: Any, kind: type[RecordT]) -> RecordT:
    """Check parsed JSON against a type. The error is a clause that names the place."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise InputError(_in_plain_words(str(error))) from None


def as_name(value: object, what: str) -> str:
    text = "" if value is None else str(value).strip()
    if found := _UNPRINTABLE.search(text):
        raise InputError(f"{what} contains the unprintable character U+{ord(found[0]):04X}")
    if len(text) > MAX_NAME_LENGTH:
        raise InputError(f"{what} is longer than {MAX_NAME_LENGTH:,} characters")
    return text


def as_number(text: str | None, what: str) -> float:
    if text is None:
        raise InputError(f"it has no {what}")
    try:
        return float(text)
    except ValueError:
        raise InputError(f"its {what} is {text.strip()[:30]!r}, which is not a number") from None


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def plain_values(values: dict[str, Any]) -> dict[str, Any]:
    """Those that any format can pass on: single values and short lists of them."""
    return {
        printable(key): value
        for key, value in values.items()
        if _is_plain(value) or (isinstance(value, list) and len(value) <= 100 and all(map(_is_plain, value)))
    }


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_NAME_LENGTH and not _UNPRINTABLE.search(value)
    return isinstance(value, int | float) and abs(value) < 2**63


def _in_plain_words(message: str) -> str:
    place = re.search(r" - at `\$\.?(.*)`$", message)
    if missing := re.match(r"Object missing required field `(\w+)`", message):
        return f'"{missing[1]}" is missing' + (f" in {place[1]}" if place else "")
    return f"{place[1]} is not valid" if place else "it is not of the expected kind"

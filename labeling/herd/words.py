"""The words that farms use in their tables, and asking about those that are not known."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.tables.fields import squeezed
from labeling.tables.layout import Row
from labeling.tables.reader import CellError, Reader

MAX_QUESTIONS = 30
LEAVE_OUT = "leave-out"


def glossary(meanings: Mapping[Any, str]) -> dict[str, Any]:
    """Each meaning's words, between bars. Case, accents and spacing do not count."""
    return {squeezed(word): meaning for meaning, words in meanings.items() for word in words.split("|")}


def ask_meaning(
    reader: Reader, row: Row, key: str, text: str, options: Mapping[str, Any], *, about: str = ""
) -> str:
    """What a person says that a cell's word means. They are asked once for each word."""
    question = f"{about or key}:{squeezed(text)[:60] or text[:60]}"
    details = {"place": reader.place(row, key), "text": text[:60]}
    answer = None
    if question in reader.questions or len(reader.questions) < MAX_QUESTIONS:
        choices = {**options, LEAVE_OUT: _("Leave those rows out")}
        answer = reader.ask(question, _("%(place)s has “%(text)s”. What does that mean?") % details, choices)
    if answer is None or answer == LEAVE_OUT:
        raise CellError(_("“%(text)s” has not been given a meaning.") % details, key)
    return answer


def ask_about_strangers(reader: Reader, tags: Sequence[str]) -> bool:
    """Whether to add provisional pigs for these tags."""
    question = ngettext(
        "%(count)d tag belongs to no pig on record at the time: %(tags)s.",
        "%(count)d tags belong to no pig on record at the time: %(tags)s.",
        len(tags),
    )
    shown = ", ".join(tag[:40] for tag in tags[:5]) + (_(" and others") if tags[5:] else "")
    options = {LEAVE_OUT: _("Leave their rows out"), "add": _("Add them as provisional pigs")}
    text = question % {"count": len(tags), "tags": shown}
    return reader.ask("strangers", text, options, default=LEAVE_OUT, remember=False) == "add"

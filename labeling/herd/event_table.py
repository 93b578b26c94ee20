"""Reading herd events from a table: one event in each row, or a column of dates for each kind."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inference.errors import InputError
from labeling.herd.numbers import tidy
from labeling.herd.periods import When
from labeling.herd.vocabulary import FINDINGS, NEEDS_FINDING, EventKind, Finding
from labeling.herd.words import ask_meaning, glossary
from labeling.tables.fields import DATE_NAMES, PIG, TIME_NAMES, Field, squeezed
from labeling.tables.layout import Row
from labeling.tables.reader import CellError, Reader
from labeling.tables.times import Times

_KINDS = {
    EventKind.WEANING: "weaning|wean|weaned|断奶|absetzen|destete",
    EventKind.BOAR_CONTACT: "boar contact|boar exposure|诱情|公猪诱情|公猪接触|eberkontakt",
    EventKind.BACK_PRESSURE: "back pressure|back pressure test|bpt|heat check|heat detection"
    "|查情|压背|压背试验",
    EventKind.INSEMINATION: "insemination|inseminated|ai|service|served|mating|mated|bred|breeding"
    "|配种|输精|人工授精|besamung|belegung|cubricion",
    EventKind.PREGNANCY_CHECK: "pregnancy check|preg check|pregnancy test|preg test|pd|scan|ultrasound"
    "|妊检|孕检|妊娠检查|妊娠诊断|b超",
    EventKind.FARROWING: "farrowing|farrow|farrowed|分娩|产仔|abferkelung|parto",
    EventKind.TREATMENT: "treatment|treated|medication|治疗|用药|behandlung",
    EventKind.REMOVAL: "removal|removed|exit|离场|离群|abgang|baja",
}
_FINDINGS = {
    Finding.STANDING: "standing|stood|standing heat|静立|静立反应|有静立反应",
    Finding.NOT_STANDING: "not standing|did not stand|no heat|不静立|未静立|未发情|无静立反应",
    Finding.PREGNANT: "pregnant|in pig|怀孕|妊娠|已孕",
    Finding.NOT_PREGNANT: "not pregnant|not in pig|nip|open|empty|空怀|未孕",
    Finding.CYSTS: "cysts|cyst|cystic|cysts suspected|囊肿|卵巢囊肿",
    Finding.ALTRENOGEST: "altrenogest|regumate|matrix|altresyn|virbagest|烯丙孕素|四烯雌酮",
    Finding.INDUCTION: "induction|ecg|pmsg|hcg|gnrh|pg600|buserelin|triptorelin|porceptal|ovugel"
    "|孕马血清|绒促性素|戈那瑞林",
    Finding.OTHER: "other|其他",
    Finding.CULLED: "culled|cull|culling|slaughter|slaughtered|淘汰",
    Finding.DIED: "died|dead|death|euthanised|euthanized|死亡",
    Finding.SOLD: "sold|sale|transferred|出售|销售|转场",
}
KIND_WORDS, FINDING_WORDS = glossary(_KINDS), glossary(_FINDINGS)
YES_OR_NO = glossary(
    {True: "yes|y|true|1|positive|pos|是|有|阳性", False: "no|n|false|0|negative|neg|否|无|阴性"}
)
KIND_OF: dict[str, str] = {finding: kind for kind, findings in FINDINGS.items() for finding in findings}
_TELLING = {word: finding for word, finding in FINDING_WORDS.items() if finding != Finding.OTHER}
_TELLING.pop("induction")  # as an event, it is more often that of farrowing


def dated_names(words: str) -> str:
    endings = ("date", "on", "日期", "时间", "datum")
    return "|".join(f"{word} {ending}|date of {word}" for word in words.split("|") for ending in endings)


REMOVAL_DATE_NAMES = dated_names(f"{_KINDS[EventKind.REMOVAL]}|cull|culled|death|淘汰|死亡|死淘")
_DATE_COLUMNS: dict[str, tuple[EventKind, Field]] = {
    field.key: (kind, field)
    for kind, label, names in (
        (EventKind.WEANING, gettext_lazy("Date of weaning"), ""),
        (EventKind.BACK_PRESSURE, gettext_lazy("Date of back-pressure test"), ""),
        (
            EventKind.INSEMINATION,
            gettext_lazy("Date of insemination"),
            "first service|1st service|ai 1|首配日期",
        ),
        (EventKind.PREGNANCY_CHECK, gettext_lazy("Date of pregnancy check"), ""),
        (EventKind.FARROWING, gettext_lazy("Date of farrowing"), ""),
        (EventKind.REMOVAL, gettext_lazy("Date of removal"), REMOVAL_DATE_NAMES),
    )
    for field in [Field(str(kind), label, f"{dated_names(_KINDS[kind])}|{names}")]
}
_SECOND = Field(
    "second-insemination",
    gettext_lazy("Date of second insemination"),
    "second service|2nd service|ai 2|复配日期",
)
_DATE_COLUMNS[_SECOND.key] = EventKind.INSEMINATION, _SECOND

EVENT_FIELDS = [
    PIG,
    Field(
        "kind", gettext_lazy("Event"), "event|event type|kind|type|activity|事件|事件类型|类型|操作|ereignis"
    ),
    Field("date", gettext_lazy("Date"), f"event date|事件日期|{DATE_NAMES}|start date|first dose|开始日期"),
    Field("time", gettext_lazy("Time"), TIME_NAMES),
    Field(
        "finding",
        gettext_lazy("Result or drug"),
        "finding|result|outcome|drug|product|结果|妊检结果|查情结果|药物|药品",
    ),
    Field("until", gettext_lazy("Last dose"), "last dose|until|end date|结束日期|停药日期"),
    Field("boar", gettext_lazy("Boar present"), "boar present|with boar|公猪在场"),
    Field(
        "note", gettext_lazy("Note"), "note|notes|comment|comments|remark|remarks|reason|备注|原因|bemerkung"
    ),
    *(field for _kind, field in _DATE_COLUMNS.values()),
]


class EventRow(NamedTuple):
    row: Row
    date_key: str
    tag: str
    kind: str
    at: When
    finding: str = ""
    until: When | None = None
    boar_present: bool = False
    note: str = ""


def read_events(reader: Reader) -> list[EventRow]:
    columns = {key: Times(reader, key) for key in _DATE_COLUMNS if reader.columns_of(key)}
    if reader.columns_of("kind"):
        columns["date"] = Times(reader, "date", "time")
    if not columns:
        raise InputError(_("No column is marked as “Event”, or as the date of one kind of event."))
    last_doses = Times(reader, "until")
    found = []
    for row in reader.rows:
        for key, times in columns.items():
            if not reader.text(row, "kind" if key == "date" else key) and not reader.text(row, key):
                continue
            try:
                found.append(_read_event(reader, row, key, times, last_doses, is_alone=len(columns) == 1))
            except InputError as error:
                reader.leave_out(row, error)
    return found


def _read_event(
    reader: Reader, row: Row, key: str, times: Times, last_doses: Times, *, is_alone: bool
) -> EventRow:
    if not (tag := reader.tag(row)):
        raise CellError(_("The pig's tag is missing."), "pig")
    kind, finding = _kind(reader, row) if key == "date" else (_DATE_COLUMNS[key][0], "")
    if not (at := times.of(row)):
        raise CellError(_("The date is missing."), "date")
    notes = [reader.text(row, "note")]
    result = (
        row.under(reader.column(row, "finding")) if kind in NEEDS_FINDING else reader.text(row, "finding")
    )
    if kind in NEEDS_FINDING and (result or not finding):
        finding = _finding(reader, row, kind, result, finding)
    elif kind == EventKind.REMOVAL and KIND_OF.get(stated := FINDING_WORDS.get(squeezed(result), "")) == kind:
        finding = stated
    if kind == EventKind.TREATMENT or (not finding and (is_alone or key == "date")):
        notes.insert(0, "" if squeezed(result) == finding else reader.text(row, "finding"))
    until = last_doses.of(row) if kind == EventKind.TREATMENT else None
    with_boar = kind == EventKind.BACK_PRESSURE and YES_OR_NO.get(squeezed(reader.text(row, "boar")), False)
    return EventRow(row, key, tag, kind, at, finding, until, with_boar, "; ".join(filter(None, notes)))


def _kind(reader: Reader, row: Row) -> tuple[str, str]:
    """Some words say the finding too, as "Culled" does."""
    if not (text := reader.text(row, "kind")):
        raise CellError(_("The kind of event is missing."), "kind")
    word = squeezed(text)
    if not (meaning := KIND_WORDS.get(word) or _TELLING.get(word)):
        options: dict[str, object] = dict(EventKind.choices)
        options |= {
            finding: f"{EventKind(kind).label}: {Finding(finding).label}" for finding, kind in KIND_OF.items()
        }
        meaning = ask_meaning(reader, row, "kind", text, options)
    return (KIND_OF[meaning], meaning) if meaning in KIND_OF else (meaning, "")


def _finding(reader: Reader, row: Row, kind: str, text: str, implied: str) -> str:
    if not text:
        raise CellError(_("“%s” needs its result or drug.") % EventKind(kind).label, "finding")
    # A result with a question mark is nobody's finding yet.
    if "?" not in tidy(text) and (finding := _known_finding(kind, text, implied)):
        return finding
    options = {finding.value: finding.label for finding in FINDINGS[kind]}
    return ask_meaning(reader, row, "finding", text, options, about=implied or kind)


def _known_finding(kind: str, text: str, implied: str) -> str | None:
    """`implied` is what the event's own name says, as "Pregnant" does. Its result can still be "no"."""
    allowed, word = FINDINGS[kind], squeezed(text)
    if (finding := FINDING_WORDS.get(word)) in allowed:
        return finding
    if kind == EventKind.TREATMENT:
        drugs = {drug for name, drug in FINDING_WORDS.items() if drug in allowed[:2] and name in word}
        return implied or (drugs.pop() if len(drugs) == 1 else None)
    is_positive = text == "+" or YES_OR_NO.get(word)
    if is_positive is None or text.startswith("-") or implied not in {"", allowed[0]}:
        return None
    return allowed[0] if is_positive else allowed[1]

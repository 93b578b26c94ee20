"""The names that labs give their columns, and what a name says of hormone, unit and well."""

import re
from functools import lru_cache, partial

from django.utils.translation import gettext_lazy as _

from labeling.hormones.units import UNITS, unit_named
from labeling.tables.fields import PIG, Field, words_of

_HORMONES = {
    "E2": r"e2|(17b(eta)?)?(o?e|o)stradiolo?|.*雌二醇.*",
    "P4": r"p4|prog|progesteron[ea]?|.*(孕酮|黄体酮).*",
    "LH": r"p?lh|luteini[sz]\w+|lutropin|.*(黄体生成|促黄体).*",
}
_WELL = r"(well|rep|replicate|dup|duplicate|孔)?[1-9a-d]|well|rep|replicate|dup|duplicate|孔"
_PLAIN = rf"{_WELL}|serum|plasma|conc|concentration|level|value|result|hormone|17β?|β|beta|in|血清|血浆|浓度"
_MEAN = r"mean|avg|average|mittelwert|.*均值.*"
_UNIT = r"units?|uom|einheit|eenheid|enhed|unidad|unite|.*单位"
_SIGN = r"comparator|qualifier|operator|sign|prefix|modifier|flag|censored"
_LIMIT = r"l?lo[dq]|limit|.*(检出|检测)限"
_FIGURE_ABOUT = (
    rf"{_LIMIT}|cv|sd|sem?|od|date|time|ref|reference|range|dilution|recovery|cut|cutoff|ratio|log|log10|ln"
    r"|lot|batch|.*(参考|范围|日期).*"
)
_NOT_A_VALUE = (
    rf"{_UNIT}|{_SIGN}|{_FIGURE_ABOUT}|method|assay|kit|comments?|notes?|remarks?|status|.*(备注|方法).*"
)
_OTHER_ANALYTES = (
    r"oh|hydroxy\w*|ethinyl|receptor|[ck]orti\w+|cort|testo\w*|andro\w+|dhea\w*|fsh|folli\w+|prola[ck]tin\w*"
    r"|prl|(o?e|o)stron\w*|(o?e|o)striol|e1s?|e3|insulin\w*|igf1?|leptin|amh|inhibin|relaxin|oxytocin|pgfm"
    r"|melatonin|f?t[34]|tsh|[eh]cg|.*(羟|释放|皮质|睾酮|卵泡|乳素|雌酮|雌三醇).*"
)
_LIKE_A_HORMONE = r".*([eo]stra[dt]|[eo]strog|gestag|proge|lutei|激素|雌|酮|黄体).*|(e2|p4|lh).*|.*(e2|p4|lh)"
_DRAW = r"draw|drawn|sampl(e|ed|ing)|collect(ed|ion)|bleed(ing)?|bled|blood|taken|specimen"
_AROUND_DRAW = rf"{_DRAW}|date|time|datetime|timestamp|day|of|at|on|and|local|utc|gmt|iso|[0-9]+"


def _has(pattern: str, words: list[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[list[str], str]:
    """A name's words without its unit, and the unit."""
    pieces = list(re.finditer(r"[^\s_.,;:/()\[\]\u4e00-\u9fff]+", name[:100]))
    for start in range(len(pieces)):
        for end in range(min(start + 3, len(pieces)), start, -1):
            texts = [piece[0] for piece in pieces[start:end]]
            spellings = [
                "/".join(texts),
                " ".join(texts),
                re.sub(r"(?i)(g|mol|iu)([md]?l)$", r"\1/\2", "".join(texts)),
            ]
            if unit := next(filter(None, map(unit_named, spellings)), None):
                return words_of(f"{name[: pieces[start].start()]} {name[pieces[end - 1].end() :]}"), unit
    return words_of(name), ""


def unit_in(name: str) -> str:
    return _parts(name)[1]


@lru_cache(maxsize=4096)
def hormone_in(name: str) -> str:
    """E2, P4 or LH, if the text names exactly one of them."""
    text = re.sub(r"\be 2\b|\bp 4\b", lambda found: found[0].replace(" ", ""), " ".join(_parts(name)[0]))
    words = [re.sub(r"^(e2|p4|lh)([ab]|conc)$", r"\1", word) for word in text.split()]
    named = [hormone for hormone, pattern in _HORMONES.items() if _has(pattern, words)]
    return named[0] if len(named) == 1 and not _has(_OTHER_ANALYTES, words) else ""


def is_something_else(name: str) -> bool:
    """Known to be none of the three hormones: another analyte, or a figure such as a CV."""
    return "%" in name or _has(f"{_OTHER_ANALYTES}|{_FIGURE_ABOUT}", _parts(name)[0])


def could_hold_values(name: str) -> bool:
    """Too loose for a suggestion, but enough not to pass the column by without asking."""
    return bool(unit_in(name)) or _has(_LIKE_A_HORMONE, _parts(name)[0]) or _any_values(name) is not None


def _values_of(hormone: str, name: str) -> int | None:
    """Wells come before their mean, and a plain name before one with words that are not known."""
    words = _parts(name)[0]
    if hormone_in(name) != hormone or "%" in name or _has(_NOT_A_VALUE, words):
        return None
    if _has(_MEAN, words):
        return 1
    return 0 if all(re.fullmatch(f"{_HORMONES[hormone]}|{_PLAIN}", word) for word in words) else 2


def _any_values(name: str) -> int | None:
    words = _parts(name)[0]
    kinds = r"(value|result|conc|concentration|reading|level|amount)s?[1-9]?"
    kinds += r"|(mess)?wert|ergebnis|resultat|resultado|valor"
    if hormone_in(name) or "%" in name or _has(_NOT_A_VALUE, words):
        return None
    if re.fullmatch(r"(well|rep|replicate|dup|duplicate|孔)[1-9a-d]", "".join(words)):
        return 0
    if _has(rf"{kinds}|uitslag|waarde|.*(结果|浓度|测定值|数值|含量)", words) or (
        not words and unit_in(name)
    ):
        return 1 if all(re.fullmatch(f"{kinds}|{_PLAIN}", word) for word in words) else 2
    return 3 if len(words) == 1 and _has(_MEAN, words) else None


def _about_values(pattern: str, name: str) -> int | None:
    return 0 if _has(pattern, words := _parts(name)[0]) and len(words) < 4 else None


def _of_the_draw(is_time: bool, name: str) -> int | None:
    words = words_of(re.sub(r"[(\[].*?[)\]]", " ", name))
    if not words or not all(re.fullmatch(_AROUND_DRAW, word) for word in words):
        return None
    has_date = _has("date|datetime|timestamp|drawn|sampled|collected|bled|taken", words)
    only_time = "time" in words and "date" not in words
    if not (only_time if is_time else has_date and not only_time):
        return None
    return 0 if _has(_DRAW, words) else 1


FIELDS = [
    PIG,
    Field(
        "date",
        _("Date of the draw"),
        "采样日期|采血日期|采集日期|取样日期|entnahmedatum|probendatum|entnahme|afnamedatum|fecha de muestreo"
        "|date de prelevement|drawdate|sampledate|collectiondate|sampling day|日期时间|日期|datum"
        "|datum uhrzeit|dato|fecha|data|when|draw|blood draw|probenahme|probenahmedatum|abnahmedatum"
        "|datum zeit|preleve le|date prelevement|date et heure|date heure|fecha y hora|datum tijd",
        recognises=partial(_of_the_draw, False),
    ),
    Field(
        "time",
        _("Time of the draw"),
        "采样时间|采血时间|采集时间|取样时间|entnahmezeit|drawtime|sampletime|collectiontime|时间|uhrzeit"
        "|zeit|tijd|tid|hora|heure|ora|clock|start time|hour|stunde|entnahmeuhrzeit|abnahmezeit"
        "|heure de prelevement|heure prelevement|hora de muestreo|tijdstip|zeitpunkt|entnahmezeitpunkt",
        recognises=partial(_of_the_draw, True),
    ),
    *(Field(hormone, hormone, many=True, recognises=partial(_values_of, hormone)) for hormone in UNITS),
    Field(
        "hormone",
        _("Hormone's name"),
        "analyte|hormone|analyte name|hormone name|test|test name|parameter|analysis|measurand|analyt|hormon"
        "|hormona|analito|检测项目|项目|项目名称|激素|指标|检测指标|marker|variable|analyse|parametre|dosage|untersuchung"
        "|bepaling|test code|analyte code",
    ),
    Field("value", _("Result"), many=True, recognises=_any_values),
    Field("unit", _("Unit"), many=True, recognises=partial(_about_values, _UNIT)),
    Field("sign", _("Sign (< or >)"), many=True, recognises=partial(_about_values, _SIGN)),
    Field("limit", _("Assay's lower limit"), many=True, recognises=partial(_about_values, _LIMIT)),
    Field("well", _("Well"), "well|replicate|rep|duplicate|well no|replicate no|孔|孔号|复孔"),
    Field("assay", _("Assay or kit"), "assay|kit|assay name|test kit|试剂盒"),
    Field("method", _("Method"), "method|methode|方法|检测方法"),
    Field("specimen", _("Serum or plasma"), "specimen|specimen type|sample type|matrix|material|样本类型"),
]

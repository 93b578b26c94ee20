"""A verdict's grounds, in words that a vet can check against the lab's sheet."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labeling.staging import hours
from labeling.staging.evidence import HOUR
from labeling.staging.levels import P4, Sample
from labeling.staging.verdicts import Reason, Verdict
from labeling.vocabulary import CLASSES

_GROUNDS = {
    Reason.PREGNANT: gettext_lazy("she is confirmed pregnant"),
    Reason.LACTATING: gettext_lazy("she is lactating"),
    Reason.ALTRENOGEST: gettext_lazy("she is on altrenogest"),
    Reason.ACYCLIC: gettext_lazy("P4 has stayed low for two weeks or more with no heat seen: acyclic"),
    Reason.CYSTS: gettext_lazy("cysts were suspected in the past 7 days"),
    Reason.INDUCTION: gettext_lazy("she was given eCG, hCG or GnRH in the past 7 days"),
    Reason.REMOVED: gettext_lazy("she had left the herd by then"),
    Reason.NO_SAMPLE: gettext_lazy("there is no usable sample within 48 h"),
    Reason.NO_P4: gettext_lazy("P4 is missing from the samples within 48 h"),
    Reason.NO_CUT_OFFS: gettext_lazy("the assay of the nearby P4 has no cut-offs"),
    Reason.LONG_E2: gettext_lazy("E2 stayed high for over 6 days, which no normal cycle does"),
    Reason.LONG_INTERMEDIATE: gettext_lazy(
        "P4 stayed intermediate for over 5 days, which no normal cycle does"
    ),
    Reason.NO_RISE: gettext_lazy("P4 had not risen 5 days after an LH surge"),
}
_REMARKS = {
    Reason.ALL_LOW: gettext_lazy("Low values alone also fit a sow who is not cycling."),
    Reason.STRADDLES: gettext_lazy("A result lies too near a cut-off, or on both sides of it, to be called."),
    Reason.SAMPLES_DISAGREE: gettext_lazy(
        "No normal cycle fits these. Check for swapped tubes, the wrong pig or a wrong clock."
    ),
    Reason.AGAINST_RECORD: gettext_lazy("Check her record and the tubes."),
    Reason.STOOD_OUT_OF_HEAT: gettext_lazy(
        "She should not stand then. Check the pig, the tubes and the times."
    ),
}


def headline(verdict: Verdict) -> str:
    if not verdict.is_staged:
        return _("Conflict") if verdict.stage == "conflict" else _("Unknown")
    words = _("%s (firm)") if verdict.certainty == "firm" else _("%s (probable)")
    return words % CLASSES[verdict.stage].name


def explain(verdict: Verdict) -> str:
    grounds = []
    if words := _GROUNDS.get(verdict.spell.reason if verdict.spell else verdict.reason):
        grounds.append(str(words))
    after_heat = False
    for sample in _telling_samples(verdict):
        grounds.append(
            f"{_finding(sample, after_heat)} {_when(sample.at - verdict.moment, sample.time_known)}"
        )
        after_heat = sample.shows_heat
    if verdict.stood_at is not None:
        grounds.append(_("she stood to back pressure %s") % _when(verdict.stood_at - verdict.moment, True))
    sentences = [capfirst(", ".join(grounds)) + ".", str(_REMARKS.get(verdict.reason, ""))]
    if verdict.stage == "unknown" and len(verdict.support) > 1:
        shares = (f"{CLASSES[stage].name.lower()} {share:.0%}" for stage, share in verdict.support.items())
        sentences.append(_("Possible: %s.") % ", ".join(shares))
    return " ".join(filter(None, sentences))


def _telling_samples(verdict: Verdict) -> list[Sample]:
    """The nearest sample, her surge if it was caught, and as few more as give the answer that all do."""

    def leaves(drawn: list[tuple[Sample, int]]) -> int:
        return hours.fitting(verdict.moment, drawn)

    rest = sorted(verdict.drawn, key=lambda one: abs(one[0].at - verdict.moment))
    goal = hours.support(leaves(rest))
    chosen, rest = rest[:1], rest[1:]
    if goal and (surge := next((one for one in rest if one[0].shows_heat and one[0].surge), None)):
        chosen.append(surge)
        rest.remove(surge)
    while rest and hours.support(leaves(chosen)) != goal:
        chosen.append(min(rest, key=lambda one: leaves([*chosen, one]).bit_count()))
        rest.remove(chosen[-1])
    return sorted((sample for sample, _hours in chosen), key=lambda sample: sample.at)


def _finding(sample: Sample, after_heat: bool) -> str:
    if sample.level is None:
        return _("P4 not luteal") if P4.LUTEAL not in sample.p4 else _("P4 unclear")
    if sample.level is P4.LUTEAL:
        return _("P4 luteal")
    if sample.level is P4.INTERMEDIATE:
        return {True: _("P4 rising"), False: _("P4 falling"), None: _("P4 intermediate")}[sample.rising]
    if sample.surge:
        return _("LH surge")
    if sample.e2_high:
        return _("E2 high with P4 low") if sample.surge is None else _("E2 high with P4 low and no LH surge")
    if after_heat:
        return _("P4 still low") if sample.e2_high is None else _("E2 down and P4 still low")
    return _("all three low") if sample.e2_high is sample.surge is False else _("P4 low")


def _when(seconds: float, time_known: bool) -> str:
    count = round(abs(seconds) / HOUR)
    if not time_known:
        if count <= 12:
            return _("that day")
        return (_("about %d h earlier") if seconds < 0 else _("about %d h later")) % count
    if not count:
        return _("at this time")
    return (_("%d h earlier") if seconds < 0 else _("%d h later")) % count

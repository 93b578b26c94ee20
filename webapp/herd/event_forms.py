from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from labeling.herd.events import MAX_NOTE_LENGTH, Entry
from labeling.herd.models import Placement
from labeling.herd.vocabulary import FINDINGS, EventKind
from webapp.forms import Form, typed_input
from webapp.herd.fields import WhenField
from webapp.herd.forms import HerdForm, PenField


def outcomes_of(kind: str) -> list[tuple[str, Any]]:
    """A kind with each of its findings, as one choice."""
    findings = [(f"{kind}:{finding}", finding.label) for finding in FINDINGS.get(kind, [])]
    return findings or [(f"{kind}:", EventKind(kind).label)]


def _every_outcome() -> Iterator[tuple[str, Any]]:
    for kind in EventKind:
        for value, label in outcomes_of(kind):
            yield value, f"{kind.label}: {label}" if kind in FINDINGS else label


class EventDetailsForm(Form):
    at = WhenField(label=_("When"))
    until = forms.DateField(
        label=_("Last dose, if it is a course"), required=False, widget=typed_input("date")
    )
    boar_present = forms.BooleanField(label=_("A boar was present"), required=False)
    note = forms.CharField(label=_("Note"), max_length=MAX_NOTE_LENGTH, required=False)

    def entry(self, pig_id: int, outcome: str) -> Entry:
        sent = self.cleaned_data
        kind, finding = outcome.split(":")
        until = sent["until"] if kind == EventKind.TREATMENT else None
        with_boar = sent["boar_present"] and kind == EventKind.BACK_PRESSURE
        return Entry(pig_id, kind, sent["at"], finding, until, with_boar, sent["note"])


class EventForm(EventDetailsForm):
    pig = forms.CharField(
        label=_("Pigs' tags"),
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One or many, between spaces, commas or lines."),
    )
    outcome = forms.ChoiceField(label=_("Event"), choices=lambda: list(_every_outcome()))

    field_order = ["pig", "outcome"]


class RowChoiceForm(HerdForm, Form):
    pen = PenField(empty_label=None, required=False, widget=forms.Select({"aria-label": _("Pen")}))
    kind = forms.ChoiceField(
        choices=EventKind.choices, required=False, widget=forms.Select({"aria-label": _("Event")})
    )


class RowForm(EventDetailsForm):
    def __init__(self, placements: Sequence[Placement], kind: str, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.placements, self.outcomes = placements, outcomes_of(kind)
        for placement in placements:
            self.fields[f"sow-{placement.pig_id}"] = forms.ChoiceField(choices=self.outcomes, required=False)

    def clean(self) -> None:
        if any(name.startswith("sow-") and name not in self.fields for name in self.data if self.data[name]):
            raise forms.ValidationError(
                _("A pig has left this pen meanwhile. Check the list, and save again.")
            )

    def rows(self) -> list[tuple[Placement, forms.BoundField]]:
        return [(placement, self[f"sow-{placement.pig_id}"]) for placement in self.placements]

    def entries(self) -> list[Entry]:
        chosen = ((placement.pig_id, self.cleaned_data[field.name]) for placement, field in self.rows())
        return [self.entry(pig_id, outcome) for pig_id, outcome in chosen if outcome]


class EventFilterForm(Form):
    search = forms.CharField(required=False)
    kind = forms.ChoiceField(
        choices=[("", _("Every event")), *EventKind.choices, ("withdrawn", _("Withdrawn"))],
        required=False,
        widget=forms.Select({"aria-label": _("Which events")}),
    )

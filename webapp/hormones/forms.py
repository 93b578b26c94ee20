from datetime import datetime
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm
from labeling.hormones.services import Reading
from labeling.hormones.units import UNITS
from webapp.forms import Form, typed_input
from webapp.herd.forms import PigField


class DrawForm(Form):
    date = forms.DateField(label=_("Drawn on"), widget=typed_input("date"))
    time = forms.TimeField(label=_("At (if known)"), required=False, widget=typed_input("time"))
    assay = forms.CharField(label=_("Lab or kit (optional)"), max_length=100, required=False)

    def __init__(self, farm: Farm, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["pig"] = PigField(farm, label=_("Pig's tag"))
        for analyte, units in UNITS.items():
            self.fields[analyte] = forms.CharField(
                label=analyte, max_length=20, required=False, widget=forms.TextInput({"autocomplete": "off"})
            )
            self.fields[f"{analyte}_unit"] = forms.ChoiceField(
                choices=[(unit, unit) for unit in units],
                widget=forms.Select({"aria-label": _("%s unit") % analyte}),
            )

    def clean(self) -> None:
        day, clock = self.cleaned_data.get("date"), self.cleaned_data.get("time")
        self.cleaned_data["drawn"] = (
            from_current_timezone(datetime.combine(day, clock)) if day and clock else day
        )

    def analytes(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[analyte], self[f"{analyte}_unit"]) for analyte in UNITS]

    def readings(self) -> list[Reading]:
        sent = self.cleaned_data
        return [
            Reading(analyte, sent[analyte], sent[f"{analyte}_unit"]) for analyte in UNITS if sent[analyte]
        ]

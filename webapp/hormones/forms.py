from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm
from labeling.herd.models import Pig
from labeling.herd.wearers import Wearers
from labeling.hormones.models import LabResult
from labeling.hormones.planning import LONGEST_REASON
from labeling.hormones.rounds import local_moment
from labeling.hormones.services import bound_of
from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import LONGEST_TEXT
from labeling.times import check_year
from webapp.forms import Form, typed_input


class CorrectionForm(Form):
    value = forms.CharField(label=_("Result"), max_length=LONGEST_TEXT)
    unit = forms.ChoiceField(label=_("Unit"))
    pig = forms.CharField(label=_("Pig's tag"), max_length=40)
    assay = forms.CharField(label=_("Assay or kit"), max_length=100, required=False)
    date = forms.DateField(label=_("Drawn on"), widget=typed_input("date"))
    time = forms.TimeField(label=_("At (if known)"), required=False, widget=typed_input("time"))
    bound = forms.CharField(
        label=_("Limit or cut"), help_text=_("Only for ND, low or high."), max_length=20, required=False
    )
    reason = forms.CharField(label=_("Reason"), max_length=LONGEST_REASON)
    confirmed = forms.BooleanField(label=_("The value and its unit are right"), required=False)

    def __init__(self, result: LabResult, *args: Any) -> None:
        self.result, drawn = result, timezone.localtime(result.drawn_at)
        initial = {
            "value": result.reported_text,
            "unit": unit_named(result.reported_unit) or result.unit,
            "pig": result.pig.name,
            "assay": result.assay,
            "date": drawn.date().isoformat(),
            "time": drawn.strftime("%H:%M") if result.time_known else "",
            "bound": bound_of(result),
        }
        super().__init__(*args, initial=initial)
        units = [(unit, unit) for unit in UNITS[result.analyte]]
        self.fields["unit"] = forms.ChoiceField(label=_("Unit"), choices=units)

    def changes(self, farm: Farm) -> dict[str, Any]:
        """What was left as it stood is not passed on, so a draw keeps its seconds and a pig her old tags."""
        sent = dict(self.cleaned_data)
        day, clock, tag = sent.pop("date"), sent.pop("time"), sent.pop("pig")
        check_year(day, "date")
        if (day.isoformat(), clock.strftime("%H:%M") if clock else "") != (
            self.initial["date"],
            self.initial["time"],
        ):
            sent["drawn"] = local_moment(day, clock, farm.zone) if clock else day
        if tag != self.initial["pig"]:
            sent["pig"] = Pig.objects.get(pk=Wearers(farm).pig_id(tag, sent.get("drawn", self.result.drawn)))
        return sent

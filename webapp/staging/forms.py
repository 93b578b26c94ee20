from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from labeling.staging.evidence import CutOffs
from labeling.staging.hours import STAGES
from labeling.staging.levels import LITERATURE
from labeling.vocabulary import CLASSES
from webapp.forms import Form, typed_input

LINES = {
    "p4_low": _("P4 is low below (ng/mL)"),
    "p4_luteal": _("P4 is luteal from (ng/mL)"),
    "e2_times_baseline": _("E2 is high from (times her baseline)"),
    "e2_least": _("and E2 is at least (pg/mL)"),
    "e2_low_without_baseline": _("With no baseline, E2 is low below (pg/mL)"),
    "e2_high_without_baseline": _("With no baseline, E2 is high from (pg/mL)"),
    "lh_times_baseline": _("LH surges from (times her baseline)"),
    "lh_least": _("and LH, if by mass, is at least (ng/mL)"),
}


class CutOffsForm(Form):
    ignored = forms.BooleanField(
        label=_("Do not stage from this assay"),
        help_text=_("For a kit that is not valid for pigs. Its results still show on the charts."),
        required=False,
    )
    note = forms.CharField(label=_("Where these come from (optional)"), max_length=500, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in LINES.items():
            default = _("Literature: %g") % getattr(LITERATURE, name)
            self.fields[name] = forms.FloatField(label=label, help_text=default)

    def lines(self) -> list[forms.BoundField]:
        return [self[name] for name in LINES]

    def cut_offs(self) -> CutOffs:
        return CutOffs(not self.cleaned_data["ignored"], **{name: self.cleaned_data[name] for name in LINES})


class MomentField(forms.DateTimeField):
    widget = typed_input("datetime-local")

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        try:
            return moment and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None


class SpanForm(Form):
    since = MomentField(label=_("From"))
    until = MomentField(label=_("To"))
    stage = forms.ChoiceField(
        label=_("Stage"),
        choices=[("", _("The hormones' stage at each frame")), *((key, CLASSES[key].name) for key in STAGES)],
        required=False,
    )
    reason = forms.CharField(label=_("Reason, if against them"), max_length=500, required=False)

    def clean_until(self) -> Any:
        """The picker has minutes, and the last one is meant whole."""
        return self.cleaned_data["until"].replace(second=59, microsecond=999_999)

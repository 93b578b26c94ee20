from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.herd.identifiers import STATED_REASONS
from labeling.herd.models import Camera, Identifier, Pen, Pig
from labeling.herd.periods import When
from labeling.herd.pigs import pig_wearing
from webapp.forms import Form, ModelForm, PlainLabels, typed_input
from webapp.herd.fields import WhenField


class PigField(forms.CharField):
    """A pig, typed as her tag. A herd is too large for a list, so `herd/pig_options.html` suggests tags.

    `times` gives those of her pictures, since the number may have been another pig's then.
    """

    def __init__(self, farm: Farm, times: Callable[[], Iterable[When | None]] = list, **options: Any) -> None:
        self.farm, self.times = farm, times
        suggestions = {
            "list": "pig-options",
            "autocomplete": "off",
            "hx-get": reverse("pig-options", args=[farm.pk]),
            "hx-trigger": "focus once, input changed delay:150ms",
            "hx-target": "#pig-options",
        }
        super().__init__(max_length=40, widget=forms.TextInput(suggestions), **options)

    def clean(self, value: Any) -> Pig | None:
        tag = super().clean(value)
        try:
            return pig_wearing(self.farm, tag, self.times()) if tag else None
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from None


class PenField(forms.ModelChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(Pen.objects.none(), **{"label": _("Pen"), **options})


class HerdForm(PlainLabels):
    """Offers the farm's own pens."""

    def __init__(self, farm: Farm, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.farm = farm
        if isinstance(pen := self.fields.get("pen"), forms.ModelChoiceField):
            pen.queryset = Pen.objects.filter(farm=farm)


class PigDetailsForm(HerdForm, ModelForm):
    class Meta:
        model = Pig
        fields = ["sex", "breed", "birth_date", "parity", "provisional"]
        widgets = {"birth_date": typed_input("date")}
        help_texts = {
            "provisional": _("It is not yet certain who she is. She may be a pig already on record.")
        }


class PigForm(PigDetailsForm):
    rfid = forms.CharField(label=_("Electronic tag"), max_length=60, required=False)
    pen = PenField(required=False, empty_label=_("None"))
    stall = forms.CharField(label=_("Stall"), max_length=20, required=False)
    since = WhenField(
        label=_("In this place since"),
        required=False,
        help_text=_("Leave it empty if she has been there for as long as your footage goes back."),
    )

    class Meta(PigDetailsForm.Meta):
        fields = [
            "name",
            "rfid",
            "sex",
            "breed",
            "birth_date",
            "parity",
            "pen",
            "stall",
            "since",
            "provisional",
        ]


class PigFilterForm(HerdForm, Form):
    search = forms.CharField(required=False)
    pen = PenField(required=False, empty_label=_("Every pen"), widget=forms.Select({"aria-label": _("Pen")}))
    show = forms.ChoiceField(
        choices=[
            ("", _("In the herd")),
            ("provisional", _("Provisional")),
            ("removed", _("Removed")),
            ("all", _("All")),
        ],
        required=False,
        widget=forms.Select({"aria-label": _("Which pigs")}),
    )


class PenForm(HerdForm, ModelForm):
    class Meta:
        model = Pen
        fields = ["name"]
        labels = {"name": _("Pen name")}


class CameraForm(HerdForm, ModelForm):
    pen = PenField(label=_("Looks at"), required=False, empty_label=_("None"))

    class Meta:
        model = Camera
        fields = ["name", "pen"]
        labels = {"name": _("Camera name")}


def _ear() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Ear"), choices=[("", _("Not noted")), *Identifier.Ear.choices], required=False
    )


REASONS = [(reason.value, reason.label) for reason in STATED_REASONS]


class NewTagForm(Form):
    kind = forms.ChoiceField(label=_("Kind"), choices=Identifier.Kind.choices)
    value = forms.CharField(
        label=_("Number"),
        max_length=60,
        help_text=_(
            "An electronic tag in any spelling of its reader; a notch as litter-piglet, such as 14-6."
        ),
    )
    ear = _ear()
    since = WhenField(
        label=_("Put on"), required=False, help_text=_("Leave it empty if she has always had it.")
    )
    replaces = forms.ModelChoiceField(
        Identifier.objects.none(),
        label=_("In place of"),
        required=False,
        empty_label=_("None: she keeps the others"),
    )
    reason = forms.ChoiceField(
        label=_("The old one was"), choices=REASONS, initial=Identifier.Reason.REPLACED
    )

    def __init__(self, pig: Pig, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        replaces: Any = self.fields["replaces"]
        replaces.queryset = pig.identifiers.filter(until=None)
        replaces.label_from_instance = lambda tag: f"{tag.get_kind_display()} {tag.value}"


class TagOffForm(Form):
    until = WhenField(label=_("Came off"), help_text=_("Its number is free for another pig from then."))
    reason = forms.ChoiceField(label=_("It was"), choices=REASONS)


class TagForm(Form):
    value = forms.CharField(label=_("Number"), max_length=60)
    ear = _ear()
    since = WhenField(label=_("Put on"), required=False)
    until = WhenField(label=_("Came off"), required=False)
    reason = forms.ChoiceField(
        label=_("If it came off, it was"), choices=[("", ""), *REASONS], required=False
    )


MOVE_TIME_HELP = _("Without the time, the stalls' cameras name nobody on that day.")


class MoveForm(HerdForm, Form):
    pen = PenField(required=False, empty_label=_("Not known"))
    stall = forms.CharField(label=_("Stall"), max_length=20, required=False)
    at = WhenField(label=_("Moved"), help_text=MOVE_TIME_HELP)


class MoveInForm(Form):
    pigs = forms.CharField(
        label=_("Pigs"),
        max_length=20_000,
        widget=forms.Textarea({"rows": 6, "placeholder": "1041, 12\n1187, 13"}),
        help_text=_(
            "One to a line: her tag, then a comma and her stall. Two columns of a spreadsheet can be pasted."
        ),
    )
    at = WhenField(label=_("Moved"), help_text=MOVE_TIME_HELP)


class PlacementForm(HerdForm, Form):
    pen = PenField(empty_label=None)
    stall = forms.CharField(label=_("Stall"), max_length=20, required=False)
    since = WhenField(label=_("Since"), required=False, help_text=_("Her stay before this one ends then."))

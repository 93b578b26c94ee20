from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.herd.models import Camera, Pen, Pig
from labeling.herd.pigs import PIG_FIELDS, pig_wearing
from webapp.forms import ModelForm, typed_input


class PigField(forms.CharField):
    """A pig, typed as her tag. A herd is too large for a list, so `herd/pig_options.html` suggests tags."""

    def __init__(self, farm: Farm, **options: Any) -> None:
        self.farm = farm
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
            return pig_wearing(self.farm, tag) if tag else None
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from None


class HerdForm(ModelForm):
    def __init__(self, farm: Farm, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if isinstance(pen := self.fields.get("pen"), forms.ModelChoiceField):
            pen.queryset, pen.empty_label = Pen.objects.filter(farm=farm), _("None")


class PigForm(HerdForm):
    rfid = forms.CharField(label=_("Electronic tag"), max_length=40, required=False)
    pen = forms.ModelChoiceField(Pen.objects.none(), label=_("Pen"), required=False)
    stall = forms.CharField(label=_("Stall"), max_length=20, required=False)

    class Meta:
        model = Pig
        fields = PIG_FIELDS
        widgets = {"birth_date": typed_input("date")}


class PenForm(HerdForm):
    class Meta:
        model = Pen
        fields = ["name"]
        labels = {"name": _("Pen name")}


class CameraForm(HerdForm):
    class Meta:
        model = Camera
        fields = ["name", "pen"]
        labels = {"name": _("Camera name"), "pen": _("Looks at")}

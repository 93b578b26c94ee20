from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm
from labeling.blind.batches import LARGEST, possible_readers
from labeling.blind.choosing import Choice
from labeling.herd.models import Camera, Pen
from webapp.forms import Form, typed_input


class BatchForm(Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    size = forms.IntegerField(label=_("Eyes"), min_value=1, max_value=LARGEST, initial=100)
    since = forms.DateField(label=_("Taken from"), required=False, widget=typed_input("date"))
    until = forms.DateField(label=_("To"), required=False, widget=typed_input("date"))
    camera = forms.ModelChoiceField(
        Camera.objects.all(), label=_("Camera"), required=False, empty_label=_("Any")
    )
    pen = forms.ModelChoiceField(Pen.objects.all(), label=_("Pen"), required=False, empty_label=_("Any"))
    even_stages = forms.BooleanField(
        label=_("Draw evenly from the four stages"),
        help_text=_("Otherwise most eyes will be from sows not in estrus."),
        required=False,
        initial=True,
    )
    firm_only = forms.BooleanField(label=_("Only where the hormones are firm"), required=False)
    accepted_only = forms.BooleanField(label=_("Only frames accepted in review"), required=False)

    def __init__(self, farm: Farm, *args: Any) -> None:
        super().__init__(*args)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = field.queryset.filter(farm=farm)
        members = {str(member.pk): member for member in possible_readers(farm)}
        self.fields["readers"] = forms.TypedMultipleChoiceField(
            label=_("Readers"),
            help_text=_("Best are people who have not seen these sows' results."),
            choices=[(pk, member.user.name) for pk, member in members.items()],
            coerce=members.__getitem__,
            widget=forms.CheckboxSelectMultiple,
        )


def batch_arguments(sent: dict[str, Any]) -> dict[str, Any]:
    """For `make_batch`, from the flat fields of the form or the API."""
    choice = dict(sent)
    return {name: choice.pop(name) for name in ("name", "size", "readers")} | {"choice": Choice(**choice)}

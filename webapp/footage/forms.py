from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from labeling.accounts.models import Farm
from labeling.footage.models import Upload
from labeling.footage.uploads import suggest_class
from labeling.herd.models import Camera
from labeling.vocabulary import Task, classes_of
from webapp.forms import Form, typed_input
from webapp.herd.forms import PigField

LEAVE_OUT = "-"


class UploadForm(Form):
    task = forms.ChoiceField(
        label=_("What is to be labelled?"), choices=Task.choices, widget=forms.RadioSelect
    )
    taken_at = forms.DateTimeField(
        label=_("Taken at"),
        help_text=_("For pictures that do not say so themselves."),
        required=False,
        widget=typed_input("datetime-local"),
    )

    def __init__(self, farm: Farm, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["camera"] = forms.ModelChoiceField(
            Camera.objects.filter(farm=farm), label=_("Camera"), required=False, empty_label=_("Not known")
        )
        self.fields["pig"] = PigField(
            farm, label=_("Sow's tag"), help_text=_("If all the eyes are one sow's."), required=False
        )


class MappingForm(Form):
    def __init__(self, upload: Upload, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.names = [name for name, _count in upload.classes]
        ours = [(key, label.name) for key, label in classes_of(upload.task).items()]
        for number, (name, count) in enumerate(upload.classes):
            self.fields[f"class_{number}"] = forms.ChoiceField(
                label=name,
                help_text=ngettext("%d object", "%d objects", count) % count,
                choices=[("", _("Choose…")), *ours, (LEAVE_OUT, _("Leave these out"))],
                initial=suggest_class(upload.task, name),
            )
        if count := upload.empty_images:
            self.fields["empty_is_labelled"] = forms.BooleanField(
                label=ngettext(
                    "The %d image listed without objects really is empty",
                    "The %d images listed without objects really are empty",
                    count,
                )
                % count,
                help_text=_("Otherwise they wait to be labelled."),
                required=False,
            )

    def mapping(self) -> dict[str, Any]:
        chosen = (self.cleaned_data[f"class_{number}"] for number in range(len(self.names)))
        return {
            "class_map": {
                name: "" if ours == LEAVE_OUT else ours for name, ours in zip(self.names, chosen, strict=True)
            },
            "empty_is_labelled": self.cleaned_data.get("empty_is_labelled", False),
        }

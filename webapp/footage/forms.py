import base64
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from inference.video.clocks import reading_in_path
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.footage.choices import FOLDER, NAME_PARTS, suggest_choices, tag_in
from labeling.footage.contents import Contents
from labeling.footage.models import Upload
from labeling.footage.planning import tag_of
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
    dry_run = forms.BooleanField(
        label=_("Show me first what would be added"),
        help_text=_("Then sows and times can be taken from the files' names. Labels always wait for you."),
        required=False,
    )

    def __init__(self, farm: Farm, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["camera"] = forms.ModelChoiceField(
            Camera.objects.filter(farm=farm), label=_("Camera"), required=False, empty_label=_("Not known")
        )
        self.fields["pig"] = PigField(
            farm,
            lambda: [self.cleaned_data.get("taken_at")],
            label=_("Sow's tag"),
            help_text=_("If all the eyes are one sow's."),
            required=False,
        )


class MappingForm(Form):
    """Offers only the choices that this upload has."""

    def __init__(self, member: Member, upload: Upload, contents: Contents, *args: Any) -> None:
        super().__init__(*args)
        self.classes, self.samples = upload.classes, contents.samples
        suggested = suggest_choices(upload, contents)
        ours = [(key, label.name) for key, label in classes_of(upload.task).items()]
        for number, (name, _count) in enumerate(upload.classes):
            self.fields[f"class_{number}"] = forms.ChoiceField(
                label=name,
                choices=[("", _("Choose…")), *ours, (LEAVE_OUT, _("Leave these out"))],
                initial=suggested.class_map.get(name),
            )
        if upload.classes and not suggested.as_prelabels:
            self.fields["as_prelabels"] = forms.TypedChoiceField(
                label=_("Bring them in as"),
                choices=[
                    ("no", _("Finished labels, in my name")),
                    ("yes", _("Pre-labels, for a person to check")),
                ],
                coerce=lambda answer: answer == "yes",
                initial="no",
                widget=forms.RadioSelect,
            )
        if count := upload.empty_images:
            label = ngettext(
                "The %d image listed without objects really is empty",
                "The %d images listed without objects really are empty",
                count,
            )
            help_text = _("Otherwise they wait to be labelled.")
            self._tick("empty_is_labelled", label % count, help_text, suggested.empty_is_labelled)
        self._offer_names(upload, [entry.path for entry in contents.entries])
        if member.may[Action.EDIT_HERD] and _names_pigs(contents):
            help_text = _("They are provisional until you confirm or merge them.")
            self._tick("add_pigs", _("Add pigs that the labels name and the herd lacks"), help_text, True)

    def class_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "field": self[f"class_{number}"],
                "count": count,
                "samples": map(data_url, self.samples.get(name, [])),
            }
            for number, (name, count) in enumerate(self.classes)
        ]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("class_")]

    def chosen(self) -> dict[str, Any]:
        """As far as it is filled in."""
        if not self.is_bound:
            return {}
        self.is_valid()
        values = dict(self.cleaned_data)
        picked = {
            name: values.pop(f"class_{number}", None) for number, (name, _count) in enumerate(self.classes)
        }
        return values | {
            "class_map": {name: "" if ours == LEAVE_OUT else ours for name, ours in picked.items()}
        }

    def _tick(self, name: str, label: Any, help_text: Any, initial: bool) -> None:
        self.fields[name] = forms.BooleanField(
            label=label, help_text=help_text, initial=initial, required=False
        )

    def _offer_names(self, upload: Upload, paths: list[str]) -> None:
        if paths and upload.task == Task.EYES:
            places = {FOLDER: _("The folder's name")} | {
                part: _("Part %s of the file's name") % part for part in NAME_PARTS
            }
            examples = [
                (part, f"{text}: {tag}") for part, text in places.items() if (tag := tag_in(paths[0], part))
            ]
            self.fields["pig_from"] = forms.ChoiceField(
                label=_("Take each sow's tag from"),
                choices=[("", _("Not from the name")), *examples],
                help_text=_("Shown for %s") % escape(paths[0]),
                required=False,
            )
        if dated := next(((path, time) for path in paths if (time := reading_in_path(path))), None):
            example = {
                "name": escape(dated[0].rpartition("/")[2]),
                "time": date_format(dated[1], "j M Y H:i:s"),
            }
            help_text = _("%(name)s would be %(time)s on the camera's clock.") % example
            self._tick("time_from_names", _("Take times from the files' names"), help_text, False)


def _names_pigs(contents: Contents) -> bool:
    images = (entry.labels for entry in contents.entries if entry.labels)
    return any(image.pig or any(map(tag_of, image.objects)) for image in images)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"

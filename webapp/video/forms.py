import re
from datetime import datetime
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone
from django.utils.translation import gettext_lazy as _

from inference.video.settings import to_pixels, to_shares
from labeling.accounts.farms import time_zones
from labeling.accounts.models import Farm
from labeling.herd.models import Camera
from labeling.video.models import CameraSettings, Clip
from labeling.video.setup import FIELDS
from labeling.vocabulary import Task
from webapp.forms import Form, ModelForm
from webapp.herd.forms import PigField

BOXES = {"region": _("Region"), "clock_mask": _("Clock")}


def camera_field(farm: Farm, **options: Any) -> forms.ModelChoiceField:
    return forms.ModelChoiceField(Camera.objects.filter(farm=farm), label=_("Camera"), **options)


class SubjectForm(Form):
    def __init__(self, clip: Clip, data: Any) -> None:
        super().__init__(data, initial={"camera": clip.camera_id, "pig": clip.pig and clip.pig.name})
        self.fields["camera"] = camera_field(clip.farm, required=False, empty_label=_("Not known"))
        if clip.task == Task.EYES:
            self.fields["pig"] = PigField(
                clip.farm, lambda: [clip.started_at], label=_("Sow's tag"), required=False
            )


class TimeForm(Form):
    kind = forms.ChoiceField(
        choices=[("clock_reading", _("Its clock showed")), ("started_at", _("It really was"))],
        initial="clock_reading",
        widget=forms.RadioSelect,
    )
    time = forms.CharField(
        label=_("At its first picture"),
        help_text=_("Leave it empty if nobody knows."),
        required=False,
        widget=forms.TextInput({"type": "datetime-local", "step": "1"}),
    )

    def clean_time(self) -> datetime | None:
        if not (text := self.cleaned_data["time"]):
            return None
        try:
            time = datetime.fromisoformat(text).replace(tzinfo=None)
        except ValueError:
            raise forms.ValidationError(_("Enter a date and a time.")) from None
        return from_current_timezone(time) if self.cleaned_data.get("kind") == "started_at" else time

    def correction(self) -> dict[str, Any]:
        time = self.cleaned_data["time"]
        return {self.cleaned_data["kind"] if time else "started_at": time}


class RetentionForm(Form):
    days = forms.IntegerField(label=_("Days to keep a video's file after its frames were taken"))


class SamplingForm(Form):
    threshold = forms.FloatField(required=False)
    remember = forms.BooleanField(required=False)
    minute = forms.FloatField(required=False)


class CameraSettingsForm(ModelForm):
    """Its boxes are in the pixels of the picture shown."""

    time_zone = forms.ChoiceField(label=_("Time zone of its clock"), required=False)
    move_earlier = forms.BooleanField(
        label=_("Also move the frames already here"),
        help_text=_("Untick it if the clock was changed and the earlier times are right."),
        initial=True,
        required=False,
    )

    class Meta:
        model = CameraSettings
        fields = [name for name in FIELDS if name not in BOXES]
        help_texts = {
            "threshold": _("A frame this like the last one kept is dropped. Higher keeps more; 1 keeps all."),
            "keep_every": _("Likeness cannot see an eye or a tag change. 0: never."),
            "channel": _("Files named ch01_… are then known as channel 1's."),
            "clock_ahead": _("Negative if it is behind."),
        }

    def __init__(
        self, settings: CameraSettings, size: tuple[int, int] | None, data: Any, **initial: Any
    ) -> None:
        super().__init__(data, initial={name: getattr(settings, name) for name in FIELDS} | initial)
        self.size = size
        zones = [
            ("", _("The farm's (%s)") % settings.farm.time_zone),
            *((name, name) for name in time_zones()),
        ]
        self.fields["time_zone"].choices = zones  # type: ignore[attr-defined]
        for name, label in BOXES.items() if size else ():
            box = getattr(settings, name)
            self.initial[name] = ",".join(map(str, to_pixels(box, *size))) if box and size else ""
            widget = forms.TextInput({"placeholder": _("x,y,width,height")})
            self.fields[name] = forms.CharField(label=label, required=False, widget=widget)

    def clean(self) -> dict[str, Any]:
        """A box that was not touched is left as it is, since it may have been drawn at another size."""
        for name in BOXES:
            text = self.cleaned_data.pop(name, "")
            if name not in self.changed_data or not self.size:
                continue
            if found := re.fullmatch(r"\D+".join([r"(\d{1,6})"] * 4), text):
                x, y, width, height = map(int, found.groups())
                self.cleaned_data[name] = to_shares((x, y, width, height), *self.size)
            elif text:
                self.add_error(name, _("Draw it, or type four numbers: x,y,width,height."))
            else:
                self.cleaned_data[name] = None
        return self.cleaned_data

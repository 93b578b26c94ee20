from django import forms
from django.utils.translation import gettext_lazy as _

from labeling.training.services import MAX_MINUTES, MIN_MINUTES
from webapp.forms import Form


class RetrainForm(Form):
    minutes = forms.FloatField(
        label=_("Minutes to train"), min_value=MIN_MINUTES, max_value=MAX_MINUTES, required=False
    )
    all_frames = forms.BooleanField(
        label=_("Learn from all frames"),
        help_text=_("None are kept back to test it, so the model gets no score."),
        required=False,
    )

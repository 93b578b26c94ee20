from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from labeling.accounts.farms import time_zones
from labeling.accounts.invitations import NewUser
from labeling.accounts.models import ApiToken, Farm, Invitation, User
from labeling.accounts.roles import DESCRIPTIONS, Role
from webapp.forms import Form, ModelForm, PlainLabels


def time_zone_field(**attributes: bool) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("Blood draws and frames are entered and shown by this clock."),
        choices=lambda: [("", ""), *((name, name.replace("_", " ")) for name in time_zones())],
        widget=forms.Select({f"data-{name}": value for name, value in attributes.items()}),
    )


class LoginForm(PlainLabels, auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match."),
    }


class PasswordForm(PlainLabels, auth_forms.PasswordChangeForm):
    pass


class JoinForm(ModelForm):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 10 characters."),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    class Meta:
        model = User
        fields = ["name", "username"]
        widgets = {"username": forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})}

    def new_user(self) -> NewUser:
        return NewUser(*(self.cleaned_data[name] for name in ("name", "username", "password")))


class SetupForm(JoinForm):
    farm_name = forms.CharField(label=_("Farm name"), max_length=100)
    time_zone = time_zone_field(guess=True)


class FarmForm(ModelForm):
    time_zone = time_zone_field()

    class Meta:
        model = Farm
        fields = ["name", "time_zone", "works_alone"]
        help_texts = {"works_alone": _("For a farm where one person does everything.")}


class RolesForm(Form):
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=lambda: [(role, f"{role.label}: {DESCRIPTIONS[role]}") for role in Role],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one role.")},
    )


class InvitationForm(ModelForm):
    roles = RolesForm.base_fields["roles"]

    class Meta:
        model = Invitation
        fields = ["name"]


class TokenForm(ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]

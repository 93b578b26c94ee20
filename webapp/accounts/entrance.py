"""Pages for getting in, and a person's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from labeling.accounts import invitations, tokens
from labeling.accounts.models import User
from webapp.access import user_of
from webapp.accounts.forms import JoinForm, LoginForm, PasswordForm, SetupForm, TokenForm
from webapp.forms import Form, posted, refusals_shown_on

log_in = LoginView.as_view(
    template_name="accounts/login.html",
    form_class=LoginForm,
    extra_context={"is_set_up": lambda: User.objects.exists()},
)


@login_required
def start(request: HttpRequest) -> HttpResponse:
    memberships = user_of(request).memberships.order_by("farm__simulated", "pk")
    if member := memberships.filter(farm=request.session.get("farm")).first() or memberships.first():
        return redirect("home", member.farm_id)
    return render(request, "accounts/no_farm.html")


def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not invitations.find_invitation(secret, for_setup=True):
        return render(request, "accounts/spent_link.html", status=404)
    form = SetupForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            farm_name, time_zone = form.cleaned_data["farm_name"], form.cleaned_data["time_zone"]
            admin = invitations.set_up_site(secret, form.new_user(), farm_name=farm_name, time_zone=time_zone)
            login(request, admin.user)
            return redirect("home", admin.farm_id)
    return render(request, "accounts/setup.html", {"form": form})


def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invitation := invitations.find_invitation(secret, for_setup=False)):
        return render(request, "accounts/spent_link.html", status=404)
    kind = Form if request.user.is_authenticated else JoinForm
    form = kind(posted(request), initial={"name": invitation.name})
    if form.is_valid():
        with refusals_shown_on(form):
            person = form.new_user() if isinstance(form, JoinForm) else user_of(request)
            member = invitations.accept_invitation(secret, person)
            if not request.user.is_authenticated:
                login(request, member.user)
            return redirect("home", member.farm_id)
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    password_form = PasswordForm(user, posted(request, "change_password"))
    password_form.fields["old_password"].widget.attrs["autofocus"] = False
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("account")
    token_form, secret = TokenForm(posted(request, "make_token")), None
    if token_form.is_valid():
        _token, secret = tokens.create_token(user, **token_form.cleaned_data)
        token_form = TokenForm()
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "secret": secret,
        "tokens": user.tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(user_of(request), pk)
    return redirect("account")

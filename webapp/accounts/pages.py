"""A farm's members and settings."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts import farms, invitations
from labeling.accounts.models import Invitation, Member
from labeling.accounts.roles import Action
from webapp.access import farm_button, farm_page
from webapp.accounts.forms import FarmForm, InvitationForm, RolesForm
from webapp.accounts.links import invitation_link
from webapp.environment import LOOPBACK
from webapp.forms import posted, refusals_shown_on


@farm_page(Action.MANAGE_FARM)
def members(request: HttpRequest, member: Member) -> HttpResponse:
    farm_form = FarmForm(posted(request, "save_farm"), initial=model_to_dict(member.farm), prefix="farm")
    if farm_form.is_valid():
        with refusals_shown_on(farm_form):
            farms.update_farm(member, **farm_form.cleaned_data)
            messages.success(request, _("The farm's settings have been saved."))
            return redirect("members", member.farm_id)
    form, invitation, link = InvitationForm(posted(request, "invite")), None, ""
    if form.is_valid():
        invitation, secret = invitations.invite(member, **form.cleaned_data)
        form, link = InvitationForm(), invitation_link(request, secret)
    context = {
        "form": form,
        "farm_form": farm_form,
        "new_invitation": invitation,
        "link": link,
        "link_is_local": urlsplit(link).hostname in LOOPBACK,
        "colleagues": Member.objects.filter(farm=member.farm).select_related("user").order_by("user__name"),
        "invitations": Invitation.objects.filter(farm=member.farm, expires_at__gt=timezone.now()).order_by(
            "pk"
        ),
    }
    return render(request, "accounts/members.html", context)


@farm_page(Action.MANAGE_FARM)
def edit_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    colleague = get_object_or_404(Member, farm=member.farm, pk=pk)
    form = RolesForm(posted(request), initial={"roles": colleague.roles})
    if form.is_valid():
        with refusals_shown_on(form):
            farms.set_roles(member, colleague, form.cleaned_data["roles"])
            return redirect("home" if colleague == member else "members", member.farm_id)
    return render(request, "accounts/member.html", {"form": form, "colleague": colleague})


@farm_button(Action.MANAGE_FARM)
def remove_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    colleague = get_object_or_404(Member, farm=member.farm, pk=pk)
    farms.remove_member(member, colleague)
    messages.success(request, _("%s is no longer a member.") % colleague.user.name)
    return redirect("start") if pk == member.pk else redirect("members", member.farm_id)


@farm_button(Action.MANAGE_FARM)
def withdraw_invitation(request: HttpRequest, member: Member, pk: int) -> None:
    invitations.withdraw_invitation(member, pk)

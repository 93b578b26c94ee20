from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.sample.services import open_sample_herd, remove_sample_herd
from webapp.access import farm_button


@farm_button(Action.MANAGE_FARM)
def open_sample(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("home", open_sample_herd(member).pk)


@farm_button(Action.MANAGE_FARM)
def remove_sample(request: HttpRequest, member: Member) -> HttpResponse:
    remove_sample_herd(member)
    messages.success(request, _("The sample herd has been removed."))
    return redirect("start")

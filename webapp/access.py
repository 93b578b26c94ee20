"""Who is asking, at which farm. Every farm page and API view comes through `enter_farm`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from inference.errors import InputError
from labeling.accounts.models import Member, User
from labeling.accounts.roles import Action
from labeling.vocabulary import Task

View = Callable[..., HttpResponseBase]


def enter_farm(user: Any, farm_id: int) -> Member:
    """To someone who is not a member, a farm does not exist."""
    member = get_object_or_404(Member.objects.select_related("farm"), user=user, farm=farm_id)
    member.user = user
    timezone.activate(member.farm.zone)
    return member


def user_of(request: HttpRequest) -> User:
    """For views that require a log-in."""
    return cast(User, request.user)


def farm_page(needs: Action, methods: tuple[str, ...] = ("GET", "HEAD", "POST")) -> Callable[[View], View]:
    """The view is given the member in place of the farm's id."""

    def decorate(view: View) -> View:
        @login_required
        @require_http_methods(list(methods))
        @wraps(view)
        def page(request: HttpRequest, farm_id: int, **arguments: Any) -> HttpResponseBase:
            member = enter_farm(request.user, farm_id)
            vars(request)["member"] = member
            member.require(needs)
            return view(request, member, **arguments)

        return page

    return decorate


def farm_button(needs: Action) -> Callable[[View | Callable[..., None]], View]:
    """A view that a button posts to. Unless it answers, the person lands back on their page."""

    def decorate(view: Callable[..., Any]) -> View:
        @farm_page(needs, methods=("POST",))
        @wraps(view)
        def button(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
            try:
                return view(request, member, **arguments) or _back(request, member)
            except InputError as error:
                messages.error(request, str(error))
                return _back(request, member)

        return button

    return decorate


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    page = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(page, {request.get_host()}):
        return redirect(page)
    return redirect("home", member.farm_id)


def page_context(request: HttpRequest) -> dict[str, Any]:
    member = vars(request).get("member")
    return {"member": member, "farm": member and member.farm, "tasks": Task.choices}

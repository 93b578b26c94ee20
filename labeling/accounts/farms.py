"""A farm's settings and members."""

from functools import cache
from zoneinfo import available_timezones

from django.db import transaction
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Invitation, Member
from labeling.accounts.roles import Action, Role
from labeling.errors import RefusedError
from labeling.history.services import apply_changes, record


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def check_time_zone(name: str) -> str:
    if name not in time_zones():
        raise RefusedError(_("Choose a time zone such as Europe/Berlin."), "time_zone")
    return name


def check_roles(roles: list[str]) -> list[str]:
    if not roles or not set(roles) <= set(Role.values):
        raise RefusedError(_("Choose at least one role."), "roles")
    return [role for role in Role.values if role in roles]


@transaction.atomic
def update_farm(member: Member, *, name: str, time_zone: str, works_alone: bool) -> Farm:
    member.require(Action.MANAGE_FARM)
    farm = Farm.objects.get(pk=member.farm_id)
    changes = apply_changes(farm, name=name, time_zone=check_time_zone(time_zone), works_alone=works_alone)
    farm.save()
    record(member, "farm.changed", farm, **changes)
    return farm


@transaction.atomic
def set_roles(member: Member, colleague: Member, roles: list[str]) -> Member:
    member.require(Action.MANAGE_FARM, colleague)
    if Role.ADMIN not in roles:
        _step_down(colleague)
    changes = apply_changes(colleague, roles=check_roles(roles))
    colleague.save(update_fields=["roles"])
    record(member, "member.changed", colleague, **changes)
    return colleague


@transaction.atomic
def remove_member(member: Member, colleague: Member) -> None:
    """Their labels stay, under their name."""
    member.require(Action.MANAGE_FARM, colleague)
    _step_down(colleague)
    record(member, "member.removed", colleague, name=colleague.user.name)
    colleague.delete()
    events.publish(member.farm_id, "members")


def _step_down(colleague: Member) -> None:
    colleague.farm.lock()
    others = Member.objects.filter(farm=colleague.farm).exclude(pk=colleague.pk)
    if not any(Role.ADMIN in other.roles for other in others):
        raise RefusedError(_("A farm needs an admin. Make someone else an admin first."), "roles")
    # A former admin could otherwise come back through a link they kept.
    Invitation.objects.filter(invited_by=colleague).delete()

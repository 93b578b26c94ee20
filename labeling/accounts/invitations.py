"""The only ways to get an account: the set-up link, or an admin's invitation."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.farms import check_roles, check_time_zone
from labeling.accounts.models import Farm, Invitation, Member, User
from labeling.accounts.passwords import set_password
from labeling.accounts.roles import Action, Role
from labeling.accounts.tokens import hash_secret, new_secret
from labeling.errors import RefusedError, refusing_duplicates
from labeling.history.services import record

VALID_FOR = timedelta(days=7)


@dataclass(frozen=True)
class NewUser:
    name: str
    username: str
    password: str


@transaction.atomic
def issue_setup_token() -> str | None:
    """A fresh token for the first admin, in place of any earlier one; None once the site has a user."""
    Invitation.objects.filter(farm=None).delete()
    if User.objects.exists():
        return None
    secret, token_hash = new_secret()
    Invitation.objects.create(token_hash=token_hash, expires_at=timezone.now() + VALID_FOR)
    return secret


def find_invitation(secret: str, *, for_setup: bool) -> Invitation | None:
    return Invitation.objects.filter(
        token_hash=hash_secret(secret), farm__isnull=for_setup, expires_at__gt=timezone.now()
    ).first()


@transaction.atomic
def set_up_site(secret: str, admin: NewUser, *, farm_name: str, time_zone: str) -> Member:
    _use_up(secret, for_setup=True)
    farm = Farm.objects.create(name=farm_name, time_zone=check_time_zone(time_zone))
    member = Member.objects.create(farm=farm, user=_create_user(admin), roles=[Role.ADMIN])
    record(member, "farm.created", farm)
    return member


@transaction.atomic
def invite(member: Member, *, name: str, roles: list[str]) -> tuple[Invitation, str]:
    member.require(Action.MANAGE_FARM)
    secret, token_hash = new_secret()
    invitation = Invitation.objects.create(
        farm=member.farm,
        token_hash=token_hash,
        name=name,
        roles=check_roles(roles),
        invited_by=member,
        expires_at=timezone.now() + VALID_FOR,
    )
    record(member, "invitation.created", invitation, name=name, roles=invitation.roles)
    return invitation, secret


@transaction.atomic
def withdraw_invitation(member: Member, invitation_id: int) -> None:
    member.require(Action.MANAGE_FARM)
    for invitation in Invitation.objects.filter(farm=member.farm, pk=invitation_id):
        record(member, "invitation.withdrawn", invitation, name=invitation.name)
        invitation.delete()


@transaction.atomic
def accept_invitation(secret: str, person: User | NewUser) -> Member:
    invitation = _use_up(secret, for_setup=False)
    assert invitation.farm_id is not None
    user = person if isinstance(person, User) else _create_user(person)
    with refusing_duplicates(_("You are already a member of this farm. The link is for someone else.")):
        member = Member.objects.create(farm_id=invitation.farm_id, user=user, roles=invitation.roles)
    record(member, "member.joined", member, roles=member.roles)
    return member


def _use_up(secret: str, *, for_setup: bool) -> Invitation:
    invitation = find_invitation(secret, for_setup=for_setup)
    # Of two requests with one link, only one deletes the row.
    if invitation is None or not invitation.delete()[0]:
        raise RefusedError(_("This link has been used or has expired."))
    return invitation


def _create_user(person: NewUser) -> User:
    user = User(username=User.normalize_username(person.username), name=person.name)
    set_password(user, person.password)
    with refusing_duplicates(_("Someone already logs in with this. If it is you, log in first."), "username"):
        user.save()
    return user

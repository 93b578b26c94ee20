from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from labeling.accounts import farms, invitations, tokens
from labeling.accounts.invitations import NewUser
from labeling.accounts.models import ApiToken, Invitation, Member, User
from labeling.errors import RefusedError
from tests.farm import add_member
from tests.racing import race


def person(username="someone", password="straw and sunlight"):
    return NewUser("Someone", username, password)


def set_up(secret, who=None):
    return invitations.set_up_site(secret, who or person(), farm_name="Farm", time_zone="UTC")


def test_only_the_latest_setup_link_works_and_only_once(transactional_db):
    earlier, latest = invitations.issue_setup_token(), invitations.issue_setup_token()
    with pytest.raises(RefusedError, match="used or has expired"):
        set_up(earlier)
    outcomes = race(*(partial(set_up, latest, person(f"admin{number}")) for number in range(3)))
    assert sorted(type(outcome).__name__ for outcome in outcomes) == [
        "Member",
        "RefusedError",
        "RefusedError",
    ]
    assert Member.objects.get().roles == ["admin"]
    assert invitations.issue_setup_token() is None


@pytest.mark.parametrize("password", ["short", "password123", "someone.else"])
def test_a_weak_password_does_not_use_up_the_link(db, password):
    secret = invitations.issue_setup_token()
    with pytest.raises(RefusedError) as refusal:
        set_up(secret, person("someone.else", password))
    assert refusal.value.field == "password"
    assert set_up(secret).farm.name == "Farm"


def test_an_invitation_gives_its_roles_and_cannot_set_up_the_site(admin):
    _invitation, secret = invitations.invite(admin, name="Vet", roles=["reviewer", "veterinarian"])
    with pytest.raises(RefusedError):
        set_up(secret)
    member = invitations.accept_invitation(secret, person(" Vet@Example.com "))
    assert (member.farm, member.roles) == (admin.farm, ["veterinarian", "reviewer"])
    assert User.objects.get_by_natural_key("VET@example.com") == member.user


def test_an_invitation_expires(admin):
    invitation, secret = invitations.invite(admin, name="Vet", roles=["viewer"])
    Invitation.objects.filter(pk=invitation.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(RefusedError, match="expired"):
        invitations.accept_invitation(secret, person())


def test_an_admin_who_opens_a_link_meant_for_another_leaves_it_usable(admin):
    _invitation, secret = invitations.invite(admin, name="Vet", roles=["viewer"])
    with pytest.raises(RefusedError, match="already a member"):
        invitations.accept_invitation(secret, admin.user)
    assert invitations.accept_invitation(secret, person()).roles == ["viewer"]


def test_a_removed_admin_cannot_return_through_a_link_they_kept(admin):
    other = add_member(admin.farm, "admin")
    _invitation, secret = invitations.invite(other, name="Spare key", roles=["admin"])
    farms.remove_member(admin, other)
    with pytest.raises(RefusedError):
        invitations.accept_invitation(secret, other.user)


def test_two_admins_stepping_down_at_once_leave_one(admin):
    other = add_member(admin.farm, "admin")
    race(*(partial(farms.set_roles, member, member, ["viewer"]) for member in (admin, other)))
    assert sorted(member.roles for member in Member.objects.all()) == [["admin"], ["viewer"]]


def test_only_this_farms_admin_changes_roles(vet, stranger):
    for member in (vet, stranger):
        with pytest.raises(PermissionDenied):
            farms.set_roles(member, vet, ["admin"])


def test_a_token_is_stored_as_a_hash_and_only_its_owner_revokes_it(admin, vet):
    token, secret = tokens.create_token(vet.user, name="Script")
    assert secret not in str(ApiToken.objects.values().get())
    tokens.revoke_token(admin.user, token.pk)
    assert tokens.user_with_token(secret) == vet.user
    tokens.revoke_token(vet.user, token.pk)
    assert tokens.user_with_token(secret) is None

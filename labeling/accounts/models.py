from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from labeling.accounts.roles import ALLOWED, Action, Role


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractBaseUser):
    # Not everyone in a barn has an e-mail address.
    username = models.CharField(_("e-mail or user name"), max_length=254, unique=True)
    name = models.CharField(_("your name"), max_length=100)
    is_active = models.BooleanField(default=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().lower()


class Farm(models.Model):
    name = models.CharField(_("farm name"), max_length=100)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    works_alone = models.BooleanField(_("let people review their own labels"), default=False)
    simulated = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def lock(self) -> None:
        """Make other transactions that lock this farm wait until the current one ends."""
        Farm.objects.select_for_update(no_key=True).get(pk=self.pk)


class FarmOwned(models.Model):
    farm = models.ForeignKey(Farm, models.CASCADE, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


class Member(FarmOwned):
    """A user at a farm. Every operation is done by one."""

    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    roles = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["farm", "user"], name="one_membership")]

    @property
    def role_names(self) -> list[str]:
        return [str(role.label) for role in Role if role in self.roles]

    @property
    def may(self) -> dict[str, bool]:
        return {action: any(action in ALLOWED[role] for role in self.roles) for action in Action}

    def require(self, action: Action, *subjects: FarmOwned | None) -> None:
        """Check that the member may do this, and that what it is done with belongs to their farm."""
        if not self.may[action]:
            raise PermissionDenied(_("Your role at this farm does not allow this. Ask an admin."))
        if any(subject and subject.farm_id != self.farm_id for subject in subjects):
            raise PermissionDenied(_("That belongs to another farm."))


class Invitation(models.Model):
    """A one-time link. The one without a farm sets up the site."""

    farm = models.ForeignKey(Farm, models.CASCADE, null=True)
    token_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(_("who it is for"), max_length=100)
    roles = models.JSONField(default=list)
    invited_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    @property
    def role_names(self) -> list[str]:
        return Member(roles=self.roles).role_names


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("what it is for"), max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

"""The herd's records are changed under the farm's lock, on rows that are read once it is held."""

from typing import TypeVar

from django.db import models
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.errors import ConflictError
from labeling.herd.models import Pig

Row = TypeVar("Row", bound=models.Model)


def current(row: Row) -> Row:
    if found := type(row)._default_manager.filter(pk=row.pk).first():
        return found
    raise ConflictError(_("That record has been merged or deleted meanwhile. Open the page again."))


def lock_pig(member: Member, pig: Pig) -> Pig:
    member.farm.lock()
    pig = current(pig)
    pig.farm = member.farm
    return pig

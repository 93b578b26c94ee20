"""The herd's records are changed under the farm's lock, on rows that are read once it is held."""

from typing import TypeVar

from django.db import connection, models
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.errors import ConflictError
from labeling.herd.models import Pig

Row = TypeVar("Row", bound=models.Model)


def current(row: Row) -> Row:
    if found := type(row)._default_manager.filter(pk=row.pk).first():
        return found
    raise ConflictError(_("That record has been merged or deleted meanwhile. Open the page again."))


def share_farm_lock(farm_id: int) -> None:
    """Wait for whoever holds the farm's lock and keep them out, but not others who share it.

    Django has no FOR SHARE. On SQLite, a transaction already has the database to itself.
    """
    if connection.features.has_select_for_update:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {Farm._meta.db_table} WHERE id = %s FOR SHARE", [farm_id])


def lock_pig(member: Member, pig: Pig) -> Pig:
    member.farm.lock()
    pig = current(pig)
    pig.farm = member.farm
    return pig

from django.db import models

from labeling.accounts.models import FarmOwned, User


class TableImport(FarmOwned):
    """A lab's or herd program's file, and what was taken from it."""

    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

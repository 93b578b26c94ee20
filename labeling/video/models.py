from django.db import models

from labeling.accounts.models import FarmOwned, User


class Clip(FarmOwned):
    """A recorder's video file."""

    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

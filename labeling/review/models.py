from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.annotations.models import Revision


class Review(FarmOwned):
    """A verdict on one revision. Rows are only ever added."""

    class Verdict(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        RETURNED = "returned", _("Sent back")

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="reviews")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict)
    comment = models.CharField(max_length=2000, blank=True)

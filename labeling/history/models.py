from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from labeling.accounts.models import FarmOwned


class HistoryEntry(FarmOwned):
    """Who changed what. Rows are only ever added; labels keep their own history, as revisions."""

    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    subject_type = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    details = models.JSONField(encoder=DjangoJSONEncoder, default=dict)

    class Meta:
        indexes = [models.Index(fields=["subject_type", "subject_id"], name="history_by_subject")]

from typing import Any

from django.db import models

from labeling.accounts.models import Member
from labeling.history.models import HistoryEntry


def record(member: Member, action: str, subject: models.Model, **details: Any) -> None:
    HistoryEntry.objects.create(
        farm_id=member.farm_id,
        actor_id=member.user_id,
        action=action,
        subject_type=subject._meta.model_name or "",
        subject_id=subject.pk,
        details=details,
    )


def apply_changes(subject: models.Model, **values: Any) -> dict[str, list[Any]]:
    """Set fields without saving, and return the old and new value of each that changed."""
    changes = {}
    for name, value in values.items():
        before = subject.serializable_value(name)
        setattr(subject, name, value)
        if before != subject.serializable_value(name):
            changes[name] = [before, subject.serializable_value(name)]
    return changes

"""Changing the details of many frames, each with its own values."""

from typing import Any

from labeling.accounts.models import Member
from labeling.footage.models import Frame
from labeling.history.models import HistoryEntry
from labeling.history.services import apply_changes


def set_details(member: Member, values_of: list[tuple[Frame, dict[str, Any]]]) -> list[dict[str, list[Any]]]:
    """Returns each frame's changes. The caller holds the frames' locks, and indexes them afterwards."""
    changes = [apply_changes(frame, **values) for frame, values in values_of]
    history = []
    for (frame, _values), changed in zip(values_of, changes, strict=True):
        if changed:
            # One by one is faster here than bulk_update, which builds a CASE for every value.
            Frame.objects.filter(pk=frame.pk).update(**{name: new for name, (_old, new) in changed.items()})
            history.append(
                HistoryEntry(
                    farm_id=member.farm_id,
                    actor_id=member.user_id,
                    action="frame.corrected",
                    subject_type="frame",
                    subject_id=frame.pk,
                    details={name.removesuffix("_id"): pair for name, pair in changed.items()},
                )
            )
    HistoryEntry.objects.bulk_create(history)
    return changes

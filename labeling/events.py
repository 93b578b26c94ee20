"""Hints to open pages that something changed. The database stays the truth: pages refetch."""

from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction


def farm_group(farm_id: int) -> str:
    return f"farm.{farm_id}"


def publish(farm_id: int, topic: str, **details: Any) -> None:
    message = {"type": "farm.event", "event": {"topic": topic, **details}}

    def send() -> None:
        async_to_sync(get_channel_layer().group_send)(farm_group(farm_id), message)

    # Robust: a lost hint must not fail a write that has already been committed.
    transaction.on_commit(send, robust=True)

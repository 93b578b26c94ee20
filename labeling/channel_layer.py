"""A channel layer that crosses processes on one machine without a server."""

import asyncio
import json
import logging
import sqlite3
import time
from contextlib import closing
from typing import Any

from channels.layers import InMemoryChannelLayer

POLL_SECONDS = 0.1
KEEP_SECONDS = 60

logger = logging.getLogger(__name__)


class SqliteChannelLayer(InMemoryChannelLayer):
    """Group messages pass through a SQLite file of their own; each web process relays them to its sockets."""

    def __init__(self, path: str, **options: Any) -> None:
        # By default a socket is dropped from its group after a day, and a barn's screen stays on for longer.
        super().__init__(group_expiry=10**9, **options)
        self.path = path
        self.relay: asyncio.Task[None] | None = None

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        now = time.time()
        with closing(self._connect()) as database, database:
            database.execute("DELETE FROM message WHERE sent < ?", [now - KEEP_SECONDS])
            database.execute("INSERT INTO message VALUES (NULL, ?, ?, ?)", [now, group, json.dumps(message)])

    async def group_add(self, group: str, channel: str) -> None:
        await super().group_add(group, channel)
        if self.relay is None or self.relay.done():
            self.relay = asyncio.create_task(self._relay(since=time.time()))

    async def _relay(self, since: float) -> None:
        last = 0
        while any(self.groups.values()):
            try:
                for number, group, body in await asyncio.to_thread(self._messages, last, since):
                    last = number
                    await super().group_send(group, json.loads(body))
            except sqlite3.Error:
                logger.exception("Could not read live updates")
            await asyncio.sleep(POLL_SECONDS)

    def _messages(self, last: int, since: float) -> list[tuple[int, str, str]]:
        query = "SELECT id, target, body FROM message WHERE id > ? AND sent >= ? ORDER BY id"
        with closing(self._connect()) as database:
            return database.execute(query, [last, since]).fetchall()

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.path)
        database.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY AUTOINCREMENT, sent, target, body);"
        )
        return database

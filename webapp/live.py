"""The WebSocket that tells a farm's open pages what has changed."""

from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

from labeling.accounts.models import Member
from labeling.events import farm_group


class FarmEvents(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.farm_id = int(self.scope["url_route"]["kwargs"].get("farm_id", 0))
        if not (self._is_from_this_site() and await self._is_member()):
            await self.close()
            return
        self.groups = [farm_group(self.farm_id)]  # Channels leaves these on disconnecting
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def receive(self, *_data: Any, **_named: Any) -> None:
        """Pages only listen."""

    async def farm_event(self, message: dict[str, Any]) -> None:
        if message["event"]["topic"] == "members" and not await self._is_member():
            await self.channel_layer.group_discard(self.groups[0], self.channel_name)
            await self.close()
        else:
            await self.send_json(message["event"])

    def _is_from_this_site(self) -> bool:
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get(b"origin", "")
        return origin in settings.CSRF_TRUSTED_ORIGINS or urlsplit(origin).netloc == headers.get(b"host")

    @database_sync_to_async
    def _is_member(self) -> bool:
        return Member.objects.filter(farm=self.farm_id, user=self.scope["user"].pk).exists()

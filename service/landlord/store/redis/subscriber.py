"""A connection for pub/sub.

redis-py's `PubSub` does not wait for a subscription to be confirmed, and it reconnects before it
reports a failure. Either would let a listener miss a commit without being told.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import redis
from redis.crc import key_slot

from landlord.store.redis.connection import MasterConnection
from landlord.store.redis.scripts import Command

_END_OF_BATCH = b"end"


class Subscriber(MasterConnection):
    """Reports each message to `on_message`, and each subscription that ends to `on_loss`."""

    def __init__(
        self,
        *base: Any,
        on_message: Callable[[bytes, bytes], None],
        on_loss: Callable[[bytes], None],
    ) -> None:
        super().__init__(*base)
        self._channels: set[bytes] = set()
        self._on_message, self._on_loss = on_message, on_loss
        self._batch_ended = asyncio.Event()
        self._redirects: dict[int, Exception] = {}

    def close(self, cause: Exception) -> None:
        super().close(cause)
        while self._channels:
            self._on_loss(self._channels.pop())

    def _tick(self) -> None:
        # Only a missing reply can show that an idle connection is dead.
        self.send(("PING", b""))
        super()._tick()

    async def _serve(self) -> None:
        reading = asyncio.create_task(self._read())
        try:
            await super()._serve()
        finally:
            reading.cancel()

    async def _send_batch(self, commands: list[Command]) -> list[Any]:
        # Replies look like the messages that Redis sends unasked, so a PING marks where they end.
        self._batch_ended.clear()
        self._redirects.clear()
        packed = self._socket.pack_commands([*commands, ("PING", _END_OF_BATCH)])
        await self._socket.send_packed_command(packed)
        await self._batch_ended.wait()
        return [self._redirects.get(key_slot(command[1])) for command in commands]

    async def _read(self) -> None:
        while not self.is_closed:
            try:
                self._receive(await self._socket.read_response())
            except redis.exceptions.MovedError as redirect:
                self._redirects[redirect.slot_id] = redirect
            except redis.RedisError as error:
                # A busy Redis refuses the PING too, and then the batch would never end.
                self.close(redis.ConnectionError(str(error)))

    def _receive(self, reply: Any) -> None:
        match reply:
            case [b"message" | b"smessage", channel, message]:
                self._on_message(channel, message)
            case [b"subscribe" | b"ssubscribe", channel, _]:
                self._channels.add(channel)
            case [b"unsubscribe" | b"sunsubscribe", channel, _]:
                self._channels.discard(channel)
                self._on_loss(channel)
            case _ if reply in (_END_OF_BATCH, [b"pong", _END_OF_BATCH]):
                self._batch_ended.set()

"""Tells listeners about other processes' commits, through a pub/sub channel for each key.

A process subscribes to the key's channel and to a private one, whose name adds its `origin`.
`commit.lua` compares their subscriber counts, and publishes only if another process listens.
"""

import asyncio
import os
import struct
from collections.abc import Awaitable, Callable
from functools import partial

from landlord.store.protocol import COMMIT_ID_BYTES, Document, Key, Listener, Notice, StoreError
from landlord.store.redis import layout
from landlord.store.redis.router import Router
from landlord.store.redis.scripts import Command
from landlord.store.redis.subscriber import Subscriber

_REPAIR_SECONDS = 0.1
_HEADER = struct.Struct(">8xBI")
"""A message's origin, which is skipped, and the lengths of its base commit id and log entry."""


class Notices:
    """This process's listeners. `is_current` tells whether a document is current and durable."""

    def __init__(self, router: Router, is_current: Callable[[Key, Document], Awaitable[bool]]):
        self.origin = os.urandom(8)
        self.channel = partial(layout.channel, database=router.url.options.get("db", 0))
        self._router, self._is_current = router, is_current
        # A plain message would go to every node of a Cluster. Some other servers lack SPUBLISH.
        self._sharded = "S" if router.url.mode == "cluster" else ""
        self._listeners: dict[bytes, tuple[Key, Listener]] = {}
        self._stale: set[Key] = set()
        self._confirmations: set[asyncio.Task[None]] = set()
        self._subscriber = partial(
            Subscriber, router.url, router.check, on_message=self._receive, on_loss=self.mark_stale
        )

    async def listen(self, key: Key, listener: Listener) -> None:
        channel = self.channel(key)
        registered = self._listeners[channel] = key, listener
        self._stale.discard(key)
        try:
            await self._subscribe(key)
        except BaseException:
            if self._listeners.get(channel) is registered:
                self.unlisten(key)
            raise

    def unlisten(self, key: Key) -> None:
        if self._listeners.pop(self.channel(key), None):
            self._stale.add(key)

    def mark_stale(self, channel: bytes) -> None:
        """Notes that the channel's listener may have missed a commit, and has to be told so."""
        if channel in self._listeners:
            self._stale.add(self._listeners[channel][0])

    async def check_permissions(self, key: Key) -> None:
        """Raises `StoreError` unless the key's master lets this user send notices."""
        channel = self.channel(key)
        count = "PUBSUB", "SHARDNUMSUB" if self._sharded else "NUMSUB", channel
        for command in count, (f"{self._sharded}PUBLISH", channel, ""):
            await self._router.call(layout.shard_of(key), command)

    async def keep_subscribed(self) -> None:
        """Renews stale subscriptions and ends those without a listener, until it is cancelled."""
        while True:
            await asyncio.sleep(_REPAIR_SECONDS)
            stale, self._stale = self._stale, set()
            await asyncio.gather(*map(self._repair, stale))

    async def _repair(self, key: Key) -> None:
        shard, channel = layout.shard_of(key), self.channel(key)
        if channel not in self._listeners:
            # This is never retried, because a retry could undo a later subscription.
            self._router.send(shard, self._command("UNSUBSCRIBE", channel), self._subscriber)
            return
        try:
            await self._subscribe(key)
            # The PING queues behind any commit whose caller has stopped waiting for it.
            await self._router.call(shard, ("PING",))
            self._notify(channel, None)
        except StoreError:
            self.mark_stale(channel)

    async def _subscribe(self, key: Key) -> None:
        command = self._command("SUBSCRIBE", self.channel(key))
        await self._router.call(layout.shard_of(key), command, self._subscriber)

    def _command(self, name: str, channel: bytes) -> Command:
        return self._sharded + name, channel, channel + self.origin

    def _receive(self, channel: bytes, message: bytes) -> None:
        if channel not in self._listeners or message.startswith(self.origin):
            return
        notice = _decode(message)
        if notice and self._router.guarantee.waits:
            task = asyncio.create_task(self._confirm(self._listeners[channel][0], channel, notice))
            self._confirmations.add(task)
            task.add_done_callback(self._confirmations.discard)
        else:
            self._notify(channel, notice)

    async def _confirm(self, key: Key, channel: bytes, notice: Notice) -> None:
        """Passes a notice on once its commit is durable. Redis publishes it before that."""
        try:
            self._notify(channel, notice if await self._is_current(key, notice.document) else None)
        except StoreError:
            self.mark_stale(channel)

    def _notify(self, channel: bytes, notice: Notice | None) -> None:
        if channel in self._listeners:
            self._listeners[channel][1](notice)


def _decode(message: bytes) -> Notice | None:
    """Returns `None` for a deletion, and for anything that another release may send."""
    try:
        base_bytes, entry_bytes = _HEADER.unpack_from(message)
        entry_at = _HEADER.size + base_bytes
        document_at = entry_at + entry_bytes
        entry = message[entry_at + COMMIT_ID_BYTES : document_at] if entry_bytes else None
        return Notice(message[_HEADER.size : entry_at], layout.decode(message[document_at:]), entry)
    except (struct.error, StoreError):
        return None

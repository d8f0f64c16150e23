"""One socket to one Redis, on which concurrent calls share a pipeline."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, cast

import hiredis

from landlord.store.protocol import Durability
from landlord.store.redis.url import Node

SILENCE_SECONDS = 2.0
_TICKS = 8
# Long enough for `appendfsync everysec`, and short enough not to pass for silence.
_WAIT_MILLIS = 1500

Argument = str | bytes | int
pack = cast(Callable[[tuple[Argument, ...]], bytes], hiredis.pack_command)

_PING = pack(("PING",))


class Failure(Exception):
    """An error reply. It is returned rather than raised, so no abandoned call leaves one unread.

    Two codes are this module's own, and mean that the command may have run: `LOST` when the
    connection ended first, and `UNCONFIRMED` when the wait for durability failed.
    """

    @property
    def code(self) -> str:
        return str(self).partition(" ")[0]

    @property
    def detail(self) -> str:
        return str(self).partition(" ")[2]


class Connection(asyncio.Protocol):
    """Commands sent in one turn of the event loop go out in one write."""

    _transport: asyncio.Transport

    def __init__(self, node: Node) -> None:
        self.node = node
        self.lost: Failure | None = None
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(replyError=Failure)
        self._unsent: list[bytes] = []
        self._callers: deque[asyncio.Future[Any]] = deque()
        self._silent_ticks = 0

    def send(self, command: bytes) -> asyncio.Future[Any]:
        """The reply to one packed command, or a `Failure`."""
        reply = self._loop.create_future()
        if self.lost:
            reply.set_result(self.lost)
            return reply
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(command)
        self._callers.append(reply)
        return reply

    def begin(self) -> None:
        """Called once the handshake is over."""

    def close(self, cause: str = "the connection was closed") -> None:
        if self.lost:
            return
        self.lost = Failure(f"LOST {cause}")
        self._unsent.clear()
        self._watchdog.cancel()
        self._transport.abort()
        while self._callers:
            self._answer(self.lost)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self.close()

    def data_received(self, data: bytes) -> None:
        self._silent_ticks = 0
        self._reader.feed(data)
        try:
            while not self.lost and (reply := self._reader.gets()) is not False:
                self._receive(reply)
        except hiredis.ProtocolError:
            self.close("what answered is not Redis")

    def _flush(self) -> None:
        if self._unsent and not self._transport.is_closing():
            self._transport.write(b"".join(self._unsent))
            self._unsent.clear()

    def _receive(self, reply: Any) -> None:
        self._answer(reply)

    def _answer(self, reply: Any) -> None:
        if not self._callers:
            self.close(f"it said unasked: {reply}")
        elif not (caller := self._callers.popleft()).done():
            caller.set_result(reply)

    def _watch(self) -> None:
        # Counting ticks rather than reading a clock keeps a stall of this process from being
        # blamed on Redis.
        self._watchdog = self._loop.call_later(SILENCE_SECONDS / _TICKS, self._watch)
        self._silent_ticks = self._silent_ticks + 1 if self._callers else 0
        if self._silent_ticks >= _TICKS:
            self.close(f"no reply came in {SILENCE_SECONDS:g} s")


class DurableConnection(Connection):
    """Ends each batch with a wait, and holds the batch's replies until that succeeds.

    A wait blocks the connection, so the next batch gathers meanwhile and shares the next wait.
    """

    def __init__(self, node: Node, durability: Durability) -> None:
        super().__init__(node)
        self._needs_aof, self._needs_replica = "aof" in durability, "replica" in durability
        self._wait = b""
        self._batch_size = 0
        self._held: list[Any] = []

    def begin(self) -> None:
        command = ("WAITAOF", 1) if self._needs_aof else ("WAIT",)
        self._wait = pack((*command, int(self._needs_replica), _WAIT_MILLIS))

    def _flush(self) -> None:
        if self._batch_size or not self._unsent:
            return
        if self._wait:
            self._batch_size = len(self._unsent)
            self._unsent.append(self._wait)
        super()._flush()

    def _receive(self, reply: Any) -> None:
        if not self._batch_size:
            self._answer(reply)
        elif len(self._held) < self._batch_size:
            self._held.append(reply)
        else:
            shortfall = self._shortfall(reply)
            unconfirmed = Failure(f"UNCONFIRMED {shortfall}") if shortfall else None
            for held in self._held:
                self._answer(held if isinstance(held, Failure) else unconfirmed or held)
            self._held.clear()
            self._batch_size = 0
            self._flush()

    def _shortfall(self, counts: Any) -> str | None:
        if isinstance(counts, Failure):
            return f"the wait for durability failed: {counts}"
        synced, replicas = counts if self._needs_aof else (0, counts)
        if self._needs_aof and synced < 1:
            return f"its append-only file was not synced in {_WAIT_MILLIS} ms"
        if self._needs_replica and replicas < 1:
            return f"no replica confirmed the write in {_WAIT_MILLIS} ms"
        return None


class Subscriber(Connection):
    """A connection for sharded pub/sub.

    Redis confirms a subscription, and ends one unasked, with messages that look alike. So every
    command is followed by a `PING`, whose reply marks the end of that command's own.
    """

    def __init__(
        self, node: Node, on_message: Callable[[bytes, bytes], None], on_loss: Callable[[], None]
    ) -> None:
        super().__init__(node)
        self.channels: set[bytes] = set()
        self._on_message, self._on_loss = on_message, on_loss
        self._begun = False
        self._failure: Failure | None = None

    def begin(self) -> None:
        self._begun = True

    def send(self, command: bytes) -> asyncio.Future[Any]:
        return super().send(command + _PING if self._begun else command)

    def ping(self) -> None:
        """Find out, by the silence, if the other end has gone without a word."""
        self.send(b"")

    def close(self, cause: str = "the connection was closed") -> None:
        super().close(cause)
        if self.channels:
            self.channels.clear()
            self._on_loss()

    def _receive(self, reply: Any) -> None:
        match reply:
            case _ if not self._begun:
                self._answer(reply)
            case [b"smessage", channel, message]:
                self._on_message(channel, message)
            case [b"ssubscribe", channel, _]:
                self.channels.add(channel)
            case [b"sunsubscribe", channel, _]:
                if channel in self.channels:
                    self.channels.remove(channel)
                    self._on_loss()
            case Failure(code="MOVED" | "ASK"):
                self._failure = reply
            case Failure():
                # A Redis that is loading or busy refuses the PING too, and then nothing marks
                # where one command's replies end.
                self.close(str(reply))
            case _:
                self._answer(self._failure)
                self._failure = None

"""A player's ticket. It shares its queue's shard, so it and its place change together."""

import secrets
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Self

from landlord.clock import millis
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredQueue, StoredTicket
from landlord.matchmaking.grouping import QueueEntry
from landlord.matchmaking.kinds import Queue
from landlord.store import Change, Committed, Creation, Document, Key, Ranking
from landlord.subscriptions import Subscriber, Subscription
from landlord.tables import Runtime
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2

QUEUE, TICKET = "queue", "ticket"
EMPTY_QUEUE = StoredQueue(format_version=FORMAT_VERSION).SerializeToString()
LAPSE_MS = 30_000
"""A ticket lapses once its player has been gone for this long."""
_MAX_KEEP_MS = 300_000


def waiting_key(queue: Queue) -> Key:
    return Key("waiting", queue.name)


class Ticket(NamedTuple):
    queue: Queue
    stored: StoredTicket
    document: Document | None

    @classmethod
    def of(cls, queue: Queue, document: Document | None) -> Self:
        """A player without a ticket gets a blank one."""
        return cls(queue, parse_stored(StoredTicket, document.body if document else b""), document)

    @property
    def is_waiting(self) -> bool:
        return self.stored.status == lobby_pb2.TICKET_STATUS_WAITING

    def waits_as(self, member: str) -> bool:
        return self.is_waiting and self.stored.member == member


class Tickets:
    """Each change is False if the document has changed since it was read."""

    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._subscriptions = runtime.subscriptions
        self._keep = min(max(millis(runtime.settings.table_retention), LEASE_MS), _MAX_KEEP_MS)

    async def read(self, queue: Queue, player_id: str) -> Ticket:
        return Ticket.of(queue, await self._store.load(_key(queue, player_id)))

    def subscribe(
        self, queue: Queue, player_id: str, subscriber: Subscriber
    ) -> AbstractAsyncContextManager[Subscription]:
        return self._subscriptions.subscribe(_key(queue, player_id), subscriber)

    async def save(self, ticket: Ticket, *rankings: Ranking) -> bool:
        """Commit the edits to `ticket.stored`."""
        stored = ticket.stored
        stored.format_version = FORMAT_VERSION
        # While anyone waits, the queue's document must exist: its due time drives the matching.
        wake = Creation(Key(QUEUE, ticket.queue.name), EMPTY_QUEUE, self._clock())
        change = Change(
            _key(ticket.queue, stored.occupant.player_id),
            ticket.document,
            stored.SerializeToString(),
            self.expiry(ticket),
            creations=(wake,) if any(score is not None for *_, score in rankings) else (),
            rankings=rankings,
        )
        return isinstance(await self._subscriptions.commit(change), Committed)

    async def requeue(self, ticket: Ticket, present_until: int) -> bool:
        """Take a place in the queue, or with 0 step out of it and keep only the time of joining.

        Either way the ticket becomes a new member, on which no earlier pairing has a claim.
        """
        stored, key = ticket.stored, waiting_key(ticket.queue)
        rankings = [Ranking(key, stored.member, None)]
        stored.member = QueueEntry.of(stored.member)._replace(entry_id=secrets.token_hex(4)).member
        stored.present_until, stored.held = present_until, False
        if present_until:
            rankings.append(Ranking(key, stored.member, stored.score))
        return await self.save(ticket, *rankings)

    async def end(self, ticket: Ticket, status: lobby_pb2.TicketStatus.ValueType) -> bool:
        stored = ticket.stored
        stored.status, stored.seen_at, stored.held = status, self._clock(), False
        return await self.save(ticket, Ranking(waiting_key(ticket.queue), stored.member, None))

    async def remove(self, ticket: Ticket) -> bool:
        change = Change(_key(ticket.queue, ticket.stored.occupant.player_id), ticket.document, None)
        return isinstance(await self._subscriptions.commit(change), Committed)

    def expiry(self, ticket: Ticket) -> int:
        """When a waiting ticket lapses, or when one that has ended may be forgotten."""
        stored = ticket.stored
        if ticket.is_waiting:
            return max(stored.seen_at, stored.present_until) + LAPSE_MS
        return stored.seen_at + self._keep


def _key(queue: Queue, player_id: str) -> Key:
    return Key(TICKET, f"{queue.name}.{player_id}")

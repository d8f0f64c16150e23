"""The documents of a queue. They share a shard, so a ticket and its place change together."""

from typing import NamedTuple

from landlord.clock import millis
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredQueue, StoredTicket
from landlord.store import Change, Committed, Creation, Document, Key, Ranking
from landlord.tables import Core
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2

QUICK, RATED = "quick", "rated"
QUEUE, TICKET = "queue", "ticket"
EMPTY_QUEUE = StoredQueue(format_version=FORMAT_VERSION).SerializeToString()
PATIENCE_MS = 30_000
"""A ticket lapses if nobody asks after it for this long."""
HEARTBEAT_MS = 5_000
"""How far a ticket's `seen_at` may lag, so that most polls write nothing."""
_LONGEST_KEEP_MS = 300_000


def waiting_key(queue: str) -> Key:
    return Key("waiting", queue)


class Ticket(NamedTuple):
    queue: str
    stored: StoredTicket
    document: Document | None

    @property
    def is_waiting(self) -> bool:
        return self.stored.status == lobby_pb2.TICKET_STATUS_WAITING

    def waits_as(self, member: str) -> bool:
        return self.is_waiting and self.stored.member == member


class Tickets:
    def __init__(self, core: Core) -> None:
        self._store = core.store
        self._clock = core.clock
        self._keep = min(max(millis(core.settings.table_retention), LEASE_MS), _LONGEST_KEEP_MS)

    async def read(self, queue: str, player_id: str) -> Ticket:
        """A player without a ticket gets a blank one."""
        document = await self._store.load(_key(queue, player_id))
        return Ticket(
            queue, parse_stored(StoredTicket, document.body if document else b""), document
        )

    async def save(self, ticket: Ticket, *rankings: Ranking) -> bool:
        """Commit the edits to `ticket.stored`. False if the document has changed meanwhile."""
        stored, now = ticket.stored, self._clock()
        stored.format_version = FORMAT_VERSION
        due = now + LEASE_MS if ticket.is_waiting and stored.leaving else self.expiry(ticket)
        # While anyone waits, the queue's document must exist: its due time drives the matching.
        wake = Creation(Key(QUEUE, ticket.queue), EMPTY_QUEUE, now)
        change = Change(
            _key(ticket.queue, stored.occupant.player_id),
            ticket.document,
            stored.SerializeToString(),
            due,
            creations=(wake,) if ticket.is_waiting else (),
            rankings=rankings,
        )
        return isinstance(await self._store.commit(change), Committed)

    async def remove(self, ticket: Ticket) -> None:
        key = _key(ticket.queue, ticket.stored.occupant.player_id)
        await self._store.commit(Change(key, ticket.document, None))

    def expiry(self, ticket: Ticket) -> int:
        """When a waiting ticket lapses, or when one that has ended may be forgotten."""
        life = HEARTBEAT_MS + PATIENCE_MS if ticket.is_waiting else self._keep
        return ticket.stored.seen_at + life


def _key(queue: str, player_id: str) -> Key:
    return Key(TICKET, f"{queue}.{player_id}")

"""Players' tickets. A ticket is in its queue's shard, so one commit can change both."""

import secrets

from landlord.clock import millis
from landlord.documents import Documents, Draft
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.lobby_pb2 import StoredQueue, StoredTicket
from landlord.matchmaking.grouping import QueueEntry
from landlord.store import Creation, Key, Ranking
from landlord.tables import Runtime
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2

QUEUE, TICKET = "queue", "ticket"
_EMPTY_QUEUE = StoredQueue(format_version=FORMAT_VERSION).SerializeToString()
LAPSE_MS = 30_000
"""A ticket lapses once its player has been gone for this long."""
_MAX_KEEP_MS = 300_000


def waiting_key(queue: str) -> Key:
    """Returns the key of a queue's ranked set. A queue is named by its room's `key`."""
    return Key("waiting", queue)


def ticket_id(queue: str, player_id: str) -> str:
    return f"{queue}.{player_id}"


class Ticket(Draft[StoredTicket]):
    """A draft of a player's ticket, which is blank if the player has none."""

    @property
    def queue(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_waiting(self) -> bool:
        return self.stored.status == lobby_pb2.TICKET_STATUS_WAITING

    def waits_as(self, member: str) -> bool:
        return self.is_waiting and self.stored.member == member


class Tickets:
    """Stores tickets. A write returns False if the ticket has changed since it was read."""

    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self.documents = Documents(
            runtime.store, TICKET, StoredTicket, self.expiry, runtime.subscriptions
        )
        self._keep = min(max(millis(runtime.settings.table_retention), LEASE_MS), _MAX_KEEP_MS)

    async def read(self, queue: str, player_id: str) -> Ticket:
        key = self.documents.key(ticket_id(queue, player_id))
        return Ticket(self.documents, key.id, await self.documents.store.load(key))

    async def requeue(self, ticket: Ticket, present_until: int) -> bool:
        """Puts the ticket in the queue, or with 0 takes it out. It keeps its time of joining.

        In both cases it gets a new entry id, so that no earlier pairing can claim it.
        """
        stored, key = ticket.stored, waiting_key(ticket.queue)
        removal = Ranking(key, stored.member, None)
        stored.member = QueueEntry.of(stored.member)._replace(entry_id=secrets.token_hex(4)).member
        stored.present_until, stored.held = present_until, False
        if not present_until:
            return await ticket.save(removal)
        # While anyone waits, the queue's document must exist: its due time drives the matching.
        queue = Creation(Key(QUEUE, ticket.queue), _EMPTY_QUEUE, self._clock())
        return await ticket.save(
            removal, Ranking(key, stored.member, stored.score), creations=[queue]
        )

    async def end(self, ticket: Ticket, status: lobby_pb2.TicketStatus.ValueType) -> bool:
        stored = ticket.stored
        stored.status, stored.seen_at, stored.held = status, self._clock(), False
        return await ticket.save(Ranking(waiting_key(ticket.queue), stored.member, None))

    def expiry(self, stored: StoredTicket) -> int:
        """Returns when a waiting ticket lapses, or when a ticket that has ended is deleted."""
        if stored.status == lobby_pb2.TICKET_STATUS_WAITING:
            return max(stored.seen_at, stored.present_until) + LAPSE_MS
        return stored.seen_at + self._keep

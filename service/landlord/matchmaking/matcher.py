"""Takes players out of a queue and seats them.

Players change only their own tickets. The queue's document is the matcher's: its commits decide
the pairings, a hundred at a time, whichever replicas try. A pairing stays there until it has held
all its tickets and seated them, or has found a player gone and sent the others back.
"""

import asyncio
import secrets
from math import inf

from landlord.clock import millis
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredQueue
from landlord.matchmaking.grouping import QueueEntry, form_groups
from landlord.matchmaking.kinds import QUEUES, Queue
from landlord.matchmaking.tickets import EMPTY_QUEUE, QUEUE, Ticket, Tickets, waiting_key
from landlord.rules import SEATS
from landlord.store import Change, Committed, Document, Key, Ranking
from landlord.tables import Runtime, TableId, TablePlan, house_bot, invite_code, table_id_of
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2, table_pb2

TICK_MS = 500
_PAGE_SIZE = 300


class Matcher:
    def __init__(self, runtime: Runtime, tickets: Tickets) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._tables = runtime.tables
        self._background = runtime.background
        self._tickets = tickets
        self._locks = {name: asyncio.Lock() for name in QUEUES}
        self._requested: set[str] = set()
        self.fill_after = millis(runtime.settings.quick_match_wait)
        runtime.timers.handle(QUEUE, self._tick)

    def match_now(self, queue: Queue) -> None:
        """Match now rather than at the next tick. A burst of calls shares one run."""
        if queue.name not in self._requested:
            self._requested.add(queue.name)
            self._background.start(self._match_when_free(queue))

    async def resolve(self, ticket: Ticket) -> None:
        """See the pairing that holds this ticket to its end."""
        document = await self._store.load(Key(QUEUE, ticket.queue.name))
        for pairing in parse_stored(StoredQueue, document.body).pairings if document else ():
            if ticket.stored.member in pairing.members:
                return await self._seat(ticket.queue, pairing)
        await self._tickets.requeue(ticket, ticket.stored.present_until)
        return None

    async def _match_when_free(self, queue: Queue) -> None:
        async with self._locks[queue.name]:
            self._requested.discard(queue.name)
            await self._match(queue)

    async def _tick(self, name: str) -> None:
        if not (queue := QUEUES.get(name)):
            return
        async with self._locks[name]:
            if not (document := await self._match(queue)):
                return
            key, waiting = Key(QUEUE, name), waiting_key(queue)
            if await self._store.count(waiting):
                await self._commit(queue, document, [])
                return
            await self._store.commit(Change(key, document, None))
            # Whoever joined just before the deletion found the document there, and made none.
            if await self._store.count(waiting):
                await self._document(queue)

    async def _match(self, queue: Queue) -> Document | None:
        """Seat all who can be. Gives the document, or `None` if another replica has taken over."""
        document: Document | None = await self._document(queue)
        after, has_seated = None, False
        while document:
            pairings = parse_stored(StoredQueue, document.body).pairings
            await asyncio.gather(*(self._seat(queue, pairing) for pairing in pairings))
            page = await self._store.ranked(waiting_key(queue), _PAGE_SIZE, after)
            is_last = len(page) < _PAGE_SIZE
            # House bots fill in only where it is plain that nobody else could.
            fill_after = self.fill_after if is_last and not after else inf
            entries = [QueueEntry.of(member, score * queue.rated) for member, score in page]
            groups = list(form_groups(entries, self._clock(), fill_after))
            if groups or pairings:
                document = await self._commit(queue, document, groups)
            if is_last and not (groups or has_seated):
                break
            # What each page left over may make more tables, so a fruitful pass is made again.
            after, has_seated = (None, False) if is_last else (page[-1], has_seated or bool(groups))
        return document

    async def _document(self, queue: Queue) -> Document:
        """Made if need be: an absence can come back unchanged, so it guards no decision."""
        key = Key(QUEUE, queue.name)
        while not (document := await self._store.load(key)):
            await self._store.commit(Change(key, None, EMPTY_QUEUE, self._clock()))
        return document

    async def _commit(
        self, queue: Queue, base: Document, groups: list[list[QueueEntry]]
    ) -> Document | None:
        stored = StoredQueue(format_version=FORMAT_VERSION, pairings=map(_pairing, groups))
        key = waiting_key(queue)
        change = Change(
            Key(QUEUE, queue.name),
            base,
            stored.SerializeToString(),
            self._clock() + (LEASE_MS if groups else TICK_MS),
            rankings=tuple(Ranking(key, one.member, None) for group in groups for one in group),
        )
        result = await self._store.commit(change)
        return result.document if isinstance(result, Committed) else None

    async def _seat(self, queue: Queue, pairing: StoredQueue.Pairing) -> None:
        members = [member for member in pairing.members if member]
        found = await asyncio.gather(*(self._hold(queue, member) for member in members))
        tickets, table_id = dict(zip(members, found, strict=True)), table_id_of(pairing.invite_code)
        if all(ticket.waits_as(member) for member, ticket in tickets.items()):
            await self._tables.open(_plan(queue, pairing, tickets))
        # A held ticket moves on only once the table is open, or once it can never be.
        elif not await self._tables.find(table_id):
            table_id = TableId("")
        await asyncio.gather(*(self._release(*entry, table_id) for entry in tickets.items()))

    async def _hold(self, queue: Queue, member: str) -> Ticket:
        """The member's ticket. If it still waits as that member, it is held."""
        while True:
            ticket = await self._tickets.read(queue, QueueEntry.of(member).player_id)
            if ticket.stored.held or not ticket.waits_as(member):
                return ticket
            if ticket.stored.present_until <= self._clock():
                await self._tickets.requeue(ticket, 0)
            else:
                ticket.stored.held = True
                await self._tickets.save(ticket)

    async def _release(self, member: str, ticket: Ticket, table_id: str) -> None:
        """To the table, or without one back to the queue."""
        while ticket.waits_as(member):
            ticket.stored.table_id = table_id
            if table_id:
                done = await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_MATCHED)
            else:
                done = await self._tickets.requeue(ticket, ticket.stored.present_until)
            if done:
                return
            ticket = await self._tickets.read(ticket.queue, ticket.stored.occupant.player_id)


def _pairing(group: list[QueueEntry]) -> StoredQueue.Pairing:
    members = [entry.member for entry in group] + [""] * (len(SEATS) - len(group))
    secrets.SystemRandom().shuffle(members)
    return StoredQueue.Pairing(
        invite_code=invite_code(secrets.token_bytes(32), b"queue"),
        members=members,
        bot_level=group[0].bot_level,
    )


def _plan(queue: Queue, pairing: StoredQueue.Pairing, tickets: dict[str, Ticket]) -> TablePlan:
    occupants = [
        tickets[member].stored.occupant if member else house_bot(pairing.bot_level)
        for member in pairing.members
    ]
    return TablePlan(
        invite_code=pairing.invite_code,
        occupants=occupants,
        mode=table_pb2.MODE_RATED if queue.rated else table_pb2.MODE_LEISURE,
        rules=queue.rules,
        showing=[
            seat
            for seat, one in enumerate(pairing.members)
            if one and tickets[one].stored.show_hand
        ],
        aids=not queue.rated,
        counts=queue.rated,
    )

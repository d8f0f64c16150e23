"""Takes players out of a queue and seats them.

Joining only adds to a ranked set. A member leaves it only in a commit of the queue's document,
so it is paired or withdrawn once, whichever replicas try. That commit also records the pairing,
which stays there until its table is open and its tickets say so.
"""

import asyncio
import secrets
from itertools import islice

from landlord.clock import millis
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredQueue
from landlord.lobby.grouping import Waiter, form_groups
from landlord.lobby.tickets import (
    EMPTY_QUEUE,
    QUEUE,
    QUICK,
    RATED,
    Ticket,
    Tickets,
    waiting_key,
)
from landlord.rules import SEATS
from landlord.store import Change, Committed, Document, Key, Ranking
from landlord.tables import Core, TablePlan, house_bot, invite_code, table_id_of
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2, table_pb2

TICK_MS = 500
_WAITERS_AT_ONCE = 2000
_TABLES_AT_ONCE = 50


class Matcher:
    def __init__(self, core: Core, tickets: Tickets) -> None:
        self._store = core.store
        self._clock = core.clock
        self._tables = core.tables
        self._background = core.background
        self._tickets = tickets
        self._turns = {QUICK: asyncio.Lock(), RATED: asyncio.Lock()}
        self._hurried: set[str] = set()
        self.fill_after = millis(core.settings.quick_match_wait)
        core.timers.handle(QUEUE, self.match)

    def hurry(self, queue: str) -> None:
        """Match now rather than at the next tick. A burst of calls shares one run."""
        if queue not in self._hurried:
            self._hurried.add(queue)
            self._background.start(self.match(queue))

    async def match(self, queue: str) -> None:
        if queue not in self._turns:
            return
        async with self._turns[queue]:
            self._hurried.discard(queue)
            while await self._round(queue):
                pass

    async def withdraw(self, queue: str, member: str) -> None:
        """Afterwards the member can no longer be paired. If it had been, its ticket says so."""
        while True:
            document = await self._document(queue)
            for pairing in parse_stored(StoredQueue, document.body).pairings:
                if member in pairing.members:
                    return await self._seat(queue, pairing)
            removal = Ranking(waiting_key(queue), member, None)
            if await self._commit(queue, document, document.body, 0, removal):
                return None

    async def _round(self, queue: str) -> bool:
        """Seat the last round's pairings, and make the next ones. True if there is more to do."""
        document, key = await self._document(queue), waiting_key(queue)
        pending = parse_stored(StoredQueue, document.body).pairings
        await asyncio.gather(*(self._seat(queue, pairing) for pairing in pending))
        waiting = await self._store.ranked(key, _WAITERS_AT_ONCE)
        if not waiting:
            await self._store.commit(Change(Key(QUEUE, queue), document, None))
            return await self._store.count(key) > 0
        found = form_groups([Waiter.of(*line) for line in waiting], self._clock(), self.fill_after)
        groups = list(islice(found, _TABLES_AT_ONCE))
        stored = StoredQueue(format_version=FORMAT_VERSION, pairings=map(_pairing, groups))
        removals = [Ranking(key, waiter.member, None) for group in groups for waiter in group]
        wait = LEASE_MS if groups else TICK_MS
        landed = await self._commit(queue, document, stored.SerializeToString(), wait, *removals)
        # After a conflict, whoever won it has set the next due time.
        return landed and bool(groups)

    async def _document(self, queue: str) -> Document:
        """Made if need be: an absence can come back unchanged, so it guards no decision."""
        key = Key(QUEUE, queue)
        while not (document := await self._store.load(key)):
            await self._store.commit(Change(key, None, EMPTY_QUEUE, self._clock()))
        return document

    async def _commit(
        self, queue: str, base: Document, body: bytes, wait: int, *removals: Ranking
    ) -> bool:
        change = Change(Key(QUEUE, queue), base, body, self._clock() + wait, rankings=removals)
        return isinstance(await self._store.commit(change), Committed)

    async def _seat(self, queue: str, pairing: StoredQueue.Pairing) -> None:
        members = [member for member in pairing.members if member]
        found = await asyncio.gather(
            *(self._tickets.read(queue, Waiter.of(member).player_id) for member in members)
        )
        tickets = dict(zip(members, found, strict=True))
        # No ticket moves on before the table is open, so if one has, it is.
        if all(ticket.waits_as(member) for member, ticket in tickets.items()):
            await self._tables.open(_plan(queue, pairing, tickets))
        table_id = table_id_of(pairing.invite_code)
        await asyncio.gather(*(self._tell(*entry, table_id) for entry in tickets.items()))

    async def _tell(self, member: str, ticket: Ticket, table_id: str) -> None:
        while ticket.waits_as(member):
            stored = ticket.stored
            stored.status, stored.table_id = lobby_pb2.TICKET_STATUS_MATCHED, table_id
            stored.seen_at = self._clock()
            if await self._tickets.save(ticket):
                return
            ticket = await self._tickets.read(ticket.queue, stored.occupant.player_id)


def _pairing(group: list[Waiter]) -> StoredQueue.Pairing:
    members = [waiter.member for waiter in group] + [""] * (len(SEATS) - len(group))
    secrets.SystemRandom().shuffle(members)
    return StoredQueue.Pairing(
        invite_code=invite_code(secrets.token_bytes(32), b"queue"),
        members=members,
        bot_level=group[0].bot_level,
    )


def _plan(queue: str, pairing: StoredQueue.Pairing, tickets: dict[str, Ticket]) -> TablePlan:
    occupants = [
        tickets[member].stored.occupant if member else house_bot(pairing.bot_level)
        for member in pairing.members
    ]
    return TablePlan(
        invite_code=pairing.invite_code,
        occupants=occupants,
        mode=table_pb2.MODE_RATED if queue == RATED else table_pb2.MODE_LEISURE,
        aids=queue == QUICK,
        single_game=queue == RATED,
    )

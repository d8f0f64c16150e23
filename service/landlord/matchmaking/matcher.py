"""Takes players out of a queue and seats them.

Players write only their own tickets, and only the matcher writes the queue's document. One commit
of that document decides up to a hundred pairings, so replicas cannot disagree. The matcher then
holds (locks) each ticket of a pairing and opens the table. If a player has gone, it requeues the
rest.
"""

import asyncio
import secrets
from math import inf

from landlord.clock import millis
from landlord.documents import Documents, Draft
from landlord.formats.v1.lobby_pb2 import StoredQueue
from landlord.matchmaking.grouping import QueueEntry, form_groups
from landlord.matchmaking.kinds import QUEUES, Queue
from landlord.matchmaking.tickets import QUEUE, Ticket, Tickets, waiting_key
from landlord.store import Ranking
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
        self._queues = Documents(runtime.store, QUEUE, StoredQueue, self._due)
        self._locks = {name: asyncio.Lock() for name in QUEUES}
        self._requested: set[str] = set()
        self.fill_after = millis(runtime.settings.quick_match_wait)
        runtime.timers.handle(QUEUE, self._tick)

    def match_now(self, queue: Queue) -> None:
        """Runs the matcher now, without waiting for its timer. A burst of calls shares one run."""
        if queue.name not in self._requested:
            self._requested.add(queue.name)
            self._background.start(self._match_when_free(queue))

    async def resolve(self, ticket: Ticket) -> None:
        """Finishes the pairing that holds this ticket, so that the ticket is free again."""
        for pairing in (await self._queues.read_or_blank(ticket.queue.name)).stored.pairings:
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
            if not (draft := await self._match(queue)):
                return
            if await self._store.count(waiting_key(queue)):
                await self._commit(queue, draft, [])
                return
            await draft.delete()
            # A player who joined just before the deletion still needs a document.
            if await self._store.count(waiting_key(queue)):
                await self._read_or_create(queue)

    async def _match(self, queue: Queue) -> Draft[StoredQueue] | None:
        """Seats all who can be. Returns the queue, or `None` if another replica has taken over."""
        draft, after, has_seated = await self._read_or_create(queue), None, False
        while True:
            pairings = draft.stored.pairings
            await asyncio.gather(*(self._seat(queue, pairing) for pairing in pairings))
            page = await self._store.ranked(waiting_key(queue), _PAGE_SIZE, after)
            is_last = len(page) < _PAGE_SIZE
            # House bots fill seats only if this page is the whole queue.
            fill_after = self.fill_after if is_last and not after else inf
            entries = [QueueEntry.of(member, score * queue.rated) for member, score in page]
            groups = list(form_groups(entries, queue.rules.players, self._clock(), fill_after))
            if (groups or pairings) and not await self._commit(queue, draft, groups):
                return None
            if is_last and not (groups or has_seated):
                return draft
            # Players left over from different pages may form tables, so a productive pass repeats.
            after, has_seated = (None, False) if is_last else (page[-1], has_seated or bool(groups))

    async def _read_or_create(self, queue: Queue) -> Draft[StoredQueue]:
        """Returns the queue's document. A commit against a missing one could hide a conflict."""
        while not (draft := await self._queues.read(queue.name)):
            await self._queues.create(queue.name, StoredQueue(), due=self._clock())
        return draft

    async def _commit(
        self, queue: Queue, draft: Draft[StoredQueue], groups: list[list[QueueEntry]]
    ) -> bool:
        """Replaces the pairings with these groups, and takes their members out of the queue."""
        draft.stored = StoredQueue(pairings=[_pairing(queue, group) for group in groups])
        members = [one.member for group in groups for one in group]
        return await draft.save(*(Ranking(waiting_key(queue), one, None) for one in members))

    def _due(self, stored: StoredQueue) -> int:
        return self._clock() + (LEASE_MS if stored.pairings else TICK_MS)

    async def _seat(self, queue: Queue, pairing: StoredQueue.Pairing) -> None:
        members = [member for member in pairing.members if member]
        found = await asyncio.gather(*(self._hold(queue, member) for member in members))
        tickets, table_id = dict(zip(members, found, strict=True)), table_id_of(pairing.invite_code)
        if all(ticket.waits_as(member) for member, ticket in tickets.items()):
            await self._tables.open(_plan(queue, pairing, tickets))
        # Another replica may have opened the table already. If not, it never will open.
        elif not await self._tables.find(table_id):
            table_id = TableId("")
        await asyncio.gather(*(self._release(*entry, table_id) for entry in tickets.items()))

    async def _hold(self, queue: Queue, member: str) -> Ticket:
        """Returns the member's ticket, and holds it if it is still waiting as that member."""
        while True:
            ticket = await self._tickets.read(queue, QueueEntry.of(member).player_id)
            if ticket.stored.held or not ticket.waits_as(member):
                return ticket
            if ticket.stored.present_until <= self._clock():
                await self._tickets.requeue(ticket, 0)
            else:
                ticket.stored.held = True
                await ticket.save()

    async def _release(self, member: str, ticket: Ticket, table_id: str) -> None:
        """Gives a held ticket its table, or requeues it if there is no table."""
        while ticket.waits_as(member):
            ticket.stored.table_id = table_id
            if table_id:
                done = await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_MATCHED)
            else:
                done = await self._tickets.requeue(ticket, ticket.stored.present_until)
            if done:
                return
            ticket = await self._tickets.read(ticket.queue, ticket.stored.occupant.player_id)


def _pairing(queue: Queue, group: list[QueueEntry]) -> StoredQueue.Pairing:
    members = [entry.member for entry in group] + [""] * (queue.rules.players - len(group))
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

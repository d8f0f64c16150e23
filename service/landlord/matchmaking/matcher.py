"""Takes players out of a queue and seats them.

Players write only their own tickets, and only the matcher writes the queue's document. One commit
of that document decides up to a hundred pairings, so replicas cannot disagree. The matcher then
holds (locks) each ticket of a pairing, and in a coin room first the player's coins, and opens the
table. If a player has gone or cannot pay, it frees the others' coins and requeues them.
"""

import asyncio
import secrets
from collections import defaultdict
from dataclasses import replace
from math import inf

from landlord.clock import millis
from landlord.coins import Coins
from landlord.documents import Documents, Draft
from landlord.errors import RefusedError
from landlord.formats.v1.lobby_pb2 import StoredQueue
from landlord.matchmaking import draws
from landlord.matchmaking.grouping import QueueEntry, form_groups
from landlord.matchmaking.rooms import QUEUES, Room, Rooms
from landlord.matchmaking.tickets import QUEUE, Ticket, Tickets, waiting_key
from landlord.players import ratings
from landlord.players.profiles import Profiles
from landlord.store import Ranking
from landlord.tables import Aids, Runtime, TableId, TablePlan, house_bot, invite_code, table_id_of
from landlord.tables.core.lifecycle import first_game_id
from landlord.timers import LEASE_MS
from landlord.v1 import lobby_pb2, table_pb2

TICK_MS = 500
_PAGE_SIZE = 300

Pairing = StoredQueue.Pairing


class Matcher:
    def __init__(
        self, runtime: Runtime, rooms: Rooms, tickets: Tickets, profiles: Profiles, coins: Coins
    ) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._tables = runtime.tables
        self._background = runtime.background
        self._rooms = rooms
        self._tickets = tickets
        self._profiles = profiles
        self._coins = coins
        self._queues = Documents(runtime.store, QUEUE, StoredQueue)
        self._locks = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._requested: set[str] = set()
        self._next_draw: dict[str, float] = {}
        self.fill_after = millis(runtime.settings.quick_match_wait)
        runtime.timers.handle(QUEUE, self._tick)
        coins.is_seated = self._is_seated

    def match_now(self, queue: str) -> None:
        """Runs the matcher now, without waiting for its timer. A burst of calls shares one run."""
        if queue not in self._requested:
            self._requested.add(queue)
            self._background.start(self._match_when_free(queue))

    async def resolve(self, ticket: Ticket) -> None:
        """Finishes the pairing that holds this ticket, so that the ticket is free again."""
        for pairing in (await self._queues.read_or_blank(ticket.queue)).stored.pairings:
            if ticket.stored.member in pairing.members:
                return await self._seat(ticket.queue, pairing)
        await self._tickets.requeue(ticket, ticket.stored.present_until)
        return None

    async def _is_seated(self, queue: str, game_id: str) -> bool:
        """Finishes the game's pairing, and returns whether its table was opened."""
        for pairing in (await self._queues.read_or_blank(queue)).stored.pairings:
            if _game_id(pairing) == game_id:
                await self._seat(queue, pairing)
        return await self._tables.find(TableId(game_id.partition(".")[0])) is not None

    async def _match_when_free(self, queue: str) -> None:
        async with self._locks[queue]:
            self._requested.discard(queue)
            await self._match(queue)

    async def _tick(self, queue: str) -> None:
        async with self._locks[queue]:
            if not (draft := await self._match(queue)):
                return
            if await self._store.count(waiting_key(queue)):
                await self._commit(draft, [])
                return
            await draft.delete()
            # A player who joined just before the deletion still needs a document.
            if await self._store.count(waiting_key(queue)):
                await self._read_or_create(queue)

    async def _match(self, queue: str) -> Draft[StoredQueue] | None:
        """Seats all who can be. Returns the queue, or `None` if another replica has taken over."""
        draft, after, has_seated = await self._read_or_create(queue), None, False
        room = await self._rooms.find(queue)
        while True:
            pairings = draft.stored.pairings
            await asyncio.gather(*(self._seat(queue, pairing) for pairing in pairings))
            page = await self._store.ranked(waiting_key(queue), _PAGE_SIZE, after)
            is_last, new = len(page) < _PAGE_SIZE, []
            if room:
                members = {_entry(room, member, score): member for member, score in page}
                # House bots fill seats only if this page is the whole queue.
                fill_after = self.fill_after if is_last and not after else inf
                groups = self._group(room, draft.stored, list(members), fill_after)
                new = [_pairing(room, group, members) for group in groups]
            else:
                await asyncio.gather(*(self._turn_away(queue, member) for member, _ in page))
            if (new or pairings) and not await self._commit(draft, new):
                return None
            if is_last and not (new or has_seated):
                return draft
            # Players left over from different pages may form tables, so a productive pass repeats.
            after, has_seated = (None, False) if is_last else (page[-1], has_seated or bool(new))

    def _group(
        self, room: Room, stored: StoredQueue, entries: list[QueueEntry], fill_after: float
    ) -> list[list[QueueEntry]]:
        seats, now, groups = room.rules.players, self._clock(), []
        if room.counts:
            time = draws.draw_time(entries, seats, min(stored.drawn_at, now), self.fill_after)
            if time > now:
                self._next_draw[room.key] = time
                return []
            groups = draws.draw(entries, seats, now, secrets.SystemRandom())
            seated = {one for group in groups for one in group}
            entries = [one for one in entries if one not in seated]
        # After a draw, this seats those for whom chance found no table, and adds house bots.
        groups += form_groups(entries, seats, now, fill_after)
        if groups and room.counts:
            stored.drawn_at = now
        return groups

    async def _read_or_create(self, queue: str) -> Draft[StoredQueue]:
        """Returns the queue's document. A commit against a missing one could hide a conflict."""
        while not (draft := await self._queues.read(queue)):
            await self._queues.create(queue, StoredQueue(), due=self._clock())
        return draft

    async def _commit(self, draft: Draft[StoredQueue], pairings: list[Pairing]) -> bool:
        """Replaces the queue's pairings, and takes their members out of the queue."""
        draft.stored = StoredQueue(pairings=pairings, drawn_at=draft.stored.drawn_at)
        members = [one for pairing in pairings for one in pairing.members if one]
        tick = min(self._clock() + TICK_MS, self._next_draw.pop(draft.id, inf))
        return await draft.save(
            *(Ranking(waiting_key(draft.id), one, None) for one in members),
            due=self._clock() + LEASE_MS if pairings else max(int(tick), self._clock() + 1),
        )

    async def _turn_away(self, queue: str, member: str) -> None:
        """Ends a ticket whose room has been deleted."""
        ticket = await self._tickets.read(queue, QueueEntry.of(member).player_id)
        if ticket.waits_as(member) and not ticket.stored.held:
            await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_LAPSED)

    async def _seat(self, queue: str, pairing: Pairing) -> None:
        room = QUEUES.get(queue) or Room.of(pairing.room)
        members = [member for member in pairing.members if member]
        found = await asyncio.gather(*(self._hold(room, pairing, member) for member in members))
        tickets, table_id = dict(zip(members, found, strict=True)), table_id_of(pairing.invite_code)
        if all(ticket.waits_as(member) for member, ticket in tickets.items()):
            plan = _plan(room, pairing, tickets)
            await self._tables.open(await self._with_rating_effects(plan) if room.rated else plan)
        # Another replica may have opened the table already. If not, it never will open.
        elif not await self._tables.find(table_id):
            table_id = TableId("")
            for member in members if room.terms.currency else ():
                await self._coins.release(QueueEntry.of(member).player_id, _game_id(pairing))
        await asyncio.gather(*(self._release(*entry, table_id) for entry in tickets.items()))

    async def _with_rating_effects(self, plan: TablePlan) -> TablePlan:
        found = await asyncio.gather(*(self._profiles.find(p.player_id) for p in plan.occupants))
        players = [profile.stored if profile else None for profile in found]
        return replace(plan, rating_effects=ratings.effects_of(plan.occupants, players))

    async def _hold(self, room: Room, pairing: Pairing, member: str) -> Ticket:
        """Returns the member's ticket, and holds it if it is still waiting as that member."""
        player_id = QueueEntry.of(member).player_id
        while True:
            ticket = await self._tickets.read(room.key, player_id)
            if ticket.stored.held or not ticket.waits_as(member):
                return ticket
            if ticket.stored.present_until <= self._clock():
                await self._tickets.requeue(ticket, 0)
                continue
            try:
                if room.terms.currency:
                    coins = await self._coins.hold_for_game(
                        player_id, _game_id(pairing), room.key, room.admit
                    )
                    ticket.stored.purse = coins - room.terms.fee
            except RefusedError:
                await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_LAPSED)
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


def _entry(room: Room, member: str, score: float) -> QueueEntry:
    entry = QueueEntry.of(member, score * room.rated)
    # The operator may have changed a coin room's house bots since the player joined.
    return entry._replace(bot_level=room.terms.bot_level) if room.terms.currency else entry


def _game_id(pairing: Pairing) -> str:
    """Returns the id that the game of a coin room's pairing will have."""
    return first_game_id(table_id_of(pairing.invite_code), pairing.invite_code)


def _pairing(room: Room, group: list[QueueEntry], member_of: dict[QueueEntry, str]) -> Pairing:
    """Returns the group's pairing. `member_of` has each entry as the queue stores it."""
    random, bots = secrets.SystemRandom(), room.rules.players - len(group)
    members = [member_of[entry] for entry in group] + [""] * bots
    random.shuffle(members)
    pairing = Pairing(
        invite_code=invite_code(secrets.token_bytes(32), b"queue"),
        members=members,
        bot_level=group[0].bot_level,
    )
    if room.terms.currency:
        pairing.room.CopyFrom(room.terms)
        names = list(room.terms.bot_names)
        pairing.room.bot_names[:] = random.sample(names, min(bots, len(names)))
    return pairing


def _plan(room: Room, pairing: Pairing, tickets: dict[str, Ticket]) -> TablePlan:
    terms, names = room.terms, iter(room.terms.bot_names)
    seats = [tickets[member].stored if member else None for member in pairing.members]
    return TablePlan(
        invite_code=pairing.invite_code,
        occupants=[
            one.occupant if one else house_bot(pairing.bot_level, next(names, "")) for one in seats
        ],
        mode=table_pb2.MODE_RATED if room.rated else table_pb2.MODE_LEISURE,
        rules=room.rules,
        showing=[
            seat
            for seat, one in enumerate(seats)
            if one and one.show_hand and room.rules.show_hands
        ],
        aids=Aids.of(terms.aids),
        counts=room.counts,
        purses=[one.purse if one else 0 for one in seats],
        room_id=terms.room_id,
        currency=terms.currency,
        fee=terms.fee,
    )

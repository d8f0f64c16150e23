"""Lets a player join a queue, wait in it and leave it. The ticket of a silent player lapses."""

import asyncio
from collections.abc import AsyncGenerator

from landlord.coins import Coins
from landlord.documents import attempts
from landlord.errors import invalid, not_found
from landlord.formats.v1.lobby_pb2 import StoredTicket
from landlord.matchmaking.grouping import QueueEntry
from landlord.matchmaking.matcher import Matcher
from landlord.matchmaking.rooms import QUEUES, Room, Rooms, room_id_of
from landlord.matchmaking.tickets import LAPSE_MS, TICKET, Ticket, Tickets, ticket_id
from landlord.players import ratings
from landlord.players.idempotency import note_request
from landlord.players.profiles import Profiles, as_caller
from landlord.subscriptions import Wait, wait_and_clear
from landlord.tables import Caller, Runtime, TableId, house_bot
from landlord.tables.identity import room_key
from landlord.v1 import lobby_pb2

CALL_PRESENCE_MS = 4000
"""How long a call proves presence. It is less than the default wait for house bots."""
STREAM_PRESENCE_MS = 8000
"""How long a stream proves presence. It matters only if the stream's replica dies."""
RENEW_MS = 3000
"""Presence is renewed once less than this is left of it."""


class Queues:
    def __init__(self, runtime: Runtime, rooms: Rooms, profiles: Profiles, coins: Coins) -> None:
        self._runtime = runtime
        self._clock = runtime.clock
        self._rooms = rooms
        self._profiles = profiles
        self._coins = coins
        self._tickets = Tickets(runtime)
        self._matcher = Matcher(runtime, rooms, self._tickets, profiles, coins)
        runtime.timers.handle(TICKET, self._on_due)

    async def join(self, caller: Caller, request: lobby_pb2.JoinQueueRequest) -> lobby_pb2.Ticket:
        room = await self._rooms.load(room_id_of(request.queue, request.room_id))
        idempotency_key = caller.idempotency_key("queue", request.request_id)
        self._check(room, request)
        for _ in attempts():
            ticket = await self._tickets.read(room.key, caller.player_id)
            if not note_request(ticket.stored.idempotency_keys, idempotency_key):
                break
            if ticket.is_waiting:
                done = await self._renew(ticket, CALL_PRESENCE_MS)
            elif room.counts and await self._is_seated(ticket):
                done = await ticket.save()
            else:
                done = await self._start_wait(caller, room, request, ticket)
            if done:
                break
        return self._to_proto(room.terms.room_id, ticket)

    async def poll(self, caller: Caller, room_id: str) -> lobby_pb2.Ticket:
        for _ in attempts():
            ticket = _required(await self._tickets.read(room_key(room_id), caller.player_id))
            if not self._is_expiring(ticket) or await self._renew(ticket, CALL_PRESENCE_MS):
                break
        return self._to_proto(room_id, ticket)

    async def watch(
        self, caller: Caller, room_id: str, wait: Wait
    ) -> AsyncGenerator[lobby_pb2.Ticket, None]:
        """Yields the ticket and each change to it, until it is no longer waiting."""
        queue, changed, sent = room_key(room_id), asyncio.Event(), None
        documents, subscriptions = self._tickets.documents, self._runtime.subscriptions
        key = documents.key(ticket_id(queue, caller.player_id))
        async with subscriptions.subscribe(key, lambda *_: changed.set()) as subscription:
            changed.clear()
            ticket = _required(Ticket(documents, key.id, subscription.document))
            try:
                while ticket.is_waiting:
                    if self._is_expiring(ticket) and await self._renew(ticket, STREAM_PRESENCE_MS):
                        changed.clear()
                    else:
                        if sent != (sent := self._to_proto(room_id, ticket)):
                            yield sent
                        left = ticket.stored.present_until - RENEW_MS - self._clock()
                        await wait(wait_and_clear(changed, max(left + 1, 100) / 1000))
                    ticket = _required(Ticket(documents, key.id, subscription.document))
            finally:
                if ticket.is_waiting:
                    self._runtime.background.start(self._mark_absent(queue, caller.player_id))
            yield self._to_proto(room_id, ticket)

    async def leave(self, caller: Caller, request_id: str, room_id: str) -> lobby_pb2.Ticket:
        idempotency_key = caller.idempotency_key("unqueue", request_id)
        ticket = await self._leave(room_key(room_id), caller.player_id, idempotency_key)
        return self._to_proto(room_id, _required(ticket))

    async def erase(self, player_id: str) -> None:
        for room in (*QUEUES.values(), *await self._rooms.coin_rooms()):
            while (ticket := await self._leave(room.key, player_id, b"")).base:
                await ticket.delete()

    def _check(self, room: Room, request: lobby_pb2.JoinQueueRequest) -> None:
        if room.queue:
            self._runtime.tables.require_allowed(room.kind)
        if request.bot_level:
            house_bot(request.bot_level)
            if room.counts:
                raise invalid("bot_level is for a quick match, not a rated game or a coin room")
        if request.show_hand and not room.rules.show_hands:
            raise invalid("show_hand is for QUEUE_SHOW_HANDS, or a room with show_hands")

    async def _start_wait(
        self, caller: Caller, room: Room, request: lobby_pb2.JoinQueueRequest, ticket: Ticket
    ) -> bool:
        player, earlier = (await self._profiles.load(caller.player_id)).stored, ticket.stored
        if room.terms.currency:
            room.admit(await self._coins.wallet(caller.player_id))
        level = request.bot_level or room.terms.bot_level
        if room.rated and request.allow_house_bots:
            level = ratings.nearest_house_level(ratings.skill_of(player).mu)
        last_table = earlier.table_id or (
            earlier.member and QueueEntry.of(earlier.member).last_table
        )
        fresh = StoredTicket(
            occupant=as_caller(player).occupant(),
            status=lobby_pb2.TICKET_STATUS_WAITING,
            member=QueueEntry(0, self._clock(), caller.player_id, "new", level, last_table).member,
            idempotency_keys=earlier.idempotency_keys,
            show_hand=request.show_hand,
        )
        ticket.stored.CopyFrom(fresh)
        async with self._runtime.tables.within_table_limit(caller.player_id, TableId("")):
            return await self._enqueue(ticket, ratings.skill_of(player).mu, CALL_PRESENCE_MS)

    def _is_expiring(self, ticket: Ticket) -> bool:
        return ticket.is_waiting and ticket.stored.present_until - self._clock() < RENEW_MS

    async def _renew(self, ticket: Ticket, ahead: int) -> bool:
        """Renews the player's presence, and requeues the ticket if it was marked absent."""
        stored = ticket.stored
        if not stored.present_until:
            player = (await self._profiles.load(stored.occupant.player_id)).stored
            return await self._enqueue(ticket, ratings.skill_of(player).mu, ahead)
        stored.seen_at = self._clock()
        stored.present_until = max(stored.present_until, stored.seen_at + ahead)
        return await ticket.save()

    async def _enqueue(self, ticket: Ticket, rating: float, ahead: int) -> bool:
        stored = ticket.stored
        # The set is read from its highest score, so an earlier join needs a higher score.
        stored.score = rating if _is_rated(ticket) else -QueueEntry.of(stored.member).joined_at
        stored.seen_at = self._clock()
        if is_saved := await self._tickets.requeue(ticket, stored.seen_at + ahead):
            self._matcher.match_now(ticket.queue)
        return is_saved

    async def _mark_absent(self, queue: str, player_id: str) -> None:
        """Takes the ticket out of the queue. If the player has another stream, that requeues it."""
        while (ticket := await self._read_unheld(queue, player_id)).is_waiting:
            ticket.stored.seen_at = self._clock()
            if await self._tickets.requeue(ticket, 0):
                return

    async def _leave(self, queue: str, player_id: str, idempotency_key: bytes) -> Ticket:
        for _ in attempts():
            ticket = await self._read_unheld(queue, player_id)
            is_new = ticket.is_waiting and note_request(
                ticket.stored.idempotency_keys, idempotency_key
            )
            if not is_new or await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_LEFT):
                break
        return ticket

    async def _read_unheld(self, queue: str, player_id: str) -> Ticket:
        """Returns the ticket, after finishing any pairing that holds it."""
        while (ticket := await self._tickets.read(queue, player_id)).stored.held:
            await self._matcher.resolve(ticket)
        return ticket

    async def _is_seated(self, ticket: Ticket) -> bool:
        table_id = TableId(ticket.stored.table_id)
        table = await self._runtime.tables.find(table_id) if table_id else None
        return table is not None and not table.is_closed

    async def _on_due(self, id: str) -> None:
        name, _, player_id = id.partition(".")
        ticket, now = await self._read_unheld(name, player_id), self._clock()
        if ticket.base is None:
            return
        was_cut_off = (
            ticket.is_waiting and now - self._runtime.timers.heartbeat.resumed_at < LAPSE_MS
        )
        if self._tickets.expiry(ticket.stored) > now:
            await ticket.save()
        elif was_cut_off or await self._is_seated(ticket):
            ticket.stored.seen_at = now
            await ticket.save()
        elif ticket.is_waiting:
            await self._tickets.end(ticket, lobby_pb2.TICKET_STATUS_LAPSED)
        else:
            await ticket.delete()

    def _to_proto(self, room_id: str, ticket: Ticket) -> lobby_pb2.Ticket:
        entry = QueueEntry.of(ticket.stored.member)
        message = lobby_pb2.Ticket(
            queue=QUEUES[room_id].queue if room_id in QUEUES else lobby_pb2.QUEUE_UNSPECIFIED,
            room_id=room_id,
            status=ticket.stored.status,
            table_id=ticket.stored.table_id,
        )
        message.create_time.FromMilliseconds(entry.joined_at)
        if entry.bot_level:
            message.fill_time.FromMilliseconds(entry.joined_at + self._matcher.fill_after)
        if ticket.is_waiting and _is_rated(ticket):
            message.rating_window = entry.window(self._clock())
        return message


def _is_rated(ticket: Ticket) -> bool:
    return ticket.queue in QUEUES and QUEUES[ticket.queue].rated


def _required(ticket: Ticket) -> Ticket:
    if ticket.base is None:
        raise not_found("you have no ticket for this queue")
    return ticket

"""What a player does with a queue: join it, ask after the ticket, leave it or let it lapse."""

import secrets

from landlord.errors import RefusedError, invalid
from landlord.formats.v1.lobby_pb2 import StoredTicket
from landlord.lobby import ratings
from landlord.lobby.grouping import Waiter
from landlord.lobby.matcher import Matcher
from landlord.lobby.profiles import Profiles, as_caller
from landlord.lobby.receipts import note_receipt
from landlord.lobby.tickets import (
    HEARTBEAT_MS,
    PATIENCE_MS,
    QUICK,
    RATED,
    TICKET,
    Ticket,
    Tickets,
    waiting_key,
)
from landlord.store import Ranking
from landlord.tables import Caller, Core, TableId, house_bot
from landlord.v1 import bot_pb2, errors_pb2, lobby_pb2

_NAMES = {lobby_pb2.QUEUE_QUICK: QUICK, lobby_pb2.QUEUE_RATED: RATED}


class Queues:
    def __init__(self, core: Core, profiles: Profiles) -> None:
        self._core = core
        self._clock = core.clock
        self._profiles = profiles
        self._tickets = Tickets(core)
        self._matcher = Matcher(core, self._tickets)
        core.timers.handle(TICKET, self._attend)

    async def join(self, caller: Caller, request: lobby_pb2.JoinQueueRequest) -> lobby_pb2.Ticket:
        queue, receipt = _name_of(request.queue), caller.receipt("queue", request.request_id)
        self._check(request)
        while True:
            ticket = await self._current(queue, caller.player_id)
            if not note_receipt(ticket.stored.receipts, receipt):
                break
            if ticket.is_waiting or (queue == RATED and await self._is_seated(ticket)):
                ticket.stored.seen_at = self._clock()
                if await self._tickets.save(ticket):
                    break
            elif await self._enter(caller, request, ticket):
                self._matcher.hurry(queue)
                break
        return self._to_proto(ticket)

    async def poll(self, caller: Caller, queue: lobby_pb2.Queue.ValueType) -> lobby_pb2.Ticket:
        ticket = _required(await self._current(_name_of(queue), caller.player_id))
        if ticket.is_waiting and self._clock() - ticket.stored.seen_at >= HEARTBEAT_MS:
            ticket.stored.seen_at = self._clock()
            if not await self._tickets.save(ticket):
                return await self.poll(caller, queue)
        return self._to_proto(ticket)

    async def leave(
        self, caller: Caller, request_id: str, queue: lobby_pb2.Queue.ValueType
    ) -> lobby_pb2.Ticket:
        receipt = caller.receipt("unqueue", request_id)
        ticket = await self._leave(_name_of(queue), caller.player_id, receipt)
        return self._to_proto(_required(ticket))

    async def erase(self, player_id: str) -> None:
        for queue in _NAMES.values():
            ticket = await self._leave(queue, player_id, b"")
            if ticket.document and not ticket.is_waiting:
                await self._tickets.remove(ticket)

    def _check(self, request: lobby_pb2.JoinQueueRequest) -> None:
        if not self._core.settings.player_tables:
            raise RefusedError(
                errors_pb2.ERROR_REASON_SWITCHED_OFF,
                "this server has no queues: its operator seats the players",
            )
        if request.bot_level:
            house_bot(request.bot_level)
            if request.queue == lobby_pb2.QUEUE_RATED:
                raise invalid("bot_level is for a quick match: a rated game goes by your rating")

    async def _enter(
        self, caller: Caller, request: lobby_pb2.JoinQueueRequest, ticket: Ticket
    ) -> bool:
        player, now = (await self._profiles.load(caller.player_id)).stored, self._clock()
        rating, level = 0.0, request.bot_level or bot_pb2.BOT_LEVEL_SKILLED
        if ticket.queue == RATED:
            rating, level = ratings.skill_of(player).mu, bot_pb2.BOT_LEVEL_UNSPECIFIED
            if request.allow_house_bots:
                level = ratings.nearest_house_level(rating)
        member = Waiter(rating, now, caller.player_id, secrets.token_hex(4), level).member
        fresh = StoredTicket(
            occupant=as_caller(player).occupant(),
            status=lobby_pb2.TICKET_STATUS_WAITING,
            member=member,
            seen_at=now,
            receipts=ticket.stored.receipts,
        )
        ticket.stored.CopyFrom(fresh)
        async with self._core.tables.room_for(caller.player_id, TableId("")):
            place = Ranking(waiting_key(ticket.queue), member, rating)
            return await self._tickets.save(ticket, place)

    async def _leave(self, queue: str, player_id: str, receipt: bytes) -> Ticket:
        while True:
            ticket = await self._current(queue, player_id)
            if not (ticket.is_waiting and note_receipt(ticket.stored.receipts, receipt)):
                return ticket
            ticket.stored.leaving = lobby_pb2.TICKET_STATUS_LEFT
            if await self._tickets.save(ticket):
                return await self._current(queue, player_id)

    async def _current(self, queue: str, player_id: str) -> Ticket:
        """The ticket, after finishing any departure that was begun: here, or before a crash."""
        ticket, withdrawn = await self._tickets.read(queue, player_id), ""
        while ticket.is_waiting and ticket.stored.leaving:
            stored = ticket.stored
            if stored.member == withdrawn:
                stored.status, stored.seen_at = stored.leaving, self._clock()
                await self._tickets.save(ticket)
            else:
                await self._matcher.withdraw(queue, withdrawn := stored.member)
            ticket = await self._tickets.read(queue, player_id)
        return ticket

    async def _is_seated(self, ticket: Ticket) -> bool:
        table_id = TableId(ticket.stored.table_id)
        table = await self._core.tables.ledger.find(table_id) if table_id else None
        return table is not None and not table.is_closed

    async def _attend(self, ticket_id: str) -> None:
        queue, _, player_id = ticket_id.partition(".")
        ticket, now = await self._current(queue, player_id), self._clock()
        if ticket.document is None:
            return
        if self._tickets.expiry(ticket) <= now:
            was_cut_off = ticket.is_waiting and now - self._core.timers.resumed_at < PATIENCE_MS
            if was_cut_off or await self._is_seated(ticket):
                ticket.stored.seen_at = now
            elif ticket.is_waiting:
                ticket.stored.leaving = lobby_pb2.TICKET_STATUS_LAPSED
            else:
                await self._tickets.remove(ticket)
                return
        if await self._tickets.save(ticket) and ticket.stored.leaving:
            await self._current(queue, player_id)

    def _to_proto(self, ticket: Ticket) -> lobby_pb2.Ticket:
        waiter = Waiter.of(ticket.stored.member)
        message = lobby_pb2.Ticket(
            queue=lobby_pb2.QUEUE_RATED if ticket.queue == RATED else lobby_pb2.QUEUE_QUICK,
            status=ticket.stored.status,
            table_id=ticket.stored.table_id,
        )
        message.create_time.FromMilliseconds(waiter.joined_at)
        if waiter.bot_level:
            message.fill_time.FromMilliseconds(waiter.joined_at + self._matcher.fill_after)
        if ticket.is_waiting and ticket.queue == RATED:
            message.rating_window = waiter.window(self._clock())
        return message


def _name_of(queue: lobby_pb2.Queue.ValueType) -> str:
    if queue not in _NAMES:
        raise invalid(f"queue must be QUEUE_QUICK or QUEUE_RATED, not {queue}")
    return _NAMES[queue]


def _required(ticket: Ticket) -> Ticket:
    if ticket.document is None:
        raise RefusedError(errors_pb2.ERROR_REASON_NOT_FOUND, "you have no ticket for this queue")
    return ticket

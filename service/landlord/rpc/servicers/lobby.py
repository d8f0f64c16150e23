"""Implements LobbyService: rooms, queues and leaderboards."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from landlord.matchmaking.census import Census
from landlord.matchmaking.queues import Queues
from landlord.matchmaking.rooms import room_id_of
from landlord.players.leaderboards import Leaderboards
from landlord.rpc.gate.methods import Access, open_to
from landlord.rpc.servicers.streams import Streams
from landlord.tables import Caller
from landlord.tables.identity import OPERATOR
from landlord.v1 import lobby_pb2 as pb


class LobbyServicer:
    def __init__(
        self, queues: Queues, census: Census, leaderboards: Leaderboards, streams: Streams
    ) -> None:
        self._queues = queues
        self._census = census
        self._leaderboards = leaderboards
        self._streams = streams

    @open_to(Access.PLAYER_OR_OPERATOR)
    async def ListRooms(self, _: pb.ListRoomsRequest, caller: Caller) -> pb.ListRoomsResponse:
        return await self._census.rooms(None if caller is OPERATOR else caller.player_id)

    async def JoinQueue(self, request: pb.JoinQueueRequest, caller: Caller) -> pb.JoinQueueResponse:
        return pb.JoinQueueResponse(ticket=await self._queues.join(caller, request))

    async def GetTicket(self, request: pb.GetTicketRequest, caller: Caller) -> pb.GetTicketResponse:
        return pb.GetTicketResponse(ticket=await self._queues.poll(caller, _room_id(request)))

    async def WatchTicket(
        self, request: pb.WatchTicketRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTicketResponse]:
        with self._streams.open(caller) as stream:
            tickets = self._queues.watch(caller, _room_id(request), stream.wait_for)
            async with aclosing(tickets):
                async for ticket in tickets:
                    yield pb.WatchTicketResponse(ticket=ticket)

    async def LeaveQueue(
        self, request: pb.LeaveQueueRequest, caller: Caller
    ) -> pb.LeaveQueueResponse:
        ticket = await self._queues.leave(caller, request.request_id, _room_id(request))
        return pb.LeaveQueueResponse(ticket=ticket)

    async def ListLeaders(
        self, request: pb.ListLeadersRequest, caller: Caller
    ) -> pb.ListLeadersResponse:
        return await self._leaderboards.page(caller.player_id, request)


def _room_id(request: pb.GetTicketRequest | pb.WatchTicketRequest | pb.LeaveQueueRequest) -> str:
    return room_id_of(request.queue, request.room_id)

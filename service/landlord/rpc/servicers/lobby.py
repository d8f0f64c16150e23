"""Implements LobbyService: queues and leaderboards."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from landlord.matchmaking.queues import Queues
from landlord.players.leaderboards import Leaderboards
from landlord.rpc.servicers.streams import Streams
from landlord.tables import Caller
from landlord.v1 import lobby_pb2 as pb


class LobbyServicer:
    def __init__(self, queues: Queues, leaderboards: Leaderboards, streams: Streams) -> None:
        self._queues = queues
        self._leaderboards = leaderboards
        self._streams = streams

    async def JoinQueue(self, request: pb.JoinQueueRequest, caller: Caller) -> pb.JoinQueueResponse:
        return pb.JoinQueueResponse(ticket=await self._queues.join(caller, request))

    async def GetTicket(self, request: pb.GetTicketRequest, caller: Caller) -> pb.GetTicketResponse:
        return pb.GetTicketResponse(ticket=await self._queues.poll(caller, request.queue))

    async def WatchTicket(
        self, request: pb.WatchTicketRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTicketResponse]:
        with self._streams.open(caller) as stream:
            tickets = self._queues.watch(caller, request.queue, stream.wait_for)
            async with aclosing(tickets):
                async for ticket in tickets:
                    yield pb.WatchTicketResponse(ticket=ticket)

    async def LeaveQueue(
        self, request: pb.LeaveQueueRequest, caller: Caller
    ) -> pb.LeaveQueueResponse:
        ticket = await self._queues.leave(caller, request.request_id, request.queue)
        return pb.LeaveQueueResponse(ticket=ticket)

    async def ListLeaders(
        self, request: pb.ListLeadersRequest, caller: Caller
    ) -> pb.ListLeadersResponse:
        return await self._leaderboards.page(caller.player_id, request)

"""LobbyService."""

from landlord.lobby.leaderboards import Leaderboards
from landlord.lobby.queues import Queues
from landlord.tables import Caller
from landlord.v1 import lobby_pb2 as pb


class LobbyServicer:
    def __init__(self, queues: Queues, leaderboards: Leaderboards) -> None:
        self._queues = queues
        self._leaderboards = leaderboards

    async def JoinQueue(self, request: pb.JoinQueueRequest, caller: Caller) -> pb.JoinQueueResponse:
        return pb.JoinQueueResponse(ticket=await self._queues.join(caller, request))

    async def GetTicket(self, request: pb.GetTicketRequest, caller: Caller) -> pb.GetTicketResponse:
        return pb.GetTicketResponse(ticket=await self._queues.poll(caller, request.queue))

    async def LeaveQueue(
        self, request: pb.LeaveQueueRequest, caller: Caller
    ) -> pb.LeaveQueueResponse:
        ticket = await self._queues.leave(caller, request.request_id, request.queue)
        return pb.LeaveQueueResponse(ticket=ticket)

    async def ListLeaders(
        self, request: pb.ListLeadersRequest, caller: Caller
    ) -> pb.ListLeadersResponse:
        return await self._leaderboards.page(caller.player_id, request)

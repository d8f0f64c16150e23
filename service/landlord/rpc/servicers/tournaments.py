"""Implements TournamentService."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from landlord.rpc.gate.methods import Access, open_to
from landlord.rpc.servicers.fields import read_players
from landlord.rpc.servicers.streams import Streams
from landlord.tables import Caller
from landlord.tournaments import Tournaments, entrants
from landlord.tournaments.terms import table_size
from landlord.v1 import tournament_pb2 as api

_for_players_or_operator = open_to(Access.PLAYER_OR_OPERATOR)


class TournamentServicer:
    def __init__(self, tournaments: Tournaments, streams: Streams) -> None:
        self._streams = streams
        self._tournaments = tournaments
        self._view = tournaments.view

    @_for_players_or_operator
    async def CreateTournament(
        self, request: api.CreateTournamentRequest, caller: Caller
    ) -> api.CreateTournamentResponse:
        stored = await self._tournaments.create(caller, request)
        return api.CreateTournamentResponse(tournament=await self._view(stored, caller.player_id))

    @_for_players_or_operator
    async def JoinTournament(
        self, request: api.JoinTournamentRequest, caller: Caller
    ) -> api.JoinTournamentResponse:
        return api.JoinTournamentResponse(tournament=await self._tournaments.join(caller, request))

    @_for_players_or_operator
    async def LeaveTournament(
        self, request: api.LeaveTournamentRequest, caller: Caller
    ) -> api.LeaveTournamentResponse:
        await self._tournaments.leave(caller, request)
        return api.LeaveTournamentResponse()

    @_for_players_or_operator
    async def StartTournament(
        self, request: api.StartTournamentRequest, caller: Caller
    ) -> api.StartTournamentResponse:
        stored = await self._tournaments.act(caller, request, "start", entrants.start)
        return api.StartTournamentResponse(tournament=await self._view(stored, caller.player_id))

    @_for_players_or_operator
    async def CancelTournament(
        self, request: api.CancelTournamentRequest, caller: Caller
    ) -> api.CancelTournamentResponse:
        stored = await self._tournaments.act(caller, request, "cancel", entrants.cancel)
        return api.CancelTournamentResponse(tournament=await self._view(stored, caller.player_id))

    @_for_players_or_operator
    async def RemoveEntrant(
        self, request: api.RemoveEntrantRequest, caller: Caller
    ) -> api.RemoveEntrantResponse:
        stored = await self._tournaments.remove(caller, request)
        return api.RemoveEntrantResponse(tournament=await self._view(stored, caller.player_id))

    @_for_players_or_operator
    async def HandSeatToBot(
        self, request: api.HandSeatToBotRequest, caller: Caller
    ) -> api.HandSeatToBotResponse:
        stored = await self._tournaments.hand_to_bot(caller, request)
        return api.HandSeatToBotResponse(tournament=await self._view(stored, caller.player_id))

    @_for_players_or_operator
    async def WatchTournament(
        self, request: api.WatchTournamentRequest, caller: Caller
    ) -> AsyncIterator[api.WatchTournamentResponse]:
        with self._streams.open(caller) as stream:
            news = self._tournaments.streams.watch(caller.player_id, request, stream.wait_for)
            async with aclosing(news):
                async for response in news:
                    yield response

    @_for_players_or_operator
    async def GetTournament(
        self, request: api.GetTournamentRequest, caller: Caller
    ) -> api.GetTournamentResponse:
        player_id = caller.player_id
        stored = await self._tournaments.get(player_id, request.tournament_id, request.invite_code)
        return api.GetTournamentResponse(tournament=await self._view(stored, player_id))

    @_for_players_or_operator
    async def ListTournaments(
        self, request: api.ListTournamentsRequest, caller: Caller
    ) -> api.ListTournamentsResponse:
        players = read_players(request.players)
        page, token = await self._tournaments.page(caller.player_id, request)
        if request.players or not request.mine:
            page = [stored for stored in page if table_size(stored) in players]
        views = await asyncio.gather(*(self._view(stored, caller.player_id) for stored in page))
        return api.ListTournamentsResponse(tournaments=views, next_page_token=token)

    @_for_players_or_operator
    async def GetStandings(
        self, request: api.GetStandingsRequest, caller: Caller
    ) -> api.GetStandingsResponse:
        player_id = caller.player_id
        stored = await self._tournaments.get(player_id, request.tournament_id, request.invite_code)
        rows, token = await self._tournaments.standings(
            stored, request.page_size, request.page_token
        )
        return api.GetStandingsResponse(
            tournament=await self._view(stored, player_id), standings=rows, next_page_token=token
        )

    @_for_players_or_operator
    async def ListDealResults(
        self, request: api.ListDealResultsRequest, caller: Caller
    ) -> api.ListDealResultsResponse:
        deals, token = await self._tournaments.deal_results(caller.player_id, request)
        return api.ListDealResultsResponse(deals=deals, next_page_token=token)

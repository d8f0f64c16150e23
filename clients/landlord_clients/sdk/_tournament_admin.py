"""The calls of `Admin` that create and run tournaments."""

from datetime import datetime

from landlord.v1 import tournament_pb2 as api
from landlord_clients.sdk._base_client import BaseClient
from landlord_clients.sdk._tournament import Tournament


class TournamentAdmin(BaseClient):
    """`Admin` inherits these calls. The admin key can act as the organiser of any tournament."""

    async def create_tournament(
        self,
        name: str = "",
        terms: api.TournamentTerms | None = None,
        *,
        private: bool = False,
        start_time: datetime | None = None,
        open_to_all: bool = False,
    ) -> Tournament:
        """Creates a tournament, whose `terms` may have an `entry_fee` and `prizes`."""
        request = api.CreateTournamentRequest(
            name=name, terms=terms, private=private, open_to_all=open_to_all
        )
        if start_time:
            request.start_time.FromDatetime(start_time.astimezone())
        return Tournament(self, (await self.call(request, api.CreateTournamentResponse)).tournament)

    async def tournament(self, tournament_id: str) -> Tournament:
        """Returns any tournament, to follow, start or cancel it."""
        request = api.GetTournamentRequest(tournament_id=tournament_id)
        return Tournament(self, (await self.call(request, api.GetTournamentResponse)).tournament)

    async def tournaments(self, limit: int | None = 20) -> list[api.Tournament]:
        """Returns the tournaments that the admin key created, with unfinished ones first."""
        request = api.ListTournamentsRequest(mine=True)
        return await self._list(request, api.ListTournamentsResponse, "tournaments", limit)

    async def enter_tournament(self, tournament_id: str, user_id: str) -> api.Tournament:
        """Enters a user, who pays any fee. Returns the tournament with the user's `entry`."""
        request = api.JoinTournamentRequest(tournament_id=tournament_id, user_id=user_id)
        return (await self.call(request, api.JoinTournamentResponse)).tournament

    async def withdraw_from_tournament(self, tournament_id: str, user_id: str) -> None:
        """Withdraws a user. Their fee is returned if the tournament has not started."""
        request = api.LeaveTournamentRequest(tournament_id=tournament_id, user_id=user_id)
        await self.call(request, api.LeaveTournamentResponse)

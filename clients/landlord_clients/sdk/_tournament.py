"""A tournament, as an entrant, its organiser or an onlooker follows it."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Any

from landlord.v1 import tournament_pb2 as api
from landlord_clients.sdk._base_client import BaseClient
from landlord_clients.sdk._errors import LandlordError
from landlord_clients.sdk._queues import NOT_JOINABLE
from landlord_clients.sdk._table import Table

_ENDED = (api.TOURNAMENT_STATUS_FINISHED, api.TOURNAMENT_STATUS_CANCELLED)
_REJOIN_PAUSE = 0.1


class Tournament:
    """`Client` makes it. An entrant plays each table that `next_table` gives."""

    def __init__(
        self,
        client: BaseClient,
        join_table: Callable[[str], Awaitable[Table]],
        state: api.Tournament,
        invite_code: str = "",
    ) -> None:
        self.state = state
        """The tournament as of the last call or news."""
        self._client = client
        self._join_table = join_table
        self._lookup: dict[str, Any] = {
            "tournament_id": state.tournament_id,
            "invite_code": invite_code,
        }

    @property
    def id(self) -> str:
        return self.state.tournament_id

    async def next_table(self) -> Table | None:
        """Wait for the entrant's next game, and sit down to it. `None` once all is over."""
        while table_id := await self._wait_for_table_id():
            try:
                return await self._join_table(table_id)
            except LandlordError as error:
                # Its game may have ended meanwhile.
                if error.reason not in NOT_JOINABLE:
                    raise
            await asyncio.sleep(_REJOIN_PAUSE)
        return None

    async def watch(self) -> AsyncGenerator[list[api.Standing], None]:
        """The standings: at once, and whenever they or `state` change, until all is over."""
        request, standings = api.WatchTournamentRequest(**self._lookup, standings=True), []
        async with aclosing(self._client.stream(request, api.WatchTournamentResponse)) as responses:
            async for response in responses:
                self.state = response.tournament
                if response.standings_changed:
                    standings = list(response.standings)
                yield standings

    async def start(self) -> None:
        """As the organiser, fill the field with house bots and deal."""
        request = api.StartTournamentRequest(tournament_id=self.id)
        self.state = (await self._client.call(request, api.StartTournamentResponse)).tournament

    async def cancel(self) -> None:
        """As the organiser, call it off before it starts."""
        request = api.CancelTournamentRequest(tournament_id=self.id)
        self.state = (await self._client.call(request, api.CancelTournamentResponse)).tournament

    async def remove(self, player_id: str) -> None:
        """As the organiser, strike an entrant off for good."""
        request = api.RemoveEntrantRequest(tournament_id=self.id, player_id=player_id)
        self.state = (await self._client.call(request, api.RemoveEntrantResponse)).tournament

    async def hand_to_bot(self, player_id: str) -> None:
        """As the organiser, let a house bot play for one of `state.awaited` until they return."""
        request = api.HandSeatToBotRequest(tournament_id=self.id, player_id=player_id)
        self.state = (await self._client.call(request, api.HandSeatToBotResponse)).tournament

    async def leave(self) -> None:
        """Cancel the registration, let a house bot play the rest, or give a solo set up."""
        request = api.LeaveTournamentRequest(tournament_id=self.id)
        await self._client.call(request, api.LeaveTournamentResponse)

    async def standings(self) -> list[api.Standing]:
        """Every entrant, best first."""
        request = api.GetStandingsRequest(**self._lookup)
        response = await self._client.call(request, api.GetStandingsResponse)
        self.state = response.tournament
        return list(response.standings)

    async def results(self) -> list[api.DealResult]:
        """The deals that every table has finished, in order."""
        request = api.ListDealResultsRequest(**self._lookup)
        return await self._client._list(request, api.ListDealResultsResponse, "deals", None)

    async def _wait_for_table_id(self) -> str:
        request = api.WatchTournamentRequest(**self._lookup)
        async with aclosing(self._client.stream(request, api.WatchTournamentResponse)) as responses:
            async for response in responses:
                state = self.state = response.tournament
                if state.status in _ENDED:
                    break
                if not state.HasField("entry"):
                    raise LandlordError("NOT_SEATED", "this player has not entered the tournament")
                if state.entry.removed:
                    raise LandlordError("NOT_SEATED", "the organiser removed this player")
                if state.entry.table_id:
                    return state.entry.table_id
        return ""

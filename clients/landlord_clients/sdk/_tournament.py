"""A tournament, as an entrant, its organiser or an onlooker follows it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from landlord.v1 import tournament_pb2 as api
from landlord_clients.sdk._caller import Caller
from landlord_clients.sdk._errors import LandlordError
from landlord_clients.sdk._finding import TAKEN
from landlord_clients.sdk._table import Table

_OVER = (api.TOURNAMENT_STATUS_FINISHED, api.TOURNAMENT_STATUS_CANCELLED)
_FIRST_POLL = 0.1
_SLOWEST_POLL = 1.0


class Tournament:
    """`Client` makes it. An entrant plays each table that `next_table` gives."""

    def __init__(
        self,
        player: Caller,
        join_table: Callable[[str], Awaitable[Table]],
        state: api.Tournament,
        invite_code: str = "",
    ) -> None:
        self.state = state
        """The tournament as of the last call."""
        self._player = player
        self._join_table = join_table
        self._which: dict[str, Any] = {
            "tournament_id": state.tournament_id,
            "invite_code": invite_code,
        }

    @property
    def id(self) -> str:
        return self.state.tournament_id

    async def next_table(self) -> Table | None:
        """Wait for the entrant's next game, and sit down to it. `None` once all is over."""
        pause = _FIRST_POLL
        while True:
            request = api.GetTournamentRequest(**self._which)
            self.state = (await self._player.call(request, api.GetTournamentResponse)).tournament
            if self.state.status in _OVER:
                return None
            if not self.state.HasField("entry"):
                raise LandlordError("NOT_SEATED", "this player has not entered the tournament")
            if self.state.entry.table_id:
                try:
                    return await self._join_table(self.state.entry.table_id)
                except LandlordError as error:
                    # The entry names a table for a moment after its game has ended.
                    if error.reason not in TAKEN:
                        raise
            await asyncio.sleep(pause)
            pause = min(pause * 2, _SLOWEST_POLL)

    async def start(self) -> None:
        """As the organiser, fill the field with house bots and deal."""
        request = api.StartTournamentRequest(tournament_id=self.id)
        self.state = (await self._player.call(request, api.StartTournamentResponse)).tournament

    async def cancel(self) -> None:
        """As the organiser, call it off before it starts."""
        request = api.CancelTournamentRequest(tournament_id=self.id)
        self.state = (await self._player.call(request, api.CancelTournamentResponse)).tournament

    async def leave(self) -> None:
        """Cancel the registration, or after the start let a house bot play the rest."""
        request = api.LeaveTournamentRequest(tournament_id=self.id)
        await self._player.call(request, api.LeaveTournamentResponse)

    async def standings(self) -> list[api.Standing]:
        """Every entrant, best first."""
        request = api.GetStandingsRequest(**self._which)
        response = await self._player.call(request, api.GetStandingsResponse)
        self.state = response.tournament
        return list(response.standings)

    async def results(self) -> list[api.DealResult]:
        """The deals that every table has finished, in order."""
        request = api.ListDealResultsRequest(**self._which)
        return await self._player._list(request, api.ListDealResultsResponse, "deals", None)

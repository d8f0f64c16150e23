"""`Tournament`, through which an entrant, organiser or spectator follows a tournament."""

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
    """A duplicate tournament or a knockout. Get one from a method of `Client` or `Admin`.

    An entrant calls `next_table` and plays the game at that table. The entrant repeats this until
    `next_table` returns `None`.
    """

    def __init__(
        self,
        client: BaseClient,
        state: api.Tournament,
        invite_code: str = "",
        join_table: Callable[[str], Awaitable[Table]] | None = None,
    ) -> None:
        self.state = state
        """The tournament's state, as of the last call or stream message."""
        self._client = client
        self._join_table = join_table
        self._request_fields: dict[str, Any] = {
            "tournament_id": state.tournament_id,
            "invite_code": invite_code,
        }

    @property
    def id(self) -> str:
        return self.state.tournament_id

    async def next_table(self) -> Table | None:
        """Waits for the entrant's next game, and joins its table.

        Returns `None` once the tournament has finished or been cancelled, or the entrant has been
        knocked out.
        """
        if self._join_table is None:
            raise LandlordError("NOT_SEATED", "the admin key cannot play")
        while table_id := await self._wait_for_table_id():
            try:
                return await self._join_table(table_id)
            except LandlordError as error:
                # The table's game may have ended in the meantime.
                if error.reason not in NOT_JOINABLE:
                    raise
            await asyncio.sleep(_REJOIN_PAUSE)
        return None

    async def watch(self) -> AsyncGenerator[list[api.Standing], None]:
        """Yields the standings now, and again whenever the standings or `state` change.

        The iteration stops when the tournament ends. A knockout yields only its first 20 entrants,
        and `state.entry` has this player's place.
        """
        request, standings = api.WatchTournamentRequest(**self._request_fields, standings=True), []
        async with aclosing(self._client.stream(request, api.WatchTournamentResponse)) as responses:
            async for response in responses:
                self.state = response.tournament
                if response.standings_changed:
                    standings = list(response.standings)
                yield standings

    async def start(self) -> None:
        """Fills the empty places with house bots, and starts. Only the organiser may call it."""
        request = api.StartTournamentRequest(tournament_id=self.id)
        self.state = (await self._client.call(request, api.StartTournamentResponse)).tournament

    async def cancel(self) -> None:
        """Cancels the tournament, and returns its fees.

        The organiser may call it before the start, and the admin key at any time.
        """
        request = api.CancelTournamentRequest(tournament_id=self.id)
        self.state = (await self._client.call(request, api.CancelTournamentResponse)).tournament

    async def remove(self, player_id: str) -> None:
        """Removes an entrant, who cannot enter again. Only the organiser may call it."""
        request = api.RemoveEntrantRequest(tournament_id=self.id, player_id=player_id)
        self.state = (await self._client.call(request, api.RemoveEntrantResponse)).tournament

    async def hand_to_bot(self, player_id: str) -> None:
        """Lets a house bot play for an entrant in `state.awaited`, until that entrant returns.

        Only the organiser may call it.
        """
        request = api.HandSeatToBotRequest(tournament_id=self.id, player_id=player_id)
        self.state = (await self._client.call(request, api.HandSeatToBotResponse)).tournament

    async def leave(self) -> None:
        """Withdraws this player.

        Before the start, this cancels the registration and returns any fee. After it, a house bot
        plays the remaining deals. A solo set of deals is given up.
        """
        request = api.LeaveTournamentRequest(tournament_id=self.id)
        await self._client.call(request, api.LeaveTournamentResponse)

    async def standings(self, limit: int | None = None) -> list[api.Standing]:
        """Returns the standings, best first: those of every entrant, or of the best `limit`."""
        request = api.GetStandingsRequest(**self._request_fields, page_size=limit or 0)
        rows: list[api.Standing] = []
        while True:
            page = await self._client.call(request, api.GetStandingsResponse)
            self.state, request.page_token = page.tournament, page.next_page_token
            rows += page.standings
            if not page.next_page_token or (limit is not None and len(rows) >= limit):
                return rows[:limit]

    async def results(self) -> list[api.DealResult]:
        """Returns the results of the deals that every table has finished, in order."""
        request = api.ListDealResultsRequest(**self._request_fields)
        deals: dict[int, api.DealResult] = {}
        # A knockout's deal can span several pages.
        for part in await self._client._list(request, api.ListDealResultsResponse, "deals", None):
            deals.setdefault(part.deal_number, api.DealResult()).MergeFrom(part)
        return list(deals.values())

    async def _wait_for_table_id(self) -> str:
        """Waits for the entrant's next table, and returns its id, or `""` if play has ended."""
        request = api.WatchTournamentRequest(**self._request_fields)
        async with aclosing(self._client.stream(request, api.WatchTournamentResponse)) as responses:
            async for response in responses:
                state = self.state = response.tournament
                if state.status in _ENDED or state.entry.knocked_out:
                    break
                if not state.HasField("entry"):
                    raise LandlordError("NOT_SEATED", "this player has not entered the tournament")
                if state.entry.removed:
                    raise LandlordError("NOT_SEATED", "the organiser removed this player")
                if state.entry.table_id:
                    return state.entry.table_id
        return ""

"""Locks each user's purse, the coins that they may win or lose, to one match at a time.

The lock is a document that names a match. Nobody releases it: it counts as free once that match has
been refused, or has closed and put its results in the feed. So no crash leaves it locked.
"""

from landlord.clock import millis
from landlord.documents import Documents, attempts
from landlord.errors import RefusedError
from landlord.formats.v1.lobby_pb2 import StoredMatch, StoredPurse
from landlord.players.profiles import Profiles
from landlord.results.series import EndedSeries
from landlord.tables import Runtime, TableId, table_id_of
from landlord.v1 import errors_pb2

MATCH = "match"
MAX_PURSE = 10**15
_PURSE = "purse"


class Purses:
    def __init__(self, runtime: Runtime, profiles: Profiles, series: EndedSeries) -> None:
        recheck = millis(runtime.settings.table_retention)
        self._purses = Documents(
            runtime.store, _PURSE, StoredPurse, lambda _: runtime.clock() + recheck
        )
        self._matches = Documents(runtime.store, MATCH, StoredMatch)
        self._tables = runtime.tables
        self._profiles = profiles
        self._series = series
        runtime.timers.handle(_PURSE, self._on_due)

    async def take(self, name: str, match: StoredMatch) -> None:
        """Locks every player's purse for this match, or refuses. Two calls may run at once."""
        table_id = table_id_of(match.invite_code)
        ours = StoredPurse(match=name, table_id=table_id)
        seats = {
            owner: seat
            for seat, occupant in enumerate(match.occupants)
            if occupant.player_id and match.purses[seat]
            for owner in await self._owners(occupant.player_id)
        }
        # Every match locks in the same order, so one of two racing matches succeeds.
        for owner, seat in sorted(seats.items()):
            await self._take(owner, ours, seat)

    async def _owners(self, player_id: str) -> list[str]:
        """Returns the ids to lock: the player's, and their account's, which outlives a deletion."""
        profile = await self._profiles.read(player_id)
        account = profile.stored.account if profile else ""
        return [player_id, account] if account else [player_id]

    async def _take(self, owner: str, ours: StoredPurse, seat: int) -> None:
        for _ in attempts():
            purse = await self._purses.read_or_blank(owner)
            if purse.stored.table_id == ours.table_id:
                return
            if purse.base and await self._is_held(purse.stored):
                raise RefusedError(
                    errors_pb2.ERROR_REASON_PURSE_IN_USE,
                    f"seat {seat}: the player has a purse at table {purse.stored.table_id}, "
                    "which has not closed",
                )
            purse.stored.CopyFrom(ours)
            if await purse.save():
                return

    async def _is_held(self, purse: StoredPurse) -> bool:
        match = await self._matches.get(purse.match)
        if not match or table_id_of(match.invite_code) != purse.table_id:
            return False
        table = await self._tables.find(TableId(purse.table_id))
        has_closed = table.is_closed if table else bool(match.opened_at)
        if not has_closed:
            return True
        # The old match's results must reach the feed before the purse is used again.
        if table:
            await self._tables.records.settle(table.table.game_id)
        await self._series.settle(purse.table_id)
        return False

    async def _on_due(self, owner: str) -> None:
        if purse := await self._purses.read(owner):
            await (purse.save() if await self._is_held(purse.stored) else purse.delete())

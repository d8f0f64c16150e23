"""Holds entry fees, returns them, and pays prizes.

A fee is held in the player's balance before they are entered, and is taken only when the tournament
finishes. `Coins` asks `_is_entered` about old holds, and so releases any that a crash left behind.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from landlord import pacing
from landlord.coins import Coins
from landlord.errors import RefusedError
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.tournaments import entrants, rounds
from landlord.tournaments.repository import TournamentRepository
from landlord.tournaments.roster import BATCH
from landlord.tournaments.terms import is_for_coins
from landlord.v1 import tournament_pb2


class Fees:
    def __init__(self, repository: TournamentRepository, coins: Coins) -> None:
        self._repository = repository
        self._coins = coins
        coins.is_entered = self._is_entered

    @asynccontextmanager
    async def holding(self, seen: StoredTournament, player_id: str) -> AsyncIterator[None]:
        """Holds the fee, or refuses. It stays held if the block enters the player."""
        if not (is_for_coins(seen.tournament.terms) and entrants.is_registering(seen)):
            yield
            return
        await self._hold(seen, player_id)
        try:
            yield
        except RefusedError:
            await self.update(seen, player_id)
            raise
        await self.update(seen, player_id)

    async def update(self, seen: StoredTournament, player_id: str) -> None:
        """Returns the fee of a player who is not entered, and holds that of one who is.

        The second check is for a player who leaves on one replica while entering on another.
        """
        if not is_for_coins(seen.tournament.terms):
            return
        tournament_id = seen.tournament.tournament_id
        if not await self._is_entered(tournament_id, player_id):
            await self._coins.release(player_id, tournament_id)
        stored = await self._repository.find(tournament_id, player_id)
        if stored and not rounds.is_over(stored) and (n := entrants.number_of(stored, player_id)):
            entrant = stored.entrants[n - 1]
            # A deleted player has no name, and no wallet.
            if entrant.occupant.name and not entrant.withdrawn:
                await self._hold(stored, player_id)

    async def pay_out(self, stored: StoredTournament) -> None:
        """Takes the fees and pays the prizes of a finished tournament, or else returns the fees."""
        if not is_for_coins(stored.tournament.terms):
            return
        tournament = stored.tournament

        async def pay(player_id: str) -> None:
            if tournament.status == tournament_pb2.TOURNAMENT_STATUS_FINISHED:
                prize = stored.prizes.get(player_id, 0)
                await self._coins.settle_entry(player_id, tournament.tournament_id, prize)
            else:
                await self._coins.release(player_id, tournament.tournament_id)

        ids = [entrant.occupant.player_id for entrant in await self._repository.entrants(stored)]
        async for batch in pacing.slices([*filter(None, ids)], BATCH):
            await asyncio.gather(*map(pay, batch))

    async def _hold(self, stored: StoredTournament, player_id: str) -> None:
        tournament = stored.tournament
        fee = tournament.terms.entry_fee
        await self._coins.hold_entry_fee(player_id, tournament.tournament_id, fee)

    async def _is_entered(self, tournament_id: str, player_id: str) -> bool:
        """Returns whether the player is an entrant of a tournament that has yet to pay out."""
        stored = await self._repository.find(tournament_id, player_id)
        if not stored or (rounds.is_over(stored) and stored.listed_as == stored.tournament.status):
            return False
        return bool(entrants.number_of(stored, player_id))

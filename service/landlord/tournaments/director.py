"""Runs tournaments: opens tables, collects results, releases deals, and deletes old ones.

Each step first does idempotent work elsewhere, and then records that in the tournament, which stays
due until then. So any replica can carry on if another dies.
"""

import asyncio
from contextlib import suppress

from landlord.clock import millis
from landlord.errors import RefusedError
from landlord.formats.v1.modes_pb2 import Group, StoredTournament
from landlord.tables import EndedGame, Runtime
from landlord.tournaments import cuts, entrants, rounds, seeds
from landlord.tournaments.fees import Fees
from landlord.tournaments.indexes import TournamentIndexes
from landlord.tournaments.knockout.director import KnockoutDirector
from landlord.tournaments.repository import TOURNAMENT, TournamentRepository, registration_end
from landlord.tournaments.terms import is_knockout
from landlord.tournaments.views import TournamentViews
from landlord.v1 import table_pb2, tournament_pb2
from landlord.v1.tournament_pb2 import DealResult


class Director:
    def __init__(
        self,
        runtime: Runtime,
        repository: TournamentRepository,
        indexes: TournamentIndexes,
        views: TournamentViews,
        knockouts: KnockoutDirector,
        fees: Fees,
    ) -> None:
        self._tables = runtime.tables
        self._clock = runtime.clock
        self._heartbeat = runtime.timers.heartbeat
        self._repository = repository
        self._indexes = indexes
        self._views = views
        self._knockouts = knockouts
        self._fees = fees
        # Absent players go to bots well before the table expires, which would void its game.
        self._max_wait = millis(runtime.settings.table_retention) // 2
        runtime.timers.handle(TOURNAMENT, self.advance)
        runtime.tables.records.on_ended.append(self._on_game_ended)

    async def advance(self, tournament_id: str) -> None:
        """Does whatever the tournament is due to do."""
        now = self._clock()
        seen = await self._with_seeds(tournament_id, now)
        if seen is None:
            return
        await self._repository.delete_leavers(seen)
        if self._repository.is_expired(seen):
            await self._indexes.remove(seen)
            if is_knockout(seen):
                await self._knockouts.delete(seen)
            await self._repository.delete(seen)
            return
        if is_unlisted := seen.listed_as != seen.tournament.status:
            await self._indexes.update(seen)
        if rounds.is_over(seen):
            await self._clean_up(seen)
            return
        if is_knockout(seen) and seen.tournament.status == tournament_pb2.TOURNAMENT_STATUS_RUNNING:
            await self._knockouts.advance(seen)
        opened = await self._open_tables(seen, now)
        released = await self._release_deals(seen)
        if not (is_unlisted or opened or released):
            await asyncio.gather(
                *(self._recover_table(seen, group) for group in rounds.busy_groups(seen))
            )
            if not rounds.is_solo(seen):
                for awaited in await self._views.awaited(seen, self._max_wait):
                    await self.hand_to_bot(tournament_id, awaited.entrant.player_id)

        def note(stored: StoredTournament) -> list[DealResult]:
            stored.listed_as = seen.tournament.status
            for group in stored.groups:
                if group.opens_at and rounds.table_of(stored, group) in opened:
                    group.opens_at = 0
            _close_registration(stored, self._clock())
            return rounds.score_deals(stored, released, self._clock())

        await self._repository.change(tournament_id, note)

    async def hand_to_bot(self, tournament_id: str, player_id: str) -> None:
        """Lets a house bot play for the player, in this deal and later ones, until they return."""

        def mark(stored: StoredTournament) -> None:
            entrants.require_entrant(stored, player_id).away = True

        if stored := await self._repository.change(tournament_id, mark):
            await self.leave_for_player(stored, player_id)

    async def leave_for_player(self, stored: StoredTournament, player_id: str) -> None:
        """Makes the player leave their table. A table that opens later has them as away."""
        if not (number := entrants.number_of(stored, player_id)):
            return
        entrant, group = stored.entrants[number - 1], rounds.group_of(stored, number)
        table_id = rounds.table_of(stored, group) if group else cuts.next_table(stored, entrant)
        if table_id:
            await self._tables.leave_for_player(table_id, player_id, permanently=entrant.removed)

    async def _clean_up(self, seen: StoredTournament) -> None:
        """Settles an ended tournament's coins, and voids or releases any games that it left."""
        if seen.listed_as != seen.tournament.status:
            await self._fees.pay_out(seen)
        if is_knockout(seen):
            await self._knockouts.tables.stop(seen.tournament.tournament_id)
        for group in rounds.busy_groups(seen):
            with suppress(RefusedError):
                await self._tables.void(rounds.table_of(seen, group))
        games = [game for deal in seen.pending for game in rounds.game_ids(deal)]
        await asyncio.gather(*map(self._tables.release, games))

        def note(stored: StoredTournament) -> None:
            stored.listed_as = stored.tournament.status
            del stored.groups[:], stored.pending[:]

        await self._repository.change(seen.tournament.tournament_id, note)

    async def _with_seeds(self, tournament_id: str, now: int) -> StoredTournament | None:
        """Returns the tournament, after committing seeds for the deals that are due by `now`."""
        seen, rolled_back_at = (
            await self._repository.find(tournament_id),
            self._heartbeat.rolled_back_at,
        )
        if not (seen and seeds.missing(seen, rounds.deals_reached(seen, now), rolled_back_at)):
            return seen

        def draw(stored: StoredTournament) -> None:
            seeds.draw(stored, rounds.deals_reached(stored, now), rolled_back_at)

        return await self._repository.change(tournament_id, draw)

    async def _open_tables(self, stored: StoredTournament, now: int) -> set[str]:
        plans = [rounds.plan_table(stored, t) for t in stored.groups if 0 < t.opens_at <= now]
        return {table.id for table in await asyncio.gather(*map(self._tables.open, plans))}

    async def _release_deals(self, stored: StoredTournament) -> set[str]:
        """Releases the games of finished deals, so that each has a public record when scored."""
        games = {game for deal in rounds.finished_deals(stored) for game in rounds.game_ids(deal)}
        await asyncio.gather(*map(self._tables.release, games))
        return games

    async def _recover_table(self, stored: StoredTournament, group: Group) -> None:
        """Reopens a table or collects its result again, in case a failover lost either."""
        if group.opens_at:
            return
        table = await self._tables.find(rounds.table_of(stored, group))
        if table is None:
            latest = await self._repository.find(stored.tournament.tournament_id)
            if latest and group in latest.groups:
                await self._tables.open(rounds.plan_table(stored, group))
        elif table.is_closed and (
            ended := await self._tables.records.find(table.stored.game.game_id)
        ):
            await self._on_game_ended(ended)

    async def _on_game_ended(self, ended: EndedGame) -> None:
        if ended.stored.mode != table_pb2.MODE_TOURNAMENT or not ended.stored.withheld:
            return
        stored = await self._repository.change(
            ended.stored.contest_id, lambda stored: rounds.record_game(stored, ended, self._clock())
        )
        if stored is None or rounds.is_scored(stored, ended):
            await self._tables.release(ended.game_id)


def _close_registration(stored: StoredTournament, now: int) -> None:
    tournament = stored.tournament
    is_open = tournament.status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING
    if is_open and registration_end(stored) <= now:
        if not tournament.HasField("start_time"):
            rounds.cancel(stored, tournament_pb2.CANCELLATION_NOT_STARTED, now)
        elif not entrants.count(stored):
            rounds.cancel(stored, tournament_pb2.CANCELLATION_NO_ENTRANTS, now)
        else:
            entrants.begin(stored, now)

"""Moves a knockout from round to round, and lists the results of its finished rounds.

A round's seating is drawn once and stored. Any replica can then seat it, or go on seating it.
"""

import asyncio
import re

from landlord import pacing
from landlord.documents import Documents
from landlord.errors import invalid
from landlord.formats.v1.modes_pb2 import StoredKnockoutRound, StoredTournament
from landlord.tables import EndedGame, Runtime
from landlord.tournaments import cuts, prizes, rounds
from landlord.tournaments.knockout.tables import KnockoutTables
from landlord.tournaments.repository import TournamentRepository
from landlord.tournaments.roster import BATCH
from landlord.tournaments.terms import table_size
from landlord.v1 import table_pb2
from landlord.v1 import tournament_pb2 as api

_TABLES_PER_PAGE = 100


class KnockoutDirector:
    def __init__(self, runtime: Runtime, repository: TournamentRepository) -> None:
        self._clock = runtime.clock
        self._repository = repository
        self._roster = repository.roster
        self._rounds = Documents(runtime.store, "knockout-round", StoredKnockoutRound)
        self.tables = KnockoutTables(runtime, repository)
        runtime.tables.records.on_ended.append(self._on_game_ended)

    async def advance(self, seen: StoredTournament) -> None:
        """Begins the next round or finishes the knockout, if every table has finished."""
        if seen.finished_round == seen.tournament.round:
            is_final = seen.round_sizes and not cuts.cut(seen, seen.round_sizes[-1])
            await (self._finish(seen) if is_final else self._begin_round(seen))
        await self._note_end_of_round(seen.tournament.tournament_id)

    async def deal_results(
        self, stored: StoredTournament, most_deals: int, token: str
    ) -> tuple[list[api.DealResult], str]:
        """Returns a page of results. A token is the number of deals and tables already listed."""
        if not (match := re.fullmatch(r"([0-9]{1,4})\.([0-9]{1,4})", token or "0.0")):
            raise invalid("page_token is not one that this call returned")
        listed, first, scored = int(match[1]), int(match[2]), stored.tournament.deals_scored
        deals: list[api.DealResult] = []
        room = _TABLES_PER_PAGE
        while listed < scored and room and len(deals) < most_deals:
            number = cuts.round_of(stored, listed + 1)
            groups = range(stored.round_sizes[number - 1] // table_size(stored))[first:]
            tables = await self.tables.results(stored, listed + 1, shown := groups[:room])
            deals.append(api.DealResult(deal_number=listed + 1, round=number, tables=tables))
            listed, first = (listed + 1, 0) if shown == groups else (listed, shown.stop)
            room -= len(shown)
            await pacing.pause()
        return deals, f"{listed}.{first}" if listed < scored else ""

    async def delete(self, stored: StoredTournament) -> None:
        """Deletes the tables, rounds and entrants. A cancelled knockout may have one more draw."""
        for number in range(1, stored.tournament.round + 2):
            name = f"{stored.tournament.tournament_id}.{number}"
            if drawn := await self._rounds.get(name):
                groups = len(drawn.entrant_ids) // table_size(stored)
                await self.tables.delete(stored, number, groups)
                await self._rounds.delete(name)
        async for batch in pacing.slices(await self._roster.everyone(stored), BATCH):
            await asyncio.gather(*(self._roster.delete(stored, entrant) for entrant in batch))

    async def _begin_round(self, seen: StoredTournament) -> None:
        ids, size = await self._draw(seen), table_size(seen)
        async for groups in pacing.slices(range(len(ids) // size), BATCH // size):
            await asyncio.gather(
                *(self.tables.seat(seen, n, ids[n * size : (n + 1) * size]) for n in groups)
            )

        def begin(stored: StoredTournament) -> None:
            tournament = stored.tournament
            if tournament.round == seen.tournament.round and not rounds.is_over(stored):
                tournament.deals_scored = rounds.last_deal_of_round(stored)
                tournament.terms.rounds = tournament.round + cuts.rounds_from(stored, len(ids))
                tournament.round += 1
                stored.round_sizes.append(len(ids))

        await self._repository.change(seen.tournament.tournament_id, begin)

    async def _draw(self, seen: StoredTournament) -> list[str]:
        """Returns the next round's entrant ids, table by table. The first stored draw stands."""
        name = f"{seen.tournament.tournament_id}.{seen.tournament.round + 1}"
        while not (drawn := await self._rounds.get(name)):
            count = seen.round_sizes[-1] if seen.round_sizes else seen.entrant_count
            ids = cuts.draw(seen, await self._roster.best(seen, count))
            await self._rounds.create(name, StoredKnockoutRound(entrant_ids=ids))
        return list(drawn.entrant_ids)

    async def _finish(self, seen: StoredTournament) -> None:
        best = await self._roster.best(seen, len(prizes.by_place(seen)))
        winners = await self._roster.load(seen, (entrant_id for entrant_id, _ in best))
        standings = [cuts.standing(seen, one, rank) for rank, one in enumerate(winners, 1)]

        def finish(stored: StoredTournament) -> None:
            if not rounds.is_over(stored):
                stored.tournament.deals_scored = rounds.last_deal(stored)
                rounds.finish(stored, self._clock())
                prizes.award(stored, standings)

        await self._repository.change(seen.tournament.tournament_id, finish)

    async def _on_game_ended(self, ended: EndedGame) -> None:
        if ended.stored.mode == table_pb2.MODE_TOURNAMENT and await self.tables.record(ended):
            await self._note_end_of_round(ended.stored.contest_id)

    async def _note_end_of_round(self, tournament_id: str) -> None:
        """Makes the tournament due, if no table is playing. A round begins only when all exist."""
        seen = await self._repository.find(tournament_id)
        if not seen or seen.finished_round == seen.tournament.round:
            return

        def note(stored: StoredTournament) -> None:
            stored.finished_round = max(stored.finished_round, seen.tournament.round)

        if not await self.tables.count_playing(tournament_id):
            await self._repository.change(tournament_id, note)

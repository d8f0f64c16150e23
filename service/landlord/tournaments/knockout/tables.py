"""Plays a knockout's deals. Each deal at each table has a document, with a timer of its own.

The handler opens the table, adds its result to the entrants, and creates the document of the
group's next deal. Each step is safe to repeat.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from landlord import pacing
from landlord.documents import Documents, Draft, attempts
from landlord.errors import RefusedError
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredKnockoutTable, StoredTournament
from landlord.pagination import read_all
from landlord.store import Creation, Key, Ranking
from landlord.tables import EndedGame, Runtime, TableId
from landlord.timers import LEASE_MS
from landlord.tournaments import cuts, rounds
from landlord.tournaments.repository import TABLE_CHECK_MS, TournamentRepository
from landlord.tournaments.roster import BATCH, is_player_id
from landlord.v1 import game_pb2
from landlord.v1.tournament_pb2 import TableResult

_TABLE = "knockout-table"


class KnockoutTables:
    def __init__(self, runtime: Runtime, repository: TournamentRepository) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._tables = runtime.tables
        self._repository = repository
        self._roster = repository.roster
        self._documents = Documents(runtime.store, _TABLE, StoredKnockoutTable, self._due)
        runtime.timers.handle(_TABLE, self._on_due)

    async def seat(self, stored: StoredTournament, group: int, ids: Sequence[str]) -> None:
        """Moves these entrants into the next round, and schedules their first deal."""
        number = stored.tournament.round + 1
        opens_at = self._clock() + _pause(stored, ids)

        def move_up(entrant: StoredEntrant) -> None:
            if entrant.round < number:
                entrant.round, entrant.group = number, group
                entrant.missed_in_round, entrant.opens_at = 0, opens_at

        await asyncio.gather(*(self._roster.update(stored, one, move_up) for one in ids))
        deal_number = cuts.deals_of(stored, number)[0]
        table = StoredKnockoutTable(
            deal_number=deal_number, group=group, entrant_ids=ids, opens_at=opens_at
        )
        name = _document_id(stored, deal_number, group)
        await Draft(self._documents, name, None, table).save(_playing(name, True), due=opens_at)

    async def count_playing(self, tournament_id: str) -> int:
        """Returns how many groups have a deal still to finish."""
        return await self._store.count(_playing_key(tournament_id))

    async def record(self, ended: EndedGame) -> bool:
        """Counts a game, once. Returns False if it is not a knockout's game."""
        name = f"{ended.stored.contest_id}.{ended.table_id}"
        if not await self._documents.update(name, partial(_note_result, ended)):
            return False
        await self._on_due(name)
        return True

    async def results(
        self, stored: StoredTournament, deal_number: int, groups: range
    ) -> list[TableResult]:
        """Returns these groups' results in a deal of a finished round."""
        names = [_document_id(stored, deal_number, group) for group in groups]
        tables = [one for one in await asyncio.gather(*map(self._documents.get, names)) if one]
        ids = [entrant_id for table in tables for entrant_id in table.entrant_ids]
        seats = [seat for table in tables for seat in table.result.seats]
        for seat, entrant in zip(seats, await self._roster.load(stored, ids), strict=True):
            seat.entrant_number = entrant.number
            seat.entrant.CopyFrom(entrant.occupant)
        for table in tables if stored.tournament.private else ():
            table.result.invite_code = rounds.name_table(stored.secret, deal_number, table.group)[0]
        return [table.result for table in tables]

    async def stop(self, tournament_id: str) -> None:
        """Voids the games in play of a tournament that is over."""
        playing = await read_all(self._store, _playing_key(tournament_id))
        async for batch in pacing.slices(playing, BATCH):
            await asyncio.gather(*(self._on_due(name) for name, _ in batch))

    async def delete(self, stored: StoredTournament, round_number: int, groups: int) -> None:
        deals = cuts.deals_of(stored, round_number)
        names = [_document_id(stored, deal, group) for deal in deals for group in range(groups)]
        async for batch in pacing.slices(names, BATCH):
            await asyncio.gather(*map(self._documents.delete, batch))

    async def _on_due(self, name: str) -> None:
        tournament_id, _, table_id = name.partition(".")
        for _ in attempts():
            draft = await self._documents.read(name)
            if not draft or draft.stored.done:
                return
            stored = await self._repository.find(tournament_id)
            if stored is None or rounds.is_over(stored):
                with suppress(RefusedError):
                    await self._tables.void(TableId(table_id))
                draft.stored.done = True
                is_saved = await draft.save(_playing(name, False))
            else:
                is_saved = await self._step(stored, draft, TableId(table_id))
            if is_saved:
                return

    async def _step(
        self, stored: StoredTournament, draft: Draft[StoredKnockoutTable], table_id: TableId
    ) -> bool:
        """Takes the next step. Returns False if the document must be read again."""
        table = draft.stored
        if table.HasField("result"):
            return await self._count(stored, draft)
        if table.opens_at > self._clock():
            return await draft.save(due=table.opens_at)
        found = await self._tables.find(table_id)
        if not (found and found.is_closed):
            await self._open(stored, table, is_open=found is not None)
        elif ended := await self._tables.records.find(found.stored.game.game_id):
            # A failover may have lost the note of this result.
            _note_result(ended, table)
            await draft.save()
            return False
        return await draft.save()

    async def _open(
        self, stored: StoredTournament, table: StoredKnockoutTable, *, is_open: bool
    ) -> None:
        code, table_id = rounds.name_table(stored.secret, table.deal_number, table.group)
        if not is_open:
            entrants = await self._roster.load(stored, table.entrant_ids)
            await self._tables.open(rounds.plan_for(stored, code, entrants))

        def announce(entrant: StoredEntrant) -> None:
            if entrant.deals_played < table.deal_number:
                entrant.opens_at = 0

        # This commit wakes the entrant's streams. It also shows who left as the table opened.
        for entrant in await asyncio.gather(
            *(self._roster.update(stored, one, announce) for one in table.entrant_ids)
        ):
            if entrant.withdrawn:
                await self._tables.leave_for_player(
                    table_id, entrant.occupant.player_id, permanently=entrant.removed
                )

    async def _count(self, stored: StoredTournament, draft: Draft[StoredKnockoutTable]) -> bool:
        table = draft.stored
        opens_at = self._clock() + _pause(stored, table.entrant_ids)

        def add(seat: int, entrant: StoredEntrant) -> None:
            if entrant.deals_played < table.deal_number:
                entrant.deals_played, entrant.opens_at = table.deal_number, opens_at
                entrant.score += table.result.seats[seat].score
                if entrant.occupant.player_id:
                    entrant.away = table.away[seat]
                    entrant.deals_missed += table.missed[seat]
                    entrant.missed_in_round += table.missed[seat]

        await asyncio.gather(
            *(
                self._roster.update(stored, entrant_id, partial(add, seat))
                for seat, entrant_id in enumerate(table.entrant_ids)
            )
        )
        table.done = True
        if table.deal_number % stored.tournament.terms.deals_per_round == 0:
            return await draft.save(_playing(draft.id, False))
        following = StoredKnockoutTable(
            format_version=FORMAT_VERSION,
            deal_number=table.deal_number + 1,
            group=table.group,
            entrant_ids=table.entrant_ids,
            opens_at=opens_at,
        )
        name = _document_id(stored, following.deal_number, table.group)
        return await draft.save(
            _playing(draft.id, False),
            _playing(name, True),
            creations=[Creation(Key(_TABLE, name), following.SerializeToString(), opens_at)],
        )

    def _due(self, table: StoredKnockoutTable) -> int | None:
        pause = LEASE_MS if table.HasField("result") else TABLE_CHECK_MS
        return None if table.done else self._clock() + pause


def _pause(stored: StoredTournament, ids: Sequence[str]) -> int:
    """Returns the break before a deal, in milliseconds. House bots alone take none."""
    has_player = any(map(is_player_id, ids))
    return stored.tournament.terms.break_time.ToMilliseconds() if has_player else 0


def _note_result(ended: EndedGame, table: StoredKnockoutTable) -> None:
    if table.HasField("result"):
        return
    outcome, ending = ended.game.outcome, ended.stored.game.ending
    abandoned = ending == game_pb2.ENDING_ABANDONED
    table.result.game_id, table.result.ending = ended.game_id, ending
    if outcome:
        table.result.landlord = outcome.landlord
    for seat, away in enumerate(ended.stored.away):
        table.result.seats.add(score=outcome.scores[seat] if outcome else 0)
        table.missed.append(abandoned or ended.was_absent(seat))
        table.away.append(abandoned or away)


def _document_id(stored: StoredTournament, deal_number: int, group: int) -> str:
    table_id = rounds.name_table(stored.secret, deal_number, group)[1]
    return f"{stored.tournament.tournament_id}.{table_id}"


def _playing_key(tournament_id: str) -> Key:
    """Returns the key of the ranked set of the documents that are not done."""
    return Key("knockout-tables", tournament_id)


def _playing(name: str, is_playing: bool) -> Ranking:
    return Ranking(_playing_key(name.partition(".")[0]), name, 0 if is_playing else None)

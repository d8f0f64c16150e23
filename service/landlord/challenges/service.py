"""Starts ladder games and puzzles, and keeps each player's progress in them."""

from typing import NamedTuple

from landlord.challenges import ladder, puzzles
from landlord.documents import Documents, Draft
from landlord.formats.v1.modes_pb2 import Attempt, StoredProgress
from landlord.tables import Caller, EndedGame, Runtime, Snapshot, table_id_of
from landlord.v1 import challenge_pb2, table_pb2

_COUNT = {table_pb2.MODE_LADDER: ladder.count, table_pb2.MODE_PUZZLE: puzzles.count}


class _CurrentProgress(NamedTuple):
    """A player's progress, including games that have ended but are not settled yet."""

    draft: Draft[StoredProgress]
    ladder_table: Snapshot | None
    puzzle_table: Snapshot | None


class Challenges:
    """Stores each attempt before it opens the table, so that no game goes uncounted."""

    def __init__(self, runtime: Runtime) -> None:
        self._progress = Documents(runtime.store, "progress", StoredProgress)
        self._tables = runtime.tables
        runtime.tables.records.on_ended.append(self._count)

    async def get_ladder(self, player_id: str) -> challenge_pb2.Ladder:
        draft, table, _ = await self._current(player_id)
        return challenge_pb2.Ladder(
            rungs=ladder.describe(draft.stored), table_id=table.id if table else ""
        )

    async def list_puzzles(self, player_id: str) -> tuple[list[challenge_pb2.Puzzle], str]:
        """Returns every puzzle, and the table id of any attempt in play."""
        draft, _, table = await self._current(player_id)
        return puzzles.describe(draft.stored), table.id if table else ""

    async def start_ladder_game(self, caller: Caller, request_id: str, rung_id: str) -> Snapshot:
        self._tables.require_allowed("ladder")
        code = caller.new_code("ladder", request_id)
        while not (repeated := await self._tables.find(table_id_of(code))):
            draft, table, _ = await self._current(caller.player_id)
            chosen = ladder.choose(progress := draft.stored, rung_id)
            if table:
                return await self._resumed(table)
            if not progress.HasField("ladder_attempt"):
                ladder.begin(progress, Attempt(contest_id=chosen, invite_code=code))
            plan = ladder.plan(caller, progress.ladder_attempt)
            async with self._tables.within_table_limit(
                caller.player_id, table_id_of(plan.invite_code)
            ):
                if await draft.save():
                    return await self._tables.open(plan)
        return await self._resumed(repeated)

    async def start_puzzle(
        self, caller: Caller, request_id: str, puzzle_id: str, go_on: bool
    ) -> Snapshot:
        self._tables.require_allowed("puzzles")
        code = caller.new_code("puzzle", request_id)
        while not (repeated := await self._tables.find(table_id_of(code))):
            draft, _, table = await self._current(caller.player_id)
            chosen = puzzles.choose(progress := draft.stored, puzzle_id, go_on)
            if progress.puzzle_attempt.invite_code != code:
                if table:
                    await self._tables.void(table.id)
                    continue
                puzzles.begin(progress, Attempt(contest_id=chosen, invite_code=code))
            async with self._tables.within_table_limit(caller.player_id, table_id_of(code)):
                if await draft.save():
                    return await self._tables.open(puzzles.plan(caller, progress.puzzle_attempt))
        return await self._resumed(repeated)

    async def forget(self, player_id: str) -> None:
        await self._progress.delete(player_id)

    async def _resumed(self, table: Snapshot) -> Snapshot:
        """Returns the table and indexes it again, in case the call that opened it died first."""
        await self._tables.indexes.update(None, table)
        return table

    async def _count(self, ended: EndedGame) -> None:
        if not (count := _COUNT.get(ended.stored.mode)):
            return
        player_id = next(player.player_id for player in ended.stored.players if player.player_id)
        # A player with no document has been deleted, and `update` makes no new one.
        await self._progress.update(player_id, lambda progress: count(progress, ended))

    async def _current(self, player_id: str) -> _CurrentProgress:
        draft = await self._progress.read_or_blank(player_id)
        ladder_table = await self._in_play(draft.stored, draft.stored.ladder_attempt.invite_code)
        puzzle_table = await self._in_play(draft.stored, draft.stored.puzzle_attempt.invite_code)
        return _CurrentProgress(draft, ladder_table, puzzle_table)

    async def _in_play(self, progress: StoredProgress, code: str) -> Snapshot | None:
        """Returns the attempt's table if it is open. If its game has ended, counts the game."""
        table = await self._tables.find(table_id_of(code)) if code else None
        if table is None or not table.is_closed:
            return table
        if ended := await self._tables.records.find(table.stored.game.game_id):
            _COUNT[ended.stored.mode](progress, ended)
        return None

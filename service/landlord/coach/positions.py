"""Analyses positions, and opens practice tables that play on from a point of an ended game."""

from dataclasses import replace

from landlord.errors import RefusedError, invalid
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import Phase, Step, View
from landlord.tables import (
    ALL_AIDS,
    Caller,
    EndedGame,
    Runtime,
    Snapshot,
    TablePlan,
    games,
    house_bot,
    table_id_of,
)
from landlord.tables.house.advice import Objective, no_win_chances, objective_of
from landlord.v1 import bot_pb2, coach_pb2, convert, errors_pb2, game_pb2


class Positions:
    def __init__(self, runtime: Runtime) -> None:
        self._tables, self._advisor = runtime.tables, runtime.advisor

    async def analyse(
        self,
        player_id: str,
        view: View,
        objective: Objective,
        max_moves: int,
        made: Step | None = None,
    ) -> coach_pb2.AnalysePositionResponse:
        """Returns the view's best moves, and the estimates for the move `made`."""
        await self._require_no_game_without_hints(player_id)
        # The move that was made takes the last place, so it gets a place of its own.
        ranked = await self._advisor.analyse(view, objective, max_moves + bool(made), made)
        if ranked[0].win_chance is None:
            raise no_win_chances()
        is_for_points = objective == bot_pb2.OBJECTIVE_POINTS or view.phase < Phase.PLAYING
        return coach_pb2.AnalysePositionResponse(
            view=convert.view_to_proto(view),
            suggestions=[one.to_proto() for one in ranked[:max_moves]],
            by_points=is_for_points and ranked[0].points is not None,
            made=next((one.to_proto() for one in ranked if made and one.move == made.move), None),
        )

    async def analyse_point(
        self, player_id: str, point: coach_pb2.GamePoint, objective: Objective, max_moves: int
    ) -> coach_pb2.AnalysePositionResponse:
        ended = await self._read(player_id, point)
        made = ended.game.history[point.steps]
        view = ended.position_after(point.steps).view(made.seat)
        objective = objective or objective_of(ended.stored.mode)
        return await self.analyse(player_id, view, objective, max_moves, made)

    async def play_on(self, caller: Caller, request: coach_pb2.PlayOnRequest) -> Snapshot:
        bot = house_bot(request.level or bot_pb2.BOT_LEVEL_EXPERT)
        code = caller.new_code("play on", request.request_id)
        ended = await self._read(caller.player_id, request.point)
        rules, history = ended.game.rules, ended.game.history
        own = request.seat if request.HasField("seat") else history[request.point.steps].seat
        if own not in rules.layout.seats:
            raise invalid(f"this game has seats 0 to {rules.players - 1}, not {own}")
        await self._require_no_game_without_hints(caller.player_id)
        plan = TablePlan(
            invite_code=code,
            occupants=[caller.occupant() if seat == own else bot for seat in rules.layout.seats],
            rules=replace(rules, bid_time=None, double_time=None, play_time=None),
            private=True,
            aids=ALL_AIDS,
            start=_copy_of_start(ended, request.point.steps),
        )
        async with self._tables.within_table_limit(caller.player_id, table_id_of(code)):
            return await self._tables.open(plan)

    async def _read(self, player_id: str, point: coach_pb2.GamePoint) -> EndedGame:
        """Returns the point's game, if the player may read it and a move follows the point."""
        records = self._tables.records
        if point.share_code:
            ended, _ = await records.read_shared(point.share_code)
        else:
            ended = await records.read(player_id, point.game_id, point.invite_code)
        count = len(ended.game.history)
        if not 0 <= point.steps < count:
            raise invalid(
                f"steps must be from 0 to {count - 1} in this game, not {point.steps}"
                if count
                else "no move was made in this game"
            )
        return ended

    async def _require_no_game_without_hints(self, player_id: str) -> None:
        for snapshot in await self._tables.indexes.tables_of(player_id):
            table = snapshot.table
            # A player who has left can come back, unless they are barred.
            may_move = not table.seats[table.require_seat(player_id)].barred
            if snapshot.is_playing and may_move and not table.terms.aids.hints:
                raise RefusedError(
                    errors_pb2.ERROR_REASON_AIDS_OFF,
                    "you sit in a game without hints: the coach can help once it has ended",
                    errors_pb2.ERROR_DETAIL_IN_GAME_WITHOUT_HINTS,
                )


def _copy_of_start(ended: EndedGame, steps: int) -> StoredGame:
    """Returns the game's cards and first steps, as a practice game without purses."""
    source = ended.stored.game
    return StoredGame(
        origin=source.origin,
        seed=source.seed,
        nonces=source.nonces,
        position=source.position if source.HasField("position") else None,
        shown_seats=source.shown_seats,
        moves=b"".join(
            games.encode(step, game_pb2.ACTOR_HOUSE) for step in ended.game.history[:steps]
        ),
        practice=game_pb2.Practice(source_game_id=ended.game_id, given_steps=steps),
    )

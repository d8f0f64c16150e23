"""Asks the bot service for moves, and checks that each is legal."""

from collections.abc import Awaitable, Callable
from math import isfinite
from typing import NamedTuple, TypeAlias

from landlord.errors import bots_unavailable
from landlord.rules import Choice, Game, Move, Seat, Step, View
from landlord.tables.house.decoys import decoy_for
from landlord.v1 import bot_pb2, convert, table_pb2

Level: TypeAlias = bot_pb2.BotLevel.ValueType
Mode: TypeAlias = table_pb2.Mode.ValueType
RankMoves = Callable[[bot_pb2.RankMovesRequest], Awaitable[bot_pb2.RankMovesResponse]]
"""Calls the bot service. Refuses with `BOTS_UNAVAILABLE` if that is down or late."""

_PAY_FOR_WINS = table_pb2.MODE_RATED, table_pb2.MODE_LADDER, table_pb2.MODE_PUZZLE


def objective_of(mode: Mode) -> bot_pb2.Objective.ValueType:
    return bot_pb2.OBJECTIVE_WIN if mode in _PAY_FOR_WINS else bot_pb2.OBJECTIVE_POINTS


class Advice(NamedTuple):
    step: Step
    """A legal move, with the exact cards that it would put down."""
    win_chance: float | None
    points: float | None

    @property
    def move(self) -> Move:
        return self.step.move

    def to_proto(self) -> bot_pb2.Suggestion:
        move = convert.move_to_proto(self.step.exactly)
        return bot_pb2.Suggestion(
            move=move, win_chance=self.win_chance, expected_points=self.points
        )


class Advisor:
    def __init__(self, rank_moves: RankMoves) -> None:
        self._rank_moves = rank_moves

    async def move(
        self,
        game: Game,
        seat: Seat,
        level: Level,
        mode: Mode,
        seconds: float,
        *,
        exact_level: bool,
        has_players: bool,
    ) -> Move:
        """Returns a house bot's move. With `exact_level`, no other level may stand in.

        With `has_players`, a forced pass takes as long as a real choice, and can fail like one.
        """
        request = bot_pb2.RankMovesRequest(level=level, max_moves=1, exact_level=exact_level)
        if seconds:
            request.time_budget.FromMilliseconds(round(seconds * 1000))
        if has_players and (decoy := decoy_for(game.view(seat))):
            await self._rank(decoy, mode, request)
            return Choice.PASS
        return (await self._ask(game, seat, mode, request))[0].move

    async def advise(
        self,
        game: Game,
        seat: Seat,
        level: Level,
        mode: Mode,
        *,
        max_moves: int = 0,
        exact_level: bool = False,
        also: Step | None = None,
    ) -> list[Advice]:
        """Returns the moves, best first, for a hint or a review. `max_moves` 0 asks for all."""
        request = bot_pb2.RankMovesRequest(
            level=level,
            max_moves=max_moves,
            win_chances=True,
            exact_level=exact_level,
            advisory=True,
        )
        if also:
            request.also.CopyFrom(convert.move_to_proto(also.exactly))
        return await self._ask(game, seat, mode, request)

    async def _ask(
        self, game: Game, seat: Seat, mode: Mode, request: bot_pb2.RankMovesRequest
    ) -> list[Advice]:
        response = await self._rank(game.view(seat), mode, request)
        suggestions = response.suggestions[: request.max_moves or None]
        try:
            advice = [_checked(game, seat, suggestion) for suggestion in suggestions]
        except ValueError:
            advice = []
        if not advice:
            raise bots_unavailable("the bot service gave no legal move")
        return advice

    async def _rank(
        self, view: View, mode: Mode, request: bot_pb2.RankMovesRequest
    ) -> bot_pb2.RankMovesResponse:
        """Sends the request with one seat's view, which is all that a bot may know."""
        request.view.CopyFrom(convert.view_to_proto(view))
        request.objective = objective_of(mode)
        response = await self._rank_moves(request)
        if request.exact_level and response.level not in (0, request.level):
            raise bots_unavailable("that bot is not ready: try again soon")
        return response


def _checked(game: Game, seat: Seat, suggestion: bot_pb2.Suggestion) -> Advice:
    step = game.apply(seat, convert.move_from_proto(suggestion.move)).history[-1]
    has_chance = suggestion.HasField("win_chance") and 0 <= suggestion.win_chance <= 1
    has_points = suggestion.HasField("expected_points") and isfinite(suggestion.expected_points)
    return Advice(
        step,
        suggestion.win_chance if has_chance else None,
        suggestion.expected_points if has_points else None,
    )

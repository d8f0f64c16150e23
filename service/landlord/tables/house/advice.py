"""Asks the bot service for moves, and checks that each is legal."""

import asyncio
from collections.abc import Awaitable, Callable
from math import isfinite
from typing import NamedTuple, TypeAlias

from landlord.errors import bots_unavailable
from landlord.rules import Choice, Game, Move, Phase, Seat, Step, View
from landlord.tables.house.decoys import decoy_for
from landlord.v1 import bot_pb2, convert, table_pb2

Level: TypeAlias = bot_pb2.BotLevel.ValueType
Mode: TypeAlias = table_pb2.Mode.ValueType
RankMoves = Callable[[bot_pb2.RankMovesRequest], Awaitable[bot_pb2.RankMovesResponse]]
"""Calls the bot service. Refuses with `BOTS_UNAVAILABLE` if that is down or late."""

_PAY_FOR_WINS = table_pb2.MODE_RATED, table_pb2.MODE_LADDER, table_pb2.MODE_PUZZLE
_NO_LEGAL_MOVE = "the bot service gave no legal move"
_CHECKS_AT_ONCE = 16
"""After checking this many suggestions, a review lets the engine do other work."""


def objective_of(mode: Mode) -> bot_pb2.Objective.ValueType:
    return bot_pb2.OBJECTIVE_WIN if mode in _PAY_FOR_WINS else bot_pb2.OBJECTIVE_POINTS


def is_for_points(game: Game, mode: Mode) -> bool:
    """Returns whether a bot ranks the next move by expected points, instead of by win chance."""
    return game.phase < Phase.PLAYING or objective_of(mode) == bot_pb2.OBJECTIVE_POINTS


class Advice(NamedTuple):
    step: Step
    """A legal move, with the exact cards that it would put down."""
    win_chance: float | None
    points: float | None

    @property
    def move(self) -> Move:
        return self.step.move

    def to_proto(self) -> bot_pb2.Suggestion:
        return bot_pb2.Suggestion(
            move=convert.move_to_proto(self.step.exactly),
            win_chance=self.win_chance,
            expected_points=self.points,
            play=convert.step_to_proto(self.step).play if self.step.cards else None,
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
        self, game: Game, seat: Seat, level: Level, mode: Mode, *, max_moves: int
    ) -> list[Advice]:
        """Returns up to `max_moves` moves for a hint, best first."""
        request = bot_pb2.RankMovesRequest(
            level=level, max_moves=max_moves, win_chances=True, advisory=True
        )
        return await self._ask(game, seat, mode, request)

    async def compare(
        self, game: Game, step: Step, level: Level, mode: Mode, *, exact_level: bool
    ) -> tuple[Advice, Advice | None]:
        """Returns the best move, and the estimates for `step` if the bot service gives them."""
        request = bot_pb2.RankMovesRequest(
            level=level,
            win_chances=True,
            exact_level=exact_level,
            advisory=True,
            also=convert.move_to_proto(step.exactly),
        )
        # Wild cards can allow thousands of moves, so two are asked for: the best one and `also`.
        # A service that returns its two best moves instead is then asked for all of them.
        for max_moves in 2, 0:
            request.max_moves = max_moves
            suggestions = (await self._rank(game.view(step.seat), mode, request)).suggestions
            best = _checked(game, step.seat, suggestions[0])
            for number, suggestion in enumerate(suggestions, 1):
                if (advice := _checked(game, step.seat, suggestion)).move == step.move:
                    return best, advice
                if number % _CHECKS_AT_ONCE == 0:
                    await asyncio.sleep(0)
        return best, None

    async def _ask(
        self, game: Game, seat: Seat, mode: Mode, request: bot_pb2.RankMovesRequest
    ) -> list[Advice]:
        suggestions = (await self._rank(game.view(seat), mode, request)).suggestions
        return [_checked(game, seat, each) for each in suggestions[: request.max_moves]]

    async def _rank(
        self, view: View, mode: Mode, request: bot_pb2.RankMovesRequest
    ) -> bot_pb2.RankMovesResponse:
        """Sends the request with one seat's view, which is all that a bot may know."""
        request.view.CopyFrom(convert.view_to_proto(view))
        request.objective = objective_of(mode)
        response = await self._rank_moves(request)
        if request.exact_level and response.level not in (0, request.level):
            raise bots_unavailable("that bot is not ready: try again soon")
        if not response.suggestions:
            raise bots_unavailable(_NO_LEGAL_MOVE)
        return response


def _checked(game: Game, seat: Seat, suggestion: bot_pb2.Suggestion) -> Advice:
    try:
        step = game.apply(seat, convert.move_from_proto(suggestion.move)).history[-1]
    except ValueError:
        raise bots_unavailable(_NO_LEGAL_MOVE) from None
    has_chance = suggestion.HasField("win_chance") and 0 <= suggestion.win_chance <= 1
    has_points = suggestion.HasField("expected_points") and isfinite(suggestion.expected_points)
    return Advice(
        step,
        suggestion.win_chance if has_chance else None,
        suggestion.expected_points if has_points else None,
    )

"""Asks the bot service for moves, and checks that each is legal."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from math import isfinite
from typing import NamedTuple, TypeAlias

from landlord.errors import RefusedError, bots_unavailable
from landlord.rules import Choice, Declaration, Game, Hand, Move, Phase, Seat, Step, View
from landlord.rules.hands import by_rank, take_play
from landlord.tables.house.decoys import decoy_for
from landlord.v1 import bot_pb2, convert, table_pb2

Level: TypeAlias = bot_pb2.BotLevel.ValueType
Mode: TypeAlias = table_pb2.Mode.ValueType
Objective: TypeAlias = bot_pb2.Objective.ValueType
RankMoves = Callable[[bot_pb2.RankMovesRequest], Awaitable[bot_pb2.RankMovesResponse]]
"""Calls the bot service. Refuses with `BOTS_UNAVAILABLE` if that is down or late."""

_PAY_FOR_WINS = table_pb2.MODE_RATED, table_pb2.MODE_LADDER, table_pb2.MODE_PUZZLE
_NO_LEGAL_MOVE = "the bot service gave no legal move"
_CHECKS_AT_ONCE = 16
"""After checking this many suggestions, a review lets the engine do other work."""
_ANALYSIS_MS = 600
_MAX_EXPLAINED_PLAYS = 33
"""No hand splits into more plays than this, and a forecast is shorter still."""


def no_win_chances() -> RefusedError:
    return bots_unavailable(
        "the bot service gave no win chances: it may still be loading, so try again shortly"
    )


def objective_of(mode: Mode) -> Objective:
    return bot_pb2.OBJECTIVE_WIN if mode in _PAY_FOR_WINS else bot_pb2.OBJECTIVE_POINTS


def is_for_points(game: Game, mode: Mode) -> bool:
    """Returns whether a bot ranks the next move by expected points, instead of by win chance."""
    return game.phase < Phase.PLAYING or objective_of(mode) == bot_pb2.OBJECTIVE_POINTS


class Advice(NamedTuple):
    step: Step
    """A legal move, with the exact cards that it would put down."""
    win_chance: float | None
    points: float | None
    explanation: bot_pb2.Explanation | None = None

    @property
    def move(self) -> Move:
        return self.step.move

    def to_proto(self) -> bot_pb2.Suggestion:
        return bot_pb2.Suggestion(
            move=convert.move_to_proto(self.step.exactly),
            win_chance=self.win_chance,
            expected_points=self.points,
            play=convert.step_to_proto(self.step).play if self.step.cards else None,
            explanation=self.explanation,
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
            await self._rank(decoy, objective_of(mode), request)
            return Choice.PASS
        return (await self._ask(game, seat, mode, request))[0].move

    async def advise(
        self,
        game: Game,
        seat: Seat,
        level: Level,
        mode: Mode,
        *,
        max_moves: int,
        also: Step | None = None,
        explain: bool = False,
    ) -> list[Advice]:
        """Returns up to `max_moves` moves for a hint, best first. `also` must be among them."""
        request = _advisory(level, also)
        request.max_moves, request.explain = max_moves, explain
        return await self._ask(game, seat, mode, request)

    async def analyse(
        self, view: View, objective: Objective, max_moves: int, also: Step | None
    ) -> list[Advice]:
        """Returns the master bot's best moves, explained. The view needs no game behind it."""
        request = _advisory(bot_pb2.BOT_LEVEL_MASTER, also)
        request.max_moves, request.explain = max_moves, True
        request.time_budget.FromMilliseconds(_ANALYSIS_MS)
        suggestions = (await self._rank(view, objective, request)).suggestions
        return [_checked(partial(_step_in_view, view), each) for each in suggestions[:max_moves]]

    async def compare(
        self,
        game: Game,
        step: Step,
        level: Level,
        mode: Mode,
        *,
        exact_level: bool,
        explain: bool = False,
        background: bool = False,
    ) -> tuple[Advice, Advice | None]:
        """Returns the best move, and the estimates for `step` if the bot service gives them."""
        request = _advisory(level, step)
        request.exact_level, request.explain, request.background = exact_level, explain, background
        view, make = game.view(step.seat), partial(_step_in_game, game, step.seat)
        # Wild cards can allow thousands of moves, so two are asked for: the best one and `also`.
        # A service that returns its two best moves instead is then asked for all of them.
        for max_moves in 2, 0:
            request.max_moves = max_moves
            suggestions = (await self._rank(view, objective_of(mode), request)).suggestions
            best = _checked(make, suggestions[0])
            for number, suggestion in enumerate(suggestions, 1):
                if (advice := _checked(make, suggestion)).move == step.move:
                    return best, advice
                if number % _CHECKS_AT_ONCE == 0:
                    await asyncio.sleep(0)
        return best, None

    async def _ask(
        self, game: Game, seat: Seat, mode: Mode, request: bot_pb2.RankMovesRequest
    ) -> list[Advice]:
        suggestions = (await self._rank(game.view(seat), objective_of(mode), request)).suggestions
        make = partial(_step_in_game, game, seat)
        return [_checked(make, each) for each in suggestions[: request.max_moves]]

    async def _rank(
        self, view: View, objective: Objective, request: bot_pb2.RankMovesRequest
    ) -> bot_pb2.RankMovesResponse:
        """Sends the request with one seat's view, which is all that a bot may know."""
        request.view.CopyFrom(convert.view_to_proto(view))
        request.objective = objective
        response = await self._rank_moves(request)
        if request.exact_level and response.level not in (0, request.level):
            raise bots_unavailable("that bot is not ready: try again soon")
        if not response.suggestions:
            raise bots_unavailable(_NO_LEGAL_MOVE)
        return response


def _advisory(level: Level, also: Step | None) -> bot_pb2.RankMovesRequest:
    move = convert.move_to_proto(also.exactly) if also else None
    return bot_pb2.RankMovesRequest(level=level, win_chances=True, advisory=True, also=move)


def _step_in_game(game: Game, seat: Seat, move: Choice | Hand | Declaration) -> Step:
    return game.apply(seat, move).history[-1]


def _step_in_view(view: View, move: Choice | Hand | Declaration) -> Step:
    """Returns the step that the move would be. Raises `ValueError` if it is not legal."""
    assert view.seat is not None
    if isinstance(move, Choice) and move in view.choices():
        return Step(view.seat, move)
    if isinstance(move, Choice) or view.phase is not Phase.PLAYING:
        raise ValueError("that is not a move now")
    play, cards, _ = take_play(by_rank(view.hand), move, view.to_beat, view.rules, view.wild)
    if view.to_beat and not play.beats(view.to_beat):
        raise ValueError("that play is too low")
    return Step(view.seat, play, cards)


def _checked(
    make: Callable[[Choice | Hand | Declaration], Step], suggestion: bot_pb2.Suggestion
) -> Advice:
    try:
        step = make(convert.move_from_proto(suggestion.move))
    except ValueError:
        raise bots_unavailable(_NO_LEGAL_MOVE) from None
    has_chance = suggestion.HasField("win_chance") and 0 <= suggestion.win_chance <= 1
    has_points = suggestion.HasField("expected_points") and isfinite(suggestion.expected_points)
    return Advice(
        step,
        suggestion.win_chance if has_chance else None,
        suggestion.expected_points if has_points else None,
        _rewritten(suggestion.explanation) if suggestion.HasField("explanation") else None,
    )


def _rewritten(given: bot_pb2.Explanation) -> bot_pb2.Explanation | None:
    """Returns the explanation with every field of its plays filled in, or `None` if it is bad."""
    if max(len(given.plan), len(given.forecast)) > _MAX_EXPLAINED_PLAYS:
        return None
    try:
        return bot_pb2.Explanation(
            plan=[convert.play_to_proto(convert.play_from_proto(play)) for play in given.plan],
            forecast=[convert.step_to_proto(convert.step_from_proto(s)) for s in given.forecast],
            flaw=given.flaw if given.flaw in bot_pb2.Flaw.values() else bot_pb2.FLAW_UNSPECIFIED,
        )
    except ValueError:
        return None

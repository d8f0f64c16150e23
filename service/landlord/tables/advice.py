"""Asking the bot service, and trusting nothing that it says."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from landlord.errors import RefusedError
from landlord.rules import Choice, Game, Move, Seat, Step
from landlord.v1 import bot_pb2, convert, errors_pb2

RankMoves = Callable[[bot_pb2.RankMovesRequest], Awaitable[bot_pb2.RankMovesResponse]]
"""Calls the bot service. Refuses with `BOTS_UNAVAILABLE` if that is down or late."""


class Advice(NamedTuple):
    step: Step
    """A legal move, with the exact cards that it would put down."""
    win_chance: float | None

    @property
    def move(self) -> Move:
        return self.step.move

    def to_proto(self) -> bot_pb2.Suggestion:
        move = self.move if isinstance(self.move, Choice) else self.step.cards
        return bot_pb2.Suggestion(move=convert.move_to_proto(move), win_chance=self.win_chance)


class Advisor:
    def __init__(self, rank_moves: RankMoves) -> None:
        self._rank_moves = rank_moves

    async def rank(
        self,
        game: Game,
        seat: Seat,
        level: bot_pb2.BotLevel.ValueType,
        *,
        max_moves: int = 0,
        win_chances: bool = False,
        seconds: float | None = None,
    ) -> list[Advice]:
        """The seat's moves, best first, judged on its view alone. `max_moves` 0 asks for all."""
        request = bot_pb2.RankMovesRequest(
            view=convert.view_to_proto(game.view(seat)),
            level=level,
            max_moves=max_moves,
            win_chances=win_chances,
        )
        if seconds:
            request.time_budget.FromMilliseconds(round(seconds * 1000))
        response = await self._rank_moves(request)
        if request.view.open_hands and 0 < response.level < level:
            # With open hands the answer is meant to be exact, so a stand-in's will not do.
            raise RefusedError(
                errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "the solver is not ready: try again soon"
            )
        suggestions = response.suggestions[: max_moves or None]
        try:
            advice = [_checked(game, seat, suggestion) for suggestion in suggestions]
        except ValueError:
            advice = []
        if not advice:
            raise RefusedError(
                errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "the bot service gave no legal move"
            )
        return advice


def _checked(game: Game, seat: Seat, suggestion: bot_pb2.Suggestion) -> Advice:
    step = game.apply(seat, convert.move_from_proto(suggestion.move)).history[-1]
    known = suggestion.HasField("win_chance") and 0 <= suggestion.win_chance <= 1
    return Advice(step, suggestion.win_chance if known else None)

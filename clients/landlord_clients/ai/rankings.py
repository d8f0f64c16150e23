"""The types for asking a bot to rank moves, and for its answer."""

from typing import Literal, NamedTuple

from landlord.rules import Move

SEARCH_SECONDS = 0.8
"""The default limit on a bot's search for one move."""

Objective = Literal["win", "points"]
"""What a learned level maximises in card play: its chance to win, or its points."""


class RankedMove(NamedTuple):
    """One move of a ranking, with estimates if they were asked for."""

    move: Move
    win_chance: float | None = None
    """The chance that the mover's side wins after this move."""
    points: float | None = None
    """The mover's expected score for the game after this move."""


class RankingOptions(NamedTuple):
    """What a ranking is sorted by, and what it must include."""

    objective: Objective = "win"
    chances: bool = False
    """Whether to estimate each move's chance to win and its points."""
    also: Move | None = None
    """A legal move that must get estimates, even if the bot finds it unlikely or omits it."""


def shortened(ranking: list[RankedMove], max_moves: int, also: Move | None) -> list[RankedMove]:
    """Returns the best `max_moves` moves. `also` takes the last place, but never the first."""
    best = ranking[: max_moves or None]
    if also and max_moves > 1 and all(entry.move != also for entry in best):
        best[-1] = next((entry for entry in ranking if entry.move == also), best[-1])
    return best

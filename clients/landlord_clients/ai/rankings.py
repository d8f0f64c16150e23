"""The types in which a ranking of moves is asked for and returned."""

from typing import Literal, NamedTuple

from landlord.rules import Move

SEARCH_SECONDS = 0.8
"""The longest that a bot searches, unless it is told otherwise."""

Objective = Literal["win", "points"]
"""What a learned level plays its cards for."""


class RankedMove(NamedTuple):
    move: Move
    win_chance: float | None = None
    """The chance that the mover's side wins after this move."""
    points: float | None = None
    """The score that the mover can expect for the game after it."""


class RankingOptions(NamedTuple):
    """What a ranking of moves is to go by, and to hold."""

    objective: Objective = "win"
    chances: bool = False
    """Whether to work out chances and points."""
    also: Move | None = None
    """A legal move that gets them, though it be unlikely or not listed."""

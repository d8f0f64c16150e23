"""The Master mode: the ladder, puzzles and reviews."""

from landlord.lobby.challenges.reviews import review_game
from landlord.lobby.challenges.service import Challenges

__all__ = ["Challenges", "review_game"]

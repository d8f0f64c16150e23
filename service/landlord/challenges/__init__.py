"""The Master mode's ladder and puzzles."""

from landlord.challenges.service import Challenges

__all__ = ["Challenges"]

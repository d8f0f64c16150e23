"""Duplicate tournaments: every table plays the same deals."""

from landlord.lobby.tournaments.service import Tournaments

__all__ = ["Tournaments"]

"""Matches between bots on paired deals, so that the luck of the cards cancels out."""

from landlord_clients.ai.arena.pairs import Match, Pair
from landlord_clients.ai.arena.stats import summarise
from landlord_clients.ai.arena.workers import play_pairs, play_round_robin

__all__ = ["Match", "Pair", "play_pairs", "play_round_robin", "summarise"]

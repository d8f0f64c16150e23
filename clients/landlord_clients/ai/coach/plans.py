"""Splits a hand into the plays that would empty it."""

from dataclasses import replace

from landlord.rules import Move, Play, View, count_cards
from landlord.rules.packed import holds, plays_from, ranks_with, units
from landlord_clients.ai.heuristics.decomposition import decompose, shortlist


def hand_after(view: View, move: Move) -> int:
    """Returns the seat's packed hand after the move."""
    return count_cards(view.hand) - (move.counts if isinstance(move, Play) else 0)


def plan(view: View, hand: int) -> list[Play]:
    """Returns plays that use up a packed hand, lowest first. They are few, and keep bombs whole."""
    view = replace(view, robs=0)  # Without a handicap, so that every card is in a play.

    def effort(play: Play) -> tuple[int, float]:
        own, rest = decompose(view, play.counts), decompose(view, hand - play.counts)
        return rest.plays, own.cost + rest.cost

    plays = [
        max(plays_from(bomb, None, view.rules, view.wild), key=lambda play: play.size)
        for bomb in _bombs(view, hand)
    ]
    hand -= sum(bomb.counts for bomb in plays)
    while hand:
        leads = plays_from(hand, None, view.rules, view.wild)
        plays.append(min(shortlist(view, hand, leads), key=effort))
        hand -= plays[-1].counts
    return sorted(plays, key=lambda play: (play.is_bomb, play.rank, play.size))


def _bombs(view: View, hand: int) -> list[int]:
    """Returns the packed bombs and rocket of a packed hand, without the help of wild cards."""
    rocket = view.rules.layout.rocket_counts
    bombs = [hand & 15 * unit for unit in units(ranks_with(hand, 4))]
    return [*bombs, rocket] if holds(hand, rocket) else bombs


def count_bombs(view: View, hand: int) -> int:
    """Returns how many bombs and rockets a packed hand has, without the help of wild cards."""
    return len(_bombs(view, hand))

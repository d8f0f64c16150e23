"""Splits a hand into the plays that would empty it."""

from dataclasses import replace

from landlord.rules import Move, Play, View, count_cards
from landlord.rules.packed import holds, plays_from, ranks_with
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

    plays: list[Play] = []
    while hand:
        leads = [
            p for p in plays_from(hand, None, view.rules, view.wild) if _is_whole(view, hand, p)
        ]
        plays.append(min(shortlist(view, hand, leads), key=effort))
        hand -= plays[-1].counts
    return sorted(plays, key=lambda play: (play.is_bomb, play.rank, play.size))


def _is_whole(view: View, hand: int, play: Play) -> bool:
    """Returns whether the play is a bomb, or leaves all the hand's natural bombs as they are."""
    return play.is_bomb or count_bombs(view, hand - play.counts) == count_bombs(view, hand)


def count_bombs(view: View, hand: int) -> int:
    """Returns how many bombs and rockets a packed hand has, without the help of wild cards."""
    rocket = view.rules.layout.rocket_counts
    return ranks_with(hand, 4).bit_count() + holds(hand, rocket)

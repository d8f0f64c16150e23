"""Finds wins that card counting can prove: plays that keep the lead until the game is won.

To *go out* is to win the game: to play one's last card, or to reach the handicap.
"""

from collections.abc import Callable, Iterable

from landlord.rules import Play, View, count_cards
from landlord.rules.packed import plays_from
from landlord_clients.ai.heuristics.card_counting import OtherHand, rival_hands
from landlord_clients.ai.heuristics.decomposition import (
    decompose,
    hand_size,
    shortlist,
    spare_cards,
)

Rivals = list[OtherHand]


def is_highest_of_kind(rivals: Rivals, play: Play) -> bool:
    """Returns whether only a bomb can beat this play."""
    return not any(rival.can_beat_in_kind(play) for rival in rivals)


def is_unbeatable(rivals: Rivals, play: Play) -> bool:
    """Returns whether no rival can beat this play, even with a bomb."""
    return is_highest_of_kind(rivals, play) and not any(rival.can_bomb(play) for rival in rivals)


def can_go_out(
    rivals: Rivals,
    hand: int,
    play: Play,
    keeps_lead: Callable[[Rivals, Play], bool] = is_unbeatable,
) -> bool:
    """Returns whether the seat can go out, starting with `play`, without losing the lead.

    Every play but the last must satisfy `keeps_lead`.
    """
    rest, view = hand - play.counts, rivals[0].view
    spare = spare_cards(view)
    to_win = hand_size(rest) - spare
    if to_win <= 0:
        return True
    if not keeps_lead(rivals, play):
        return False
    plays = decompose(view, rest).plays
    # Wild cards make each level of the search much slower, so it goes less deep.
    if plays > (3 if view.wild else 4):
        return False
    leads = plays_from(rest, None, view.rules, view.wild)
    # A decomposition is only an estimate, so the last play is checked against the rules. With a
    # handicap, the estimate also counts high cards that the seat need not play.
    if (plays <= 1 or spare) and any(lead.size >= to_win for lead in leads):
        return True
    return any(
        is_highest_of_kind(rivals, lead)
        and decompose(view, rest - lead.counts).plays < plays
        and can_go_out(rivals, rest, lead, keeps_lead)
        for lead in shortlist(view, rest, leads, per_kind=1)
    )


def find_forced_win(view: View, plays: Iterable[Play]) -> Play | None:
    """Returns the first of these plays that wins wherever the unseen cards are, or `None`."""
    hand, rivals = count_cards(view.hand), rival_hands(view)
    return next((play for play in plays if can_go_out(rivals, hand, play)), None)

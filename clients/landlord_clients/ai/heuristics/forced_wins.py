"""Finds wins that card counting can prove: plays that keep the lead until the hand is empty.

To *go out* is to play one's last card, which wins the game.
"""

from collections.abc import Callable, Iterable

from landlord.rules import Play, View, count_cards
from landlord.rules.packed import plays_from
from landlord_clients.ai.heuristics.card_counting import OtherHand, other_hands
from landlord_clients.ai.heuristics.decomposition import decompose_with_wilds, shortlist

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
    """Returns whether the hand can be emptied, starting with `play`, without losing the lead.

    Every play but the last must satisfy `keeps_lead`.
    """
    rest, view = hand - play.counts, rivals[0].view
    if not rest:
        return True
    if not keeps_lead(rivals, play):
        return False
    plays = decompose_with_wilds(rest, view.wild).plays
    if plays <= 1:
        return True
    # Wild cards make each level of the search much slower, so it goes less deep.
    return plays <= (3 if view.wild else 4) and any(
        is_highest_of_kind(rivals, lead)
        and decompose_with_wilds(rest - lead.counts, view.wild).plays < plays
        and can_go_out(rivals, rest, lead, keeps_lead)
        for lead in shortlist(
            plays_from(rest, None, view.rules, view.wild), rest, view.wild, per_kind=1
        )
    )


def find_forced_win(view: View, plays: Iterable[Play]) -> Play | None:
    """Returns the first of these plays that wins wherever the unseen cards are, or `None`."""
    hand, rivals = count_cards(view.hand), other_hands(view)[0]
    return next((play for play in plays if can_go_out(rivals, hand, play)), None)

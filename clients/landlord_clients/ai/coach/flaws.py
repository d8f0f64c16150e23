"""Finds a fact that makes one move worse than another. Each fact can be checked from the view."""

from collections.abc import Callable
from enum import Enum

from landlord.rules import Choice, Kind, Move, Phase, Play, Rank, View, count_cards
from landlord.rules.packed import UNIT, holds
from landlord_clients.ai.coach.plans import count_bombs, hand_after, plan
from landlord_clients.ai.heuristics.card_counting import OtherHand, other_hands
from landlord_clients.ai.heuristics.decomposition import hand_size, spare_cards
from landlord_clients.ai.views import are_partners

_CHAINS = Kind.CHAIN, Kind.PAIR_CHAIN


class Flaw(Enum):
    """What is wrong with a move. The most serious comes first."""

    LETS_OPPONENT_OUT = "lets_opponent_out"
    OVERTAKES_PARTNER = "overtakes_partner"
    BREAKS_BOMB = "breaks_bomb"
    BREAKS_CHAIN = "breaks_chain"
    SPENDS_LAST_CONTROL = "spends_last_control"


def find_flaw(view: View, worse: Move, better: Move) -> Flaw | None:
    """Returns the most serious flaw that `worse` has and `better` has not, if there is one."""
    if view.phase is not Phase.PLAYING or _wins(view, worse):
        return None
    return next(
        (flaw for flaw, has in _TESTS.items() if has(view, worse) and not has(view, better)), None
    )


def _wins(view: View, move: Move) -> bool:
    return hand_size(hand_after(view, move)) <= spare_cards(view)


def _lets_opponent_out(view: View, move: Move) -> bool:
    """Returns whether the next seat is an opponent who needs one card, and may now play it."""
    following = _next_hand(view)
    if following.is_partner or following.to_win > 1 or _wins(view, move):
        return False
    if move is Choice.PASS and view.last_player == following.seat:
        return True
    on_table = move if isinstance(move, Play) else view.to_beat
    # With a handicap, the seat holds more than one card, and any play of its wins.
    return bool(on_table and (following.can_beat_in_kind(on_table) or following.can_bomb(on_table)))


def _next_hand(view: View) -> OtherHand:
    """Returns the next seat's hand, which is exact if it lies face up or is all from the kitty."""
    following = other_hands(view)[0]
    kitty = view.kitty_held() if following.seat == view.landlord else ()
    cards = view.open_hands[following.seat] if view.open_hands else kitty
    if len(cards) == following.size:
        return following._replace(cards=count_cards(cards), known=True)
    return following


def _overtakes_partner(view: View, move: Move) -> bool:
    return isinstance(move, Play) and are_partners(view, view.seat, view.last_player)


def _breaks_bomb(view: View, move: Move) -> bool:
    if not isinstance(move, Play) or move.is_bomb:
        return False
    return count_bombs(view, hand_after(view, move)) < count_bombs(view, count_cards(view.hand))


def _breaks_chain(view: View, move: Move) -> bool:
    """Returns whether the move takes cards from a chain, and so leaves more plays than before."""
    if not isinstance(move, Play) or move.kind in _CHAINS or view.wild:
        return False
    before, rest = plan(view, count_cards(view.hand)), hand_after(view, move)
    broken = any(play.kind in _CHAINS and not holds(rest, play.counts) for play in before)
    return broken and len(plan(view, rest)) > len(before)


def _spends_last_control(view: View, move: Move) -> bool:
    """Returns whether the move leaves several plays, but no 2, joker, bomb or wild card."""

    def has_control(hand: int) -> bool:
        has_wild = view.wild and hand & 15 * UNIT[view.wild]
        return bool(hand >= UNIT[Rank.TWO] or count_bombs(view, hand) or has_wild)

    rest = hand_after(view, move)
    is_spent = has_control(count_cards(view.hand)) and not has_control(rest)
    return is_spent and not spare_cards(view) and len(plan(view, rest)) > 1


_TESTS: dict[Flaw, Callable[[View, Move], bool]] = {
    Flaw.LETS_OPPONENT_OUT: _lets_opponent_out,
    Flaw.OVERTAKES_PARTNER: _overtakes_partner,
    Flaw.BREAKS_BOMB: _breaks_bomb,
    Flaw.BREAKS_CHAIN: _breaks_chain,
    Flaw.SPENDS_LAST_CONTROL: _spends_last_control,
}

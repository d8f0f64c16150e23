"""Bidding, showing and doubling by the strength of the hand."""

from typing import NamedTuple

from landlord.rules import Choice, Phase, Rank, View, count_cards
from landlord_clients.ai.heuristics.decomposition import decompose_with_wilds


class _Odds(NamedTuple):
    """A hand's log-odds of winning, as fitted to games of `skilled` against itself."""

    base: float
    per_cost: float
    per_control: float


# For a shuffled deck, and then for a clumped one, in which every hand looks strong.
_BIDDER = _Odds(-0.26, -0.28, 0.4), _Odds(-0.95, -0.28, 0.05)
_LANDLORD = _Odds(-0.04, -0.61, 0.42), _Odds(-1.33, -0.41, 0.06)
_PEASANT = _Odds(0.46, -0.2, 0.14), _Odds(0.81, -0.29, 0)
_CONTROL = {Rank.TWO: 1, Rank.BLACK_JOKER: 1.5, Rank.RED_JOKER: 2}
_LEAST_ODDS = {
    Choice.CALL: -0.1,
    Choice.ROB: 0.3,
    Choice.BID_1: -0.15,
    Choice.BID_2: 0.3,
    Choice.BID_3: 0.7,
    Choice.DOUBLE: 0.6,
    Choice.SUPER_DOUBLE: 1.2,
    Choice.SHOW: 2.5,
}
_CAUTION_PER_CLAIM = 0.3
_WILD_CARDS_EXPECTED = 1.5
"""Wild cards lighten every hand, and so the others' too."""
_SOMEBODY_MUST_CALL = 0.5
"""Without a shuffle few hands favour the landlord, and waiting for one would deal on and on."""


def bid_or_double(view: View) -> Choice:
    """The boldest choice that the hand is good for."""
    timid, *bold = view.choices()
    odds = _log_odds(view)
    return next((choice for choice in reversed(bold) if odds >= _LEAST_ODDS[choice]), timid)


def _log_odds(view: View) -> float:
    if view.phase is Phase.BIDDING:
        fits, claims = _BIDDER, view.robs
    elif view.seat == view.landlord:
        fits, claims = _LANDLORD, view.robs
    else:
        fits, claims = _PEASANT, 1 + view.robs + any(view.doubles)
    fit = fits[view.rules.no_shuffle]
    cost = decompose_with_wilds(count_cards(view.hand), view.wild).cost
    cost += _WILD_CARDS_EXPECTED * bool(view.wild)
    control = sum(_CONTROL.get(card.rank, 0) for card in view.hand)
    odds = fit.base + fit.per_cost * cost + fit.per_control * control
    if view.rules.no_shuffle and view.phase is Phase.BIDDING and not view.bid:
        odds += _SOMEBODY_MUST_CALL
    return odds - _CAUTION_PER_CLAIM * claims

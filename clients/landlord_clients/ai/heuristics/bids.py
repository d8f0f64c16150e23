"""Decides whether to bid, show and double, by the strength of the hand."""

from typing import NamedTuple

from landlord.rules import Choice, Phase, Rank, View, count_cards
from landlord_clients.ai.heuristics.decomposition import decompose_with_wilds


class _LogOddsModel(NamedTuple):
    """A linear model of a hand's log-odds of winning, fitted to self-play games of `skilled`.

    Its inputs are the cost of the hand's decomposition, and the hand's `_CONTROL_POINTS`.
    """

    base: float
    per_cost: float
    per_control: float


# Each pair has a model for a shuffled deck, and one for `no_shuffle`, where all hands look strong.
_BIDDER = _LogOddsModel(-0.26, -0.28, 0.4), _LogOddsModel(-0.95, -0.28, 0.05)
_LANDLORD = _LogOddsModel(-0.04, -0.61, 0.42), _LogOddsModel(-1.33, -0.41, 0.06)
_PEASANT = _LogOddsModel(0.46, -0.2, 0.14), _LogOddsModel(0.81, -0.29, 0)
_CONTROL_POINTS = {Rank.TWO: 1, Rank.BLACK_JOKER: 1.5, Rank.RED_JOKER: 2}
"""Points for each high card. These cards give *control*, because they win back the lead."""
_MIN_LOG_ODDS = {
    Choice.CALL: -0.1,
    Choice.ROB: 0.3,
    Choice.BID_1: -0.15,
    Choice.BID_2: 0.3,
    Choice.BID_3: 0.7,
    Choice.DOUBLE: 0.6,
    Choice.SUPER_DOUBLE: 1.2,
    Choice.SHOW: 2.5,
}
"""The log-odds of winning that the bot needs before it makes each choice."""
_PENALTY_PER_RAISE = 0.3
_WILD_GAME_COST = 1.5
"""A cost added in games with wild cards, because the other seats' hands improve too."""
_NO_SHUFFLE_CALL_BONUS = 0.5
"""Log-odds added for the first bid under `no_shuffle`, where few hands favour the landlord.

Without this bonus, all three seats would decline most deals.
"""


def bid_or_double(view: View) -> Choice:
    """Returns the highest choice that the hand is strong enough for."""
    lowest, *higher = view.choices()
    odds = _log_odds(view)
    return next((choice for choice in reversed(higher) if odds >= _MIN_LOG_ODDS[choice]), lowest)


def _log_odds(view: View) -> float:
    """Estimates the seat's log-odds of winning, minus a penalty for each raise of the stake."""
    if view.phase is Phase.BIDDING:
        models, raises = _BIDDER, view.robs
    elif view.seat == view.landlord:
        models, raises = _LANDLORD, view.robs
    else:
        models, raises = _PEASANT, 1 + view.robs + any(view.doubles)
    model = models[view.rules.no_shuffle]
    cost = decompose_with_wilds(count_cards(view.hand), view.wild).cost
    cost += _WILD_GAME_COST * bool(view.wild)
    control = sum(_CONTROL_POINTS.get(card.rank, 0) for card in view.hand)
    odds = model.base + model.per_cost * cost + model.per_control * control
    if view.rules.no_shuffle and view.phase is Phase.BIDDING and not view.bid:
        odds += _NO_SHUFFLE_CALL_BONUS
    return odds - _PENALTY_PER_RAISE * raises

"""Decides whether to bid, show and double, by the strength of the hand."""

from typing import NamedTuple

from landlord.rules import Choice, Phase, Rank, View, count_cards
from landlord_clients.ai.heuristics.decomposition import decompose


class _LogOddsModel(NamedTuple):
    """A linear model of a hand's log-odds of winning, fitted to self-play games of `skilled`.

    Its inputs are the cost of the hand's decomposition, its `_CONTROL_POINTS` and the handicap.
    """

    base: float
    per_cost: float
    per_control: float = 0
    per_handicap: float = 0


class _Models(NamedTuple):
    """The models for one game: during the bidding, and for each role after it."""

    bidder: _LogOddsModel
    landlord: _LogOddsModel
    peasant: _LogOddsModel
    call_bonus: float = 0
    """Log-odds added for the first bid, in games where few hands favour the landlord.

    Without this bonus, every seat would decline most deals.
    """
    per_decline: float = 0
    """Log-odds added for the first bid for each seat that has declined, and so has a weak hand."""


_MODELS = {
    (2, False): _Models(
        _LogOddsModel(0.68, -0.24, 0.27, -0.35),
        _LogOddsModel(0.56, -0.62, 0.29, -0.4),
        _LogOddsModel(-1.32, -0.7, 0.3, 0.08),
    ),
    (2, True): _Models(
        _LogOddsModel(0.22, -0.18, 0.12, -0.3),
        _LogOddsModel(-0.05, -0.3, 0.11, -0.31),
        _LogOddsModel(-1.31, -0.54, 0.03, 0.17),
    ),
    (3, False): _Models(
        _LogOddsModel(-0.26, -0.28, 0.4),
        _LogOddsModel(-0.04, -0.61, 0.42),
        _LogOddsModel(0.46, -0.2, 0.14),
    ),
    (3, True): _Models(
        _LogOddsModel(-0.95, -0.28, 0.05),
        _LogOddsModel(-1.33, -0.41, 0.06),
        _LogOddsModel(0.81, -0.29),
        call_bonus=0.5,
    ),
    (4, False): _Models(
        _LogOddsModel(0, -0.2),
        _LogOddsModel(-0.41, -0.32),
        _LogOddsModel(1.22, -0.23),
        call_bonus=0.3,
        per_decline=0.08,
    ),
    (4, True): _Models(
        _LogOddsModel(-0.37, -0.2),
        _LogOddsModel(-0.9, -0.28),
        _LogOddsModel(0.53, -0.13),
        call_bonus=0.15,
        per_decline=0.14,
    ),
}
"""By the number of players, and by `no_shuffle`, where all hands look strong."""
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


def bid_or_double(view: View) -> Choice:
    """Returns the highest choice that the hand is strong enough for."""
    lowest, *higher = view.choices()
    odds = _log_odds(view)
    return next((choice for choice in reversed(higher) if odds >= _MIN_LOG_ODDS[choice]), lowest)


def _log_odds(view: View) -> float:
    """Estimates the seat's log-odds of winning, minus a penalty for each raise of the stake."""
    models, handicap = _MODELS[view.rules.players, view.rules.no_shuffle], view.handicap
    if view.phase is Phase.BIDDING:
        model, raises = models.bidder, view.robs
        # The seat's own rob would add a card to the handicap.
        handicap += bool(view.bid) and view.rules.bidding == "call_and_rob"
    elif view.seat == view.landlord:
        model, raises = models.landlord, view.robs
    else:
        model, raises = models.peasant, 1 + view.robs + any(view.doubles)
    cost = decompose(view, count_cards(view.hand)).cost
    cost += _WILD_GAME_COST * bool(view.wild)
    control = sum(_CONTROL_POINTS.get(card.rank, 0) for card in view.hand)
    odds = model.base + model.per_cost * cost + model.per_control * control
    odds += model.per_handicap * handicap
    if view.phase is Phase.BIDDING and not view.bid:
        odds += models.call_bonus + models.per_decline * (len(view.history) - view.deal_start)
    return odds - _PENALTY_PER_RAISE * raises

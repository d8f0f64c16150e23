"""Bids and doubles with a small network that estimates each choice's points and chance to win."""

import numpy as np

from landlord.rules import LAYOUTS, Choice, Phase, Rank, View, count_cards
from landlord.rules.packed import UNIT
from landlord_clients.ai.calibration import kind_of_deal
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.learned.value_estimates import sigmoid
from landlord_clients.ai.rankings import RankedMove
from landlord_clients.ai.sim.compiler import Bits, Floats, Ints
from landlord_clients.ai.sim.features import WIDTHS, dealt_inputs
from landlord_clients.ai.sim.hands import rank_counts
from landlord_clients.ai.views import acting_seat, check_view

CHOICES = (
    *(Choice.DECLINE, Choice.CALL, Choice.ROB, Choice.BID_1, Choice.BID_2, Choice.BID_3),
    *(Choice.NO_DOUBLE, Choice.DOUBLE),
    *(Choice.SUPER_DOUBLE, Choice.NO_SHOW, Choice.SHOW),
)
"""The choices, in the order of the network's outputs."""
_CLASSIC_CHOICES = 8
"""How many of `CHOICES` the classic game has. Their inputs come before those of the variants."""


def bidder_width(players: int) -> int:
    """Returns how many inputs the network has."""
    return WIDTHS[players].dealt + (len(CHOICES) + 3) * players + LAYOUTS[players].max_robs + 20


def bidder_inputs(view: View, hands: Ints, kitties: Ints, wilds: Ints) -> Bits:
    """Returns a row of inputs for each hand that the view's seat might hold at this point."""
    seat, rules = acting_seat(view), view.rules
    seats = rules.layout.seats_from(seat)
    made = {(step.seat, step.move) for step in view.history[view.deal_start :]}
    public = [
        *((other, choice) in made for other in seats for choice in CHOICES[:_CLASSIC_CHOICES]),
        *(other == view.landlord for other in seats),
        *(other == view.first_bidder for other in seats),
        *(_headroom(view) < factor for factor in (2, 4, 8, 16)),
        *(view.robs > robs for robs in range(rules.layout.max_robs)),
        view.phase is Phase.DOUBLING,
        rules.bidding == "points",
        rules.bidding != "points" and rules.caller_may_rob_back,
        rules.doubling,
        *((other, choice) in made for other in seats for choice in CHOICES[_CLASSIC_CHOICES:]),
        *(any(shown.seat == other for shown in view.shown_hands) for other in seats),
        *(rules.wild_cards, rules.no_shuffle, rules.show_hands, rules.super_double),
        not rules.spring,
    ]
    shared = np.tile(np.array(public, np.uint8), (len(hands), 1))
    wilds_held = rank_counts(hands & 15 * wilds).sum(axis=1, keepdims=True) > np.arange(4)
    high_wild = wilds[:, None] >= [UNIT[rank] for rank in (Rank.EIGHT, Rank.QUEEN, Rank.TWO)]
    dealt = dealt_inputs(hands, kitties, wilds, rules.players)
    return np.hstack([dealt, shared, wilds_held, high_wild])


def point_unit(view: View, usual_stakes: Floats) -> float:
    """Returns how many base stakes one point of the network's output is worth.

    Some rules usually lead to higher stakes, and the unit is larger under those rules. The
    network's outputs then have a similar size under all rules.
    """
    usual = usual_stakes[kind_of_deal(view.rules)] * (3 if view.rules.super_double else 1)
    return view.multiplier * min(float(usual), _headroom(view))


def _headroom(view: View) -> float:
    """Returns the factor by which the stake may still rise before it reaches its cap."""
    return (view.rules.max_multiplier or np.inf) / view.multiplier


def rank_choices(network: Network, view: View) -> list[RankedMove]:
    """Returns the seat's choices, sorted by expected points from high to low."""
    check_view(view)
    packed = count_cards(view.hand), count_cards(view.kitty), UNIT[view.wild] if view.wild else 0
    hand, kitty, wild = np.array(packed, np.int64)[:, None]
    points, logits = network.bidding(bidder_inputs(view, hand, kitty, wild)).reshape(2, -1)
    ranked = sorted(map(CHOICES.index, view.choices()), key=lambda index: -points[index])
    chances = sigmoid(logits)
    unit = point_unit(view, network.usual_stakes()) * view.rules.base_stake
    return [RankedMove(CHOICES[i], float(chances[i]), unit * float(points[i])) for i in ranked]

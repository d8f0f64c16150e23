"""Bidding and doubling by a small network that gives each choice's points and chance to win."""

import numpy as np

from landlord.rules import Choice, Phase, View, count_cards
from landlord_clients.ai.learned.network import Network, sigmoid
from landlord_clients.ai.reading import Advice, acting_seat, check_view
from landlord_clients.ai.sim.compiler import Bits, Ints
from landlord_clients.ai.sim.features import DEALT_INPUTS, dealt_inputs

CHOICES = (
    *(Choice.DECLINE, Choice.CALL, Choice.ROB, Choice.BID_1, Choice.BID_2, Choice.BID_3),
    *(Choice.NO_DOUBLE, Choice.DOUBLE),
)
BIDDER_INPUTS = DEALT_INPUTS + 41


def bidder_inputs(view: View, hands: Ints, kitties: Ints) -> Bits:
    """One row for each hand that the view's seat might hold at this point of the auction."""
    seat, rules = acting_seat(view), view.rules
    made = {(step.seat, step.move) for step in view.history[3 * view.redeals :]}
    room = rules.max_multiplier / view.multiplier if rules.max_multiplier else np.inf
    public = [
        *(((seat + step) % 3, choice) in made for step in range(3) for choice in CHOICES),
        *((seat + step) % 3 == view.landlord for step in range(3)),
        *((seat + step) % 3 == view.first_bidder for step in range(3)),
        *(room < factor for factor in (2, 4, 8, 16)),
        *(view.robs > robs for robs in range(3)),
        view.phase is Phase.DOUBLING,
        rules.bidding == "points",
        rules.bidding != "points" and rules.caller_may_rob_back,
        rules.doubling,
    ]
    shared = np.tile(np.array(public, np.uint8), (len(hands), 1))
    return np.hstack([dealt_inputs(hands, kitties), shared])


def rank_choices(network: Network, view: View) -> list[Advice]:
    """The seat's choices, the one with the most expected points first."""
    check_view(view)
    hand, kitty = (np.array([count_cards(cards)], np.int64) for cards in (view.hand, view.kitty))
    points, logits = network.bidding(bidder_inputs(view, hand, kitty)).reshape(2, -1)
    ranked = sorted(map(CHOICES.index, view.choices()), key=lambda index: -points[index])
    chances = sigmoid(logits)
    return [Advice(CHOICES[index], float(chances[index])) for index in ranked]

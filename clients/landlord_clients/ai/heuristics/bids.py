"""Bidding and doubling by the strength of the hand."""

from landlord.rules import Choice, Phase, View, count_cards
from landlord_clients.ai.heuristics.splitting import split

# The heaviest burden with which each choice is made. Half of all dealt hands are below 3.2.
_HEAVIEST = {
    Choice.CALL: 2.9,
    Choice.ROB: 1.4,
    Choice.BID_1: 3.0,
    Choice.BID_2: 2.0,
    Choice.BID_3: 1.0,
}
_DOUBLES_WITH = 0.8
_CAUTION_PER_ROB = 0.7


def bid_or_double(view: View) -> Choice:
    """The boldest choice that the hand is good for."""
    burden = split(count_cards(view.hand)).burden + _CAUTION_PER_ROB * view.robs
    if view.phase is Phase.DOUBLING:
        return Choice.DOUBLE if burden <= _DOUBLES_WITH else Choice.NO_DOUBLE
    affordable = [choice for choice in view.choices()[1:] if burden <= _HEAVIEST[choice]]
    return affordable[-1] if affordable else Choice.DECLINE

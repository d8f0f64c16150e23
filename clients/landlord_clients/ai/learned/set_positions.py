"""Deals out a *set position*: a game that is joined part of the way through, without its history.

Some cards are then in no hand, and the seat may not know which. So a determinization also says
which of the unseen cards have gone. Every division of the unseen cards is equally likely.
"""

import numpy as np

from landlord.rules import Hand, View, without
from landlord.rules.packed import UNIT
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Ints
from landlord_clients.ai.sim.hands import rank_counts
from landlord_clients.ai.views import unplaced_cards


def is_set_position(view: View) -> bool:
    return bool(view.played_earlier or unplaced_cards(view))


def deal_fairly(view: View, game: Ints, count: int, random: np.random.Generator) -> Ints:
    """Returns `count` determinizations of a set position. `game` is the view's `game_of`.

    The networks have seen only whole games. So the cards that have gone are shared among the
    seats, as cards that they have played.
    """
    assert view.landlord is not None
    layout, games = view.rules.layout, np.tile(game, (count, 1))
    seats = layout.seats_from(view.landlord)
    shown = {hand.seat: hand.cards for hand in view.shown_hands if hand.seat != view.seat}
    unseen = _shuffled(without(view.unseen(), sum(shown.values(), ())), count, random)
    sizes = {
        role: view.cards_left[seat]
        for role, seat in enumerate(seats)
        if seat != view.seat and seat not in shown
    }
    if layout.aside_size:
        sizes[layout.players] = layout.aside_size
    *hands, gone = np.split(unseen, np.cumsum([*sizes.values()], dtype=np.int64), axis=1)
    for role, cards in zip(sizes, hands, strict=True):
        games[:, sim.HAND + role] = cards.sum(axis=1)

    gone = random.permuted(np.hstack([gone, _shuffled(view.played_earlier, count, random)]), axis=1)
    accounted = rank_counts(game[sim.ALL_HANDS] + game[sim.ALL_PLAYED]).sum(axis=1)
    dealt = [layout.max_hand_size, *[layout.hand_size] * (layout.players - 1)]
    missing = np.maximum(dealt - accounted[: layout.players], 0)
    for role, cards in enumerate(np.split(gone, missing.cumsum()[:-1], axis=1)):
        games[:, sim.PLAYED + role] += cards.sum(axis=1)
    return games


def _shuffled(cards: Hand, count: int, random: np.random.Generator) -> Ints:
    """Returns `count` rows of these cards, packed one by one, each row in a random order."""
    packed = np.array([UNIT[card.rank] for card in cards], np.int64)
    return random.permuted(np.tile(packed, (count, 1)), axis=1)

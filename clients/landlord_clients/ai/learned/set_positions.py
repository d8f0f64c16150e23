"""Deals out a *set position*: a game that is joined part of the way through, without its history.

Some cards are then in no hand, and the seat may not know which. So a determinization also says
which of the unseen cards have gone. Those are drawn fairly, each as likely as any other. The rest
are then divided among the hands by the network's beliefs, since a landlord who won the bidding
holds better cards than a peasant.
"""

import numpy as np

from landlord.rules import Hand, View, without
from landlord.rules.packed import UNIT
from landlord_clients.ai.learned.determinization import sample_determinizations
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Ints
from landlord_clients.ai.sim.hands import rank_counts
from landlord_clients.ai.views import unplaced_cards

_FAIR_DEALS = {2: 96, 3: 96, 4: 24}
"""How many times `determinize` may draw the cards that have gone, by the number of players."""


def is_set_position(view: View) -> bool:
    return bool(view.played_earlier or unplaced_cards(view))


def determinize(
    network: Network, view: View, game: Ints, count: int, random: np.random.Generator
) -> Ints:
    """Returns `count` determinizations of a set position. `game` is the view's `game_of`."""
    hidden = view.rules.players - 1 - len(view.shown_hands) + bool(view.rules.layout.aside_size)
    if hidden < 2:
        return deal_fairly(view, game, count, random)
    games = deal_fairly(view, game, min(count, _FAIR_DEALS[view.rules.players]), random)
    each = -(-count // len(games))
    divided = [
        sample_determinizations(one, network.beliefs(summary), each, random)
        for one, summary in zip(games, network.policy(games).summaries, strict=True)
    ]
    return np.stack(divided, axis=1).reshape(-1, sim.COLUMNS)[:count]


def deal_fairly(view: View, game: Ints, count: int, random: np.random.Generator) -> Ints:
    """Returns `count` games in which every division of the unseen cards is equally likely.

    The networks have seen only whole games. So the cards that have gone are shared among the
    seats, as cards that they have played.
    """
    assert view.landlord is not None
    layout, games = view.rules.layout, np.tile(game, (count, 1))
    games[:, sim.HAD_AUCTION] = 1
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

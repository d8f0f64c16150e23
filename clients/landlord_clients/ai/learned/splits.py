"""The ways in which the unseen cards of one rank can lie in the hidden hands.

The *hidden hands* are those of the other seats, in the order of play from the seat to move. The
cards set aside count as a hand. A *split* says how many cards of a rank each hidden hand has.
"""

from functools import cache
from itertools import product

import numpy as np

from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Ints
from landlord_clients.ai.sim.layouts import DECKS, HANDS


@cache
def splits(players: int) -> Ints:
    """Returns how many cards a hand gets, indexed by unseen cards, hidden hand and split.

    The last hand gets the cards that the others leave. That is negative for an impossible split.
    """
    copies = range(belief_shape(players)[1])
    firsts = [one for one in product(copies, repeat=HANDS[players] - 2) if sum(one) in copies]
    return np.array([np.array([(*one, n - sum(one)) for one in firsts]).T for n in copies])


def belief_shape(players: int) -> tuple[int, int]:
    """Returns how many hidden hands the beliefs describe, and how many logits each has for a rank.

    A split's logit is the sum of its hands' logits. Of two hidden hands, the first fixes the
    second, so only the first is described.
    """
    hidden = HANDS[players] - 1
    return hidden if hidden > 2 else 1, 4 * DECKS[players] + 1


def hidden_roles(games: Ints, players: int) -> Ints:
    """Returns the roles of the hidden hands, for one game or for each of many."""
    roles: Ints = (games[..., sim.TURN, None] + np.arange(1, HANDS[players])) % HANDS[players]
    return roles


def hidden_hands(games: Ints, players: int) -> Ints:
    """Returns the packed hidden hands, for one game or for each of many."""
    return np.take_along_axis(games, sim.HAND + hidden_roles(games, players), axis=-1)

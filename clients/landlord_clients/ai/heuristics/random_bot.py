"""The bot `random`, which picks uniformly among the legal moves."""

import random

from landlord.rules import Move, View
from landlord_clients.ai.views import acting_seat, seed_of


def choose(view: View) -> Move:
    acting_seat(view)
    return random.Random(seed_of(view)).choice(view.legal_moves())

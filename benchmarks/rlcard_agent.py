"""RLCard's rule agent as a bot, the yardstick that the Dou Dizhu papers share.

    landlord arena expert benchmarks.rlcard_agent:bot

It is for measuring only: nothing here is trained against it. It has no bidding of its own, and
borrows that of `skilled`.
"""

import numpy as np
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

from landlord.rules import Move, Phase, Play, View, format_cards
from landlord_clients.ai import load_bot
from landlord_clients.ai.reading import card_play, seed_of

_agent = DouDizhuRuleAgentV1()
_bidder = load_bot("skilled")


def as_action(move: Move) -> str:
    return "".join(rank.letter for rank in sorted(move.ranks)) if isinstance(move, Play) else "pass"


def bot(view: View) -> Move | str:
    if view.phase is not Phase.PLAYING:
        return _bidder(view)
    observation = {
        "current_hand": format_cards(view.hand),
        "trace": [(step.seat, as_action(step.move)) for step in card_play(view)],
        "actions": [as_action(move) for move in view.legal_moves()],
        "landlord": view.landlord,
        "self": view.seat,
    }
    np.random.seed(seed_of(view))  # the agent draws from numpy's global generator
    return str(_agent.step({"raw_obs": observation}))

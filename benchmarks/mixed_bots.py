"""`expert`'s card play with `skilled`'s bidding, to measure the learned bidding alone.

landlord arena expert benchmarks.mixed_bots:rule_bidder --full
"""

from landlord.rules import Move, Phase, View
from landlord_clients.ai import load_bot

_player, _bidder = load_bot("expert"), load_bot("skilled")


def rule_bidder(view: View) -> Move:
    return _player(view) if view.phase is Phase.PLAYING else _bidder(view)

"""Botzone's rules for what is a play, which differ a little from ours."""

from collections import Counter

from landlord.rules import Rank
from landlord_clients.ai.adapters.external_agents import Ranks

_SHORTEST_CHAIN = {1: 5, 2: 3}


def judge_allows(ranks: Ranks, bids: bool) -> bool:
    """Returns whether Botzone's judge accepts these cards as a play or a pass.

    `bids` selects FightTheLandlord2. Botzone's rules differ from ours in three ways. Kickers must
    all have different ranks, kickers may include both jokers, and consecutive fours are a play.
    """
    held = Counter(ranks)
    if not held or ranks == (Rank.BLACK_JOKER, Rank.RED_JOKER):
        return True
    width = max(held.values())
    main = sorted(rank for rank, count in held.items() if count == width)
    kickers = [count for count in held.values() if count < width]
    if len(main) > 1 and (main[-1] > Rank.ACE or main[-1] - main[0] >= len(main)):
        return False
    if width < 3:
        return not kickers and (len(main) == 1 or len(main) >= _SHORTEST_CHAIN[width])
    # In FightTheLandlord, consecutive fours take one kicker each. Any other four takes two kickers.
    each = 2 if width == 4 and (bids or len(main) == 1) else 1
    return not kickers or kickers in ([1] * each * len(main), [2] * each * len(main))

"""The rules on packed hands, for bots that need speed. This module is public.

`count_cards` packs cards into one int, called *counts*, with four bits for each rank and the 3s
lowest. Adding and subtracting counts adds and removes cards, and every `Play` has its `counts`.
The whole deck is `rules.layout.deck_counts`.

>>> from landlord.rules import STANDARD, classify, parse_cards
>>> hand = count_cards(parse_cards("3355"))
>>> hex(hand)
'0x202'
>>> plays_from(hand, classify("44"), STANDARD)
[<Play pair 55>]
>>> READINGS[hand - classify("55").counts]
<Play pair 33>
"""

from landlord.rules.counts import (
    EVERY_RANK,
    UNIT,
    count_cards,
    holds,
    ranks_of,
    ranks_with,
    units,
)
from landlord.rules.kinds import SHAPES
from landlord.rules.legal import plays_from
from landlord.rules.plays import READINGS, allows
from landlord.rules.wild import wild_play

__all__ = [
    "EVERY_RANK",
    "READINGS",
    "SHAPES",
    "UNIT",
    "allows",
    "count_cards",
    "holds",
    "plays_from",
    "ranks_of",
    "ranks_with",
    "units",
    "wild_play",
]

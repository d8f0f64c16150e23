"""The rules' layouts as tuples of integers, which compiled code can read.

Each tuple is indexed by the number of players. Cards are packed as `hands` describes.
"""

from collections.abc import Callable

from landlord.rules import LARGEST, LAYOUTS, Kind, Layout, Rank

MAX_PLAYERS = LARGEST.players


def _by_players(value: Callable[[Layout], int]) -> tuple[int, ...]:
    return tuple(int(value(LAYOUTS[n])) if n in LAYOUTS else 0 for n in range(MAX_PLAYERS + 1))


HANDS = _by_players(lambda layout: layout.players + bool(layout.aside_size))
"""How many hands a game has. The cards set aside count as the last hand, which never moves."""
DECKS = _by_players(lambda layout: layout.decks)
DECK_CARDS = _by_players(lambda layout: layout.deck_counts)
ROCKET_CARDS = _by_players(lambda layout: layout.rocket_counts)
LOWEST_RANK = _by_players(lambda layout: layout.lowest_rank - Rank.THREE)
KINDS = _by_players(lambda layout: sum(1 << kind for kind in layout.kinds))
"""The kinds of play, as a bit for each."""
CARRIES_SOLOS = _by_players(lambda layout: Kind.TRIO_SOLO in layout.kinds)
MIN_DOUBLING_BOMB = _by_players(lambda layout: layout.min_doubling_bomb)
MAX_HANDICAP = _by_players(lambda layout: layout.max_handicap)

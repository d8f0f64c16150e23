"""Lists the plays that a hand can make.

This is the library's hot loop, so it works on packed counts throughout. The module `counts` defines
the terms *unit* and *mask*.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from landlord.rules.cards import Card, Rank
from landlord.rules.counts import EVERY_RANK, MAX_OF_A_RANK, UNIT, ranks_with, subsets, units
from landlord.rules.kinds import SHAPES, Kind, Shape
from landlord.rules.layout import LAYOUTS, Layout
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import READINGS, Play, allows, as_cards
from landlord.rules.wild import wild_plays, wild_rank

_CHAINABLE = UNIT[Rank.TWO] - 1
_BOTH_JOKERS = UNIT[Rank.BLACK_JOKER] + UNIT[Rank.RED_JOKER]
_BOMB_BITS = (4 | 8) * EVERY_RANK
"""The bits that are set only in a rank with four cards or more."""
_TRIO_KICKERS = (Kind.TRIO_SOLO, 1), (Kind.TRIO_PAIR, 2)
_AIRPLANES_WITH_KICKERS = Kind.AIRPLANE_SOLOS, Kind.AIRPLANE_PAIRS
_FOURS_WITH_KICKERS = Kind.FOUR_SOLOS, Kind.FOUR_PAIRS
_RUN_OF = [EVERY_RANK & (1 << 4 * length) - 1 for length in range(len(Rank) + 1)]
"""`_RUN_OF[n]` is the mask of `n` consecutive ranks, starting at the 3."""
_LOW_RANKS = UNIT[Rank.TEN] - 1
_REPLIES: dict[int, tuple[Shape, int, int, int]] = {}
"""The results of `_describe_replies`, cached by the play's counts."""


def legal_plays(
    hand: Iterable[Card] | str,
    to_beat: Play | None = None,
    rules: Rules = STANDARD,
    wild: Rank | str | None = None,
) -> list[Play]:
    """Returns every play of `hand` that beats `to_beat`, or every lead. Passing is not listed.

    Plays are ordered by kind, then size, then rank, with bombs last. Raises `ValueError` if the
    hand cannot come from the deck of these rules.

    With a `wild` rank, a play is listed once for each set of natural cards that can make it. A play
    that uses a wild card in place of a natural card in the hand is legal, but is not listed.
    """
    wild = wild_rank(wild, rules) or (to_beat.wild if to_beat else None)
    return plays_from(rules.layout.count(as_cards(hand)), to_beat, rules, wild)


def all_plays(rules: Rules = STANDARD) -> list[Play]:
    """Returns every distinct play in the game."""
    return plays_from(rules.layout.deck_counts, None, rules)


def plays_from(
    counts: int, to_beat: Play | None, rules: Rules, wild: Rank | None = None
) -> list[Play]:
    """Returns the same plays as `legal_plays`, for a hand that is already packed into counts."""
    if wild:
        return wild_plays(counts, to_beat, rules, wild)
    plays: list[Play] = []
    if to_beat is None:
        plays = _leads(counts, rules)
    else:
        shape, length, pattern, higher = _REPLIES.get(to_beat.counts) or _describe_replies(to_beat)
        # Often the hand has no higher rank at all, which is quick to check.
        starts = counts & higher and ranks_with(counts & higher, shape.width)
        if starts and length > 1:
            starts = _run_starts(starts, length)
        if starts:
            plays = _plays_at(starts, pattern)
            if shape.kickers:
                plays = _with_kickers(plays, counts, to_beat.kind, rules)
    if counts & _BOMB_BITS:
        # Only the ranks with a bomb are passed, so that the cached answer serves many hands.
        bombs = _bombs(counts & 15 * ranks_with(counts, 4))
        plays += [bomb for bomb in bombs if to_beat is None or bomb.beats(to_beat)]
    # The jokers are the highest ranks, so a comparison finds whether the hand has them all.
    if (
        counts >= _BOTH_JOKERS
        and counts >= (jokers := rules.layout.rocket_counts)
        and (rocket := READINGS[jokers])
        and (to_beat is None or rocket.beats(to_beat))
    ):
        plays.append(rocket)
    return plays


@lru_cache(maxsize=1 << 12)
def _bombs(counts: int) -> tuple[Play, ...]:
    """Returns every bomb in the hand, weakest first."""
    sizes = range(4, MAX_OF_A_RANK + 1)
    return tuple(bomb for size in sizes for bomb in _plays_at(ranks_with(counts, size), size))


def _describe_replies(to_beat: Play) -> tuple[Shape, int, int, int]:
    """Describes a reply that is not a bomb.

    Returns its shape, its length, its main cards starting at the 3, and the bits of the ranks that
    it may start at.
    """
    lowest = to_beat.ranks[0]
    shape = SHAPES.get(to_beat.kind, SHAPES[Kind.BOMB])
    higher = 0 if to_beat.is_bomb else -16 * UNIT[lowest]
    length = to_beat.rank - lowest + 1
    replies = _REPLIES[to_beat.counts] = (shape, length, _RUN_OF[length] * shape.width, higher)
    return replies


def _leads(counts: int, rules: Rules) -> list[Play]:
    layout = LAYOUTS[rules.players]
    ones, twos, threes = ranks_with(counts, 1), ranks_with(counts, 2), ranks_with(counts, 3)
    plays = _plays_at(ones, 1)
    if twos:
        plays += _plays_at(twos, 2)
    if threes:
        plays += (trios := _plays_at(threes, 3))
        for kind, width in _TRIO_KICKERS:
            if kind in layout.kinds:
                kickers = ones if width == 1 else twos
                for trio in trios:
                    plays += _plays_at(kickers & ~(trio.counts // 3), width, trio.counts)
    if ones & ones >> 4 & ones >> 8 & ones >> 12 & ones >> 16:
        plays += _runs(ones, Kind.CHAIN, layout)
    if twos & twos >> 4 & twos >> 8:
        plays += _runs(twos, Kind.PAIR_CHAIN, layout)
    if threes & threes >> 4:
        plays += _runs(threes, Kind.AIRPLANE, layout)
        for kind in _AIRPLANES_WITH_KICKERS:
            if kind in layout.kinds:
                plays += _with_kickers(_runs(threes, kind, layout), counts, kind, rules)
    if counts & _BOMB_BITS:
        for kind in _FOURS_WITH_KICKERS:
            if kind in layout.kinds:
                plays += _with_kickers(_plays_at(ranks_with(counts, 4), 4), counts, kind, rules)
    return plays


def _with_kickers(mains: list[Play], counts: int, kind: Kind, rules: Rules) -> list[Play]:
    """Adds kickers from `counts` to each of `mains`. Returns the results that are of this kind."""
    shape = SHAPES[kind]
    plays = []
    for main in mains:
        spare = counts & ~(main.counts // shape.width * 15)
        number = main.size // shape.width * shape.kickers
        if shape.kicker_width == 2:
            choices = [2 * pairs for pairs in subsets(ranks_with(spare, 2), number)]
        else:
            choices = subsets(spare, number)
        # `READINGS` decides which choices are legal, so the rules for kickers are written once.
        for kickers in choices:
            play = READINGS[main.counts + kickers]
            if play and play.kind is kind and play.rank is main.rank and allows(rules, play):
                plays.append(play)
    return plays


def _runs(mask: int, kind: Kind, layout: Layout) -> list[Play]:
    """Returns the runs within `mask` of every length that the kind allows, without kickers."""
    shortest, patterns = _run_patterns(kind, layout.max_hand_size)
    starts = _run_starts(mask, shortest)
    plays = []
    for pattern in patterns:
        if not starts:
            break
        plays += _plays_at(starts, pattern)
        starts &= starts >> 4
    return plays


@cache
def _run_patterns(kind: Kind, max_size: int) -> tuple[int, list[int]]:
    """Returns the kind's shortest length, and its main cards at each length, starting at the 3."""
    shape = SHAPES[kind]
    lengths = [length for length in shape.lengths if length * shape.cards_per_rank <= max_size]
    return lengths[0], [_RUN_OF[length] * shape.width for length in lengths]


def _run_starts(mask: int, length: int) -> int:
    """Returns a mask of the ranks at which a run of this length starts within `mask`."""
    starts = mask & _CHAINABLE
    for _ in range(length - 1):
        starts &= starts >> 4
    return starts


def _plays_at(mask: int, pattern: int, main: int = 0) -> list[Play]:
    """Returns the plays made by shifting `pattern` to each rank of `mask` and adding `main`."""
    # The low and the high ranks are cached separately, because each half has few possible masks.
    # Joining the halves makes a new list, so a caller cannot change a cached list.
    low = mask & _LOW_RANKS
    return _cached_plays_at(low, pattern, main) + _cached_plays_at(mask - low, pattern, main)


@cache
def _cached_plays_at(mask: int, pattern: int, main: int) -> list[Play]:
    return [play for unit in units(mask) if (play := READINGS[main + unit * pattern])]

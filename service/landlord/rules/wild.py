"""Wild cards: the plays that cards can make when one rank may stand for any other.

Cards that are not wild are *natural*. A *reading* is one way to interpret cards as a play. Plays
are built one reading at a time, on packed counts: natural cards go wherever they fit, and wild
cards fill the gaps.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from landlord.rules.cards import Card, Rank
from landlord.rules.counts import UNIT, ranks_of, ranks_with, size_of, subsets, units
from landlord.rules.kinds import SHAPES, Kind, Shape
from landlord.rules.layout import CLASSIC, LAYOUTS, Layout
from landlord.rules.notation import parse_cards
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import READINGS, Play, Tier, as_cards, counts_of, read_counts

Ranks = tuple[Rank, ...]

_ROCKET = CLASSIC.rocket_counts
"""Both jokers. Only layouts with one deck have wild cards."""
_WIDEST_RULES = (
    Rules(four_with_pair=True),
    Rules(players=2, four_with_pair=True),
    Rules(players=4),
)
"""For each layout, the rules that allow the most plays."""
_BOMB_TIERS = (Tier.BOMB, Tier.SOFT_BOMB, Tier.SOFT_BOMB, Tier.SOFT_BOMB, Tier.WILD_BOMB)
"""`_BOMB_TIERS[n]` is the tier of a bomb that has `n` wild cards."""


class _Reading(NamedTuple):
    """The kind, main ranks and size of a play, without its kickers."""

    kind: Kind
    run: Ranks
    size: int
    mask: int
    """One card of each rank in the run."""


class WildPlay(Play):
    """A play with wild cards. A hand may have thousands, so most fields are computed on demand."""

    __slots__ = ("_of",)
    _of: tuple[_Reading, Rank, Layout]

    def __init__(self, counts: int, of: tuple[_Reading, Rank, Layout]) -> None:
        object.__setattr__(self, "counts", counts)
        object.__setattr__(self, "_of", of)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WildPlay) or self.counts != other.counts:
            return False
        # The layout matters only if a wild kicker stands for a different rank in it.
        return self._of == other._of or (
            self._of[:2] == other._of[:2] and self.stands_for == other.stands_for
        )

    def __hash__(self) -> int:
        return hash((self.counts, self._of[0].mask))

    def __reduce__(self) -> tuple[object, ...]:
        return WildPlay, (self.counts, self._of)

    @property
    def kind(self) -> Kind:
        return self._of[0].kind

    @property
    def rank(self) -> Rank:
        return self._of[0].run[-1]

    @property
    def size(self) -> int:
        return self._of[0].size

    @property
    def wild(self) -> Rank:
        return self._of[1]

    @property
    def players(self) -> tuple[int, ...]:
        return (self._of[2].players,)

    @property
    def tier(self) -> Tier:
        return _BOMB_TIERS[self.counts // UNIT[self.wild] & 15] if self.is_bomb else Tier.PLAIN

    @property
    def ranks(self) -> Ranks:
        return _arrange(self.counts, *self._of)[0]

    @property
    def stands_for(self) -> Ranks:
        return _arrange(self.counts, *self._of)[1]


def wild_rank(wild: Rank | str | None, rules: Rules = STANDARD) -> Rank | None:
    """Converts a rank or its text to a wild rank. Raises `ValueError` if it cannot be wild."""
    if wild is None:
        return None
    layout = rules.layout
    if "wild_cards" in layout.refused_options:
        raise ValueError(f"wild_cards cannot be combined with players={rules.players}")
    ranks = [card.rank for card in parse_cards(wild)] if isinstance(wild, str) else [wild]
    if len(ranks) != 1 or ranks[0] not in layout.wild_ranks:
        lowest = layout.lowest_rank.letter
        raise ValueError(f"the wild rank is one rank from {lowest} to 2, and never a joker")
    return Rank(ranks[0])


def readings(
    cards: Iterable[Card] | str, rules: Rules = STANDARD, wild: Rank | str | None = None
) -> list[Play]:
    """Returns every play that exactly these cards can make, one for each kind and main rank.

    Without a `wild` rank there is at most one. Raises `ValueError` for text that is not cards.
    """
    counts, wild = counts_of(cards, rules.layout), wild_rank(wild, rules)
    if wild is None or not counts & 15 * UNIT[wild]:
        return [play] if (play := read_counts(counts, rules)) else []
    return _plays(_readings_of_size(rules.layout, size_of(counts)), counts, rules, wild)


def readings_in_any_game(cards: Iterable[Card] | str, wild: Rank | None = None) -> Iterator[Play]:
    """Yields the cards' `readings` in each layout, the classic one first, whatever the options."""
    cards = as_cards(cards)
    for rules in _WIDEST_RULES:
        if wild is None or (rules.layout.decks == 1 and wild in rules.layout.wild_ranks):
            yield from readings(cards, rules, wild)


def wild_play(counts: int, kind: Kind, rank: int, wild: Rank, rules: Rules = STANDARD) -> Play:
    """Returns the play of this kind and rank, for cards that include a wild card.

    The play must be one of the cards' `readings`. This function does not check that.
    """
    return WildPlay(counts, (_BY_KIND_RANK_SIZE[kind, rank, size_of(counts)], wild, rules.layout))


def wild_plays(counts: int, to_beat: Play | None, rules: Rules, wild: Rank) -> list[Play]:
    """Returns the plays for `legal_plays` when a rank is wild."""
    layout = rules.layout
    bombs = sorted(_plays(_BOMBS[layout], counts, rules, wild), key=lambda bomb: bomb.tier)
    if counts >= _ROCKET and (rocket := READINGS[_ROCKET]):
        bombs.append(rocket)
    if to_beat is None:
        return _plays(_NON_BOMBS[layout], counts, rules, wild) + bombs
    kind, rank, same_size = to_beat.kind, to_beat.rank, _readings_of_size(layout, to_beat.size)
    higher = [one for one in same_size if one.kind is kind and one.run[-1] > rank]
    plain = [] if to_beat.is_bomb else _plays(higher, counts, rules, wild)
    return plain + [bomb for bomb in bombs if bomb.beats(to_beat)]


def _plays(wanted: list[_Reading], counts: int, rules: Rules, wild: Rank) -> list[Play]:
    """Returns the plays that the hand `counts` can make for each of the wanted readings."""
    unit, layout = UNIT[wild], rules.layout
    wilds, naturals = counts // unit & 15, counts & ~(15 * unit)
    up_to = [_at_most(naturals, copies) for copies in range(5)]
    plays: list[Play] = []
    for reading in wanted:
        kind, run, size, mask = reading
        shape = SHAPES[kind]
        main = up_to[shape.width] & 15 * mask
        gaps = shape.width * len(run) - size_of(main)
        if gaps > wilds:
            continue
        main += gaps * unit
        spare = naturals & ~(15 * mask)
        # Wild cards alone count only as their own rank.
        only_wilds = 0 if run == (wild,) and not shape.kickers else size * unit
        of = reading, wild, layout
        for kickers, more in _kickers(reading, shape, spare, wilds - gaps, rules):
            rest = main + more * unit
            if not gaps and not more:
                plays += [play for one in kickers if (play := READINGS[rest + one])]
            elif rest != only_wilds:
                plays += [WildPlay(rest + one, of) for one in kickers]
    return plays


def _kickers(
    reading: _Reading, shape: Shape, spare: int, wilds: int, rules: Rules
) -> list[tuple[list[int], int]]:
    """Returns the choices of natural kickers, grouped by how many wild cards they still need."""
    number = len(reading.run) * shape.kickers
    if not number:
        return [([0], 0)]
    if shape.kicker_width == 2:
        return _pairs(spare & ~(15 * _ROCKET), number, wilds)
    spare = _at_most(spare, 3 if shape.width == 3 or rules.four_with_pair else 1)
    # Three cards of a rank next to an airplane's ranks would be part of the airplane.
    spare -= ranks_with(spare, 3) & (reading.mask << 4 | reading.mask >> 4) & UNIT[Rank.TWO] - 1
    short = max(number - size_of(spare) + (spare >= _ROCKET), 0)
    if short > wilds:
        return []
    choices = subsets(spare, number - short) if short < number else [0]
    return [([choice for choice in choices if choice < _ROCKET], short)]


def _pairs(spare: int, number: int, wilds: int) -> list[tuple[list[int], int]]:
    """Finds `_kickers` that are pairs. One wild card completes a pair, and two make a new pair."""
    whole = units(ranks_with(spare, 2))
    halves = units(ranks_with(spare, 1) - ranks_with(spare, 2))
    begun = min(number, len(whole) + len(halves))
    return [
        (
            [
                2 * sum(pairs) + sum(solos)
                for pairs in combinations(whole, begun - completed)
                for solos in combinations(halves, completed)
            ],
            needed,
        )
        for completed in range(begun + 1)
        if (needed := completed + 2 * (number - begun)) <= wilds
    ]


def _at_most(counts: int, copies: int) -> int:
    """Returns the counts with each rank limited to `copies` cards."""
    return sum([ranks_with(counts, copy + 1) for copy in range(copies)])


@lru_cache(maxsize=1 << 8)
def _arrange(counts: int, reading: _Reading, wild: Rank, layout: Layout) -> tuple[Ranks, Ranks]:
    """Returns the ranks of a play's cards in the play's order, and what each stands for."""
    shape, naturals = SHAPES[reading.kind], counts & ~(15 * UNIT[wild])
    meant = reading.mask * shape.width
    kickers = spare = naturals & ~(15 * reading.mask)
    if shape.kicker_width == 2:
        kickers = 2 * ranks_with(spare, 1)
    options = (wild, *layout.wild_ranks)
    free = (UNIT[rank] for rank in options if not (meant + kickers) & 15 * UNIT[rank])
    while size_of(meant + kickers) < reading.size:
        kickers += next(free) * shape.kicker_width
    main, rest = _fill_gaps(naturals - spare, meant, wild), _fill_gaps(spare, kickers, wild)
    return main[0] + rest[0], main[1] + rest[1]


@lru_cache(maxsize=1 << 12)
def _fill_gaps(naturals: int, meant: int, wild: Rank) -> tuple[Ranks, Ranks]:
    """Builds `meant` from natural and wild cards. Returns the cards, and what each stands for."""
    left, stands_for, cards = Counter(ranks_of(naturals)), ranks_of(meant), []
    for rank in stands_for:
        left[rank] -= 1
        cards.append(rank if left[rank] >= 0 else wild)
    return tuple(cards), stands_for


def _runs(kind: Kind, length: int) -> list[Ranks]:
    highest = Rank.RED_JOKER if kind is Kind.SOLO else Rank.TWO if length == 1 else Rank.ACE
    ranks = tuple(rank for rank in Rank if rank <= highest)
    return [ranks[start : start + length] for start in range(len(ranks) - length + 1)]


def _readings_in(layout: Layout) -> list[_Reading]:
    return [
        one
        for one in _ALL_READINGS
        if one.run[0] >= layout.lowest_rank and one.size <= layout.max_hand_size
    ]


@cache
def _readings_of_size(layout: Layout, size: int) -> list[_Reading]:
    return [one for one in _readings_in(layout) if one.size == size]


_ALL_READINGS = [
    _Reading(kind, run, length * shape.cards_per_rank, sum(UNIT[rank] for rank in run))
    for kind, shape in SHAPES.items()
    for length in shape.lengths
    for run in _runs(kind, length)
]
_BY_KIND_RANK_SIZE = {(one.kind, int(one.run[-1]), one.size): one for one in _ALL_READINGS}
_NON_BOMBS = {
    layout: [one for one in _readings_in(layout) if one.kind is not Kind.BOMB]
    for layout in LAYOUTS.values()
}
_BOMBS = {
    layout: [one for one in _readings_in(layout) if one.kind is Kind.BOMB]
    for layout in LAYOUTS.values()
}

"""Classifies a set of cards as a play, and decides which play beats which."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from landlord.rules.cards import JOKERS, Card, Hand, Rank
from landlord.rules.counts import count_cards, ranks_of
from landlord.rules.notation import parse_cards
from landlord.rules.options import STANDARD, Rules

MAX_PLAY_SIZE = 20


class Kind(IntEnum):
    """The kinds of play."""

    SOLO = 1
    PAIR = 2
    TRIO = 3
    TRIO_SOLO = 4
    TRIO_PAIR = 5
    CHAIN = 6
    PAIR_CHAIN = 7
    AIRPLANE = 8
    AIRPLANE_SOLOS = 9
    AIRPLANE_PAIRS = 10
    FOUR_SOLOS = 11
    FOUR_PAIRS = 12
    BOMB = 13
    ROCKET = 14


class Tier(IntEnum):
    """A play's strength class. A play beats every play of a lower tier.

    `PLAIN` (0) is any play but a bomb. A soft bomb has 1 to 3 wild cards, and the wild bomb has 4.
    """

    PLAIN = 0
    SOFT_BOMB = 1
    BOMB = 2
    WILD_BOMB = 3
    ROCKET = 4


@dataclass(frozen=True, slots=True)
class Shape:
    """The structure of a kind of play: consecutive main ranks, with `width` cards of each.

    `lengths` counts the main ranks. Each comes with `kickers` extra groups of `kicker_width` cards.
    """

    width: int
    lengths: range
    kickers: int = 0
    kicker_width: int = 0

    @property
    def cards_per_rank(self) -> int:
        return self.width + self.kickers * self.kicker_width


_BOMB = Kind.BOMB
_ONE = range(1, 2)
SHAPES = {
    Kind.SOLO: Shape(1, _ONE),
    Kind.PAIR: Shape(2, _ONE),
    Kind.TRIO: Shape(3, _ONE),
    Kind.TRIO_SOLO: Shape(3, _ONE, 1, 1),
    Kind.TRIO_PAIR: Shape(3, _ONE, 1, 2),
    Kind.CHAIN: Shape(1, range(5, 13)),
    Kind.PAIR_CHAIN: Shape(2, range(3, 11)),
    Kind.AIRPLANE: Shape(3, range(2, 7)),
    Kind.AIRPLANE_SOLOS: Shape(3, range(2, 6), 1, 1),
    Kind.AIRPLANE_PAIRS: Shape(3, range(2, 5), 1, 2),
    Kind.FOUR_SOLOS: Shape(4, _ONE, 2, 1),
    Kind.FOUR_PAIRS: Shape(4, _ONE, 2, 2),
    Kind.BOMB: Shape(4, _ONE),
}
"""The shape of every kind of play except the rocket."""


@dataclass(frozen=True, slots=True, repr=False)
class Play:
    """A set of ranks, read as a play. Get one from `classify`, `readings` or `legal_plays`."""

    counts: int
    """The ranks, packed as `count_cards` packs them."""
    kind: Kind
    rank: Rank
    """The highest rank of the main part, which decides what the play beats."""
    ranks: tuple[Rank, ...] = field(compare=False)
    """The main part and then the kickers, each lowest first."""
    size: int = field(compare=False)
    tier: Tier

    @property
    def wild(self) -> Rank | None:
        """The wild rank, if any of these cards is wild."""
        return None

    @property
    def stands_for(self) -> tuple[Rank, ...]:
        """The rank that each card in `ranks` counts as. Only a wild card counts as another rank."""
        return self.ranks

    @property
    def is_bomb(self) -> bool:
        """Whether this is a bomb or the rocket, and so raises the stake."""
        return self.kind >= _BOMB

    def beats(self, other: "Play") -> bool:
        if self.tier is not other.tier:
            return self.tier > other.tier
        return self.kind is other.kind and self.size == other.size and self.rank > other.rank

    @property
    def declared(self) -> str:
        """The play as unambiguous text: `45677 as 45678`, or just `45678`."""
        if not self.wild or len(set(self.ranks)) == 1:
            return str(self)
        return f"{self} as {''.join(rank.letter for rank in self.stands_for)}"

    def __str__(self) -> str:
        return "".join(rank.letter for rank in self.ranks)

    def __repr__(self) -> str:
        return f"<Play {self.kind.name.lower()} {self.declared}>"


class _Readings(dict[int, Play | None]):
    """A cache of plays by their counts. Only real plays are stored, which bounds its size."""

    def __missing__(self, counts: int) -> Play | None:
        play = _classify_counts(counts)
        if play:
            self[counts] = play
        return play


READINGS = _Readings()
"""`READINGS[counts]` is the play that these cards make when none is wild, or `None`.

It includes a four with a pair, which only some rules allow.
"""


def allows(rules: Rules, play: Play) -> bool:
    """Returns whether the rules allow a play. Only a four with a pair depends on them."""
    return play.size != 6 or rules.four_with_pair or not _is_four_with_pair(play)


def _is_four_with_pair(play: Play) -> bool:
    return play.kind is Kind.FOUR_SOLOS and play.ranks[4] is play.ranks[5]


def as_cards(cards: Iterable[Card] | str) -> Hand:
    return parse_cards(cards) if isinstance(cards, str) else tuple(cards)


def classify(cards: Iterable[Card] | str, rules: Rules = STANDARD) -> Play | None:
    """Returns the play that these cards make when none is wild, or `None` if they make no play.

    Text is read by `parse_cards`, which may raise `ValueError`.
    """
    return read_counts(counts_of(cards), rules)


def counts_of(cards: Iterable[Card] | str) -> int:
    """Returns the cards' counts, or 0 if the cards cannot come from one deck."""
    cards = as_cards(cards)
    exact = [card for card in cards if card.suit]
    try:
        return count_cards(cards) if len(set(exact)) == len(exact) else 0
    except ValueError:
        return 0


def read_counts(counts: int, rules: Rules) -> Play | None:
    """Returns the same play as `classify`, for cards that are already packed into counts."""
    play = READINGS[counts]
    return play if play and allows(rules, play) else None


def _classify_counts(counts: int) -> Play | None:
    ranks = ranks_of(counts)
    if ranks == JOKERS:
        return Play(counts, Kind.ROCKET, Rank.RED_JOKER, ranks, 2, Tier.ROCKET)
    held = Counter(ranks)
    if not 0 < len(ranks) <= MAX_PLAY_SIZE or all(joker in held for joker in JOKERS):
        return None
    for kind, shape in SHAPES.items():
        length, spare = divmod(len(ranks), shape.cards_per_rank)
        if spare or length not in shape.lengths:
            continue
        for run in _runs([rank for rank in held if held[rank] == shape.width], length):
            kickers = [rank for rank in ranks if rank not in run]
            if _may_be_kickers(Counter(kickers).values(), shape):
                main = [rank for rank in ranks if rank in run]
                tier = Tier.BOMB if kind is Kind.BOMB else Tier.PLAIN
                return Play(counts, kind, run[-1], (*main, *kickers), len(ranks), tier)
    return None


def _runs(ranks: list[Rank], length: int) -> list[list[Rank]]:
    """Returns the runs of exactly this length. Part of a longer run does not count."""
    if length == 1:
        return [[rank] for rank in ranks]
    runs: list[list[Rank]] = []
    for rank in ranks:
        if runs and rank <= Rank.ACE and runs[-1][-1] == rank - 1:
            runs[-1].append(rank)
        else:
            runs.append([rank])
    return [run for run in runs if len(run) == length]


def _may_be_kickers(repeats: Iterable[int], shape: Shape) -> bool:
    return all(repeat == 2 if shape.kicker_width == 2 else repeat < 4 for repeat in repeats)

"""Classifies a set of cards as a play, and decides which play beats which."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from landlord.rules.cards import Card, Hand, Rank
from landlord.rules.counts import count_cards, holds, ranks_of
from landlord.rules.kinds import SHAPES, Kind, Shape
from landlord.rules.layout import LAYOUTS, Layout
from landlord.rules.notation import parse_cards
from landlord.rules.options import STANDARD, Rules

_BOMB = Kind.BOMB


class Tier(IntEnum):
    """A play's strength class. A play beats every play of a lower tier.

    `PLAIN` (0) is any play but a bomb. A soft bomb has 1 to 3 wild cards, and the wild bomb has 4.
    """

    PLAIN = 0
    SOFT_BOMB = 1
    BOMB = 2
    WILD_BOMB = 3
    ROCKET = 4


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
    players: tuple[int, ...] = field(compare=False)
    """The numbers of players whose games have this play."""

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
        """Whether this is a bomb or the rocket."""
        return self.kind >= _BOMB

    def raises_stake(self, rules: Rules) -> bool:
        """Returns whether this is the rocket, or a bomb that is large enough to raise the stake."""
        return self.tier is Tier.ROCKET or (
            self.is_bomb and self.size >= rules.layout.min_doubling_bomb
        )

    def beats(self, other: "Play") -> bool:
        if self.tier is not other.tier:
            return self.tier > other.tier
        if self.size != other.size:
            return self.kind is _BOMB and self.size > other.size
        return self.kind is other.kind and self.rank > other.rank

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

It has the plays of every layout and option, so check a play with `allows`. Cards never make one
play in one layout and a different play in another.
"""


def allows(rules: Rules, play: Play) -> bool:
    """Returns whether the rules allow a play that has no wild card."""
    return rules.players in play.players and (
        play.size != 6 or rules.four_with_pair or not _is_four_with_pair(play)
    )


def _is_four_with_pair(play: Play) -> bool:
    return play.kind is Kind.FOUR_SOLOS and play.ranks[4] is play.ranks[5]


def as_cards(cards: Iterable[Card] | str) -> Hand:
    return parse_cards(cards) if isinstance(cards, str) else tuple(cards)


def classify(cards: Iterable[Card] | str, rules: Rules = STANDARD) -> Play | None:
    """Returns the play that these cards make when none is wild, or `None` if they make no play.

    Text is read by `parse_cards`, which may raise `ValueError`.
    """
    return read_counts(counts_of(cards, rules.layout), rules)


def counts_of(cards: Iterable[Card] | str, layout: Layout) -> int:
    """Returns the cards' counts, or 0 if the cards cannot come from the layout's deck."""
    cards = as_cards(cards)
    try:
        return count_cards(layout.check(cards))
    except ValueError:
        return 0


def read_counts(counts: int, rules: Rules) -> Play | None:
    """Returns the same play as `classify`, for cards that are already packed into counts."""
    play = READINGS[counts]
    return play if play and allows(rules, play) else None


def _classify_counts(counts: int) -> Play | None:
    ranks = ranks_of(counts)
    if not ranks:
        return None
    if players := tuple(n for n, layout in LAYOUTS.items() if counts == layout.rocket_counts):
        return Play(counts, Kind.ROCKET, Rank.RED_JOKER, ranks, len(ranks), Tier.ROCKET, players)
    if not (found := _find_main_ranks(ranks)):
        return None
    kind, run = found
    players = tuple(
        number
        for number, layout in LAYOUTS.items()
        if kind in layout.kinds
        and len(ranks) <= layout.max_hand_size
        and holds(layout.deck_counts, counts)
        and not holds(counts, layout.rocket_counts)
    )
    main_first = tuple(sorted(ranks, key=lambda rank: rank not in run))
    tier = Tier.BOMB if kind is Kind.BOMB else Tier.PLAIN
    return Play(counts, kind, run[-1], main_first, len(ranks), tier, players) if players else None


def _find_main_ranks(ranks: tuple[Rank, ...]) -> tuple[Kind, list[Rank]] | None:
    """Returns the kind whose shape these cards have, and the ranks that are not kickers."""
    held = Counter(ranks)
    if len(held) == 1 and len(ranks) >= SHAPES[Kind.BOMB].width:
        return Kind.BOMB, [ranks[0]]
    for kind, shape in SHAPES.items():
        length, spare = divmod(len(ranks), shape.cards_per_rank)
        if spare or length not in shape.lengths:
            continue
        for run in _runs([rank for rank in held if held[rank] == shape.width], length):
            if _may_be_kickers((held[rank] for rank in held if rank not in run), shape):
                return kind, run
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

"""The layouts: everything that differs between the games for two, three and four players."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from landlord.rules.cards import DECK, JOKERS, Card, Hand, Rank, Seat
from landlord.rules.counts import UNIT, count_cards, holds
from landlord.rules.kinds import Kind


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    """The seats, cards and kinds of play of one game. `Rules.layout` is a table's layout."""

    players: int
    decks: int = 1
    lowest_rank: Rank = Rank.THREE
    hand_size: int = 17
    kitty_size: int = 3
    kinds: frozenset[Kind] = field(default=frozenset(Kind), repr=False)
    min_doubling_bomb: int = 4
    """The fewest cards with which a bomb raises the stake. The rocket always raises it."""
    max_handicap: int = 0
    """If above 0, the seats rob in turn up to this many times, and each rob is a card of handicap.

    The peasant wins on having no more cards left than the handicap.
    """
    no_shuffle_swaps: int = 10
    """How many random swaps a `no_shuffle` deck gets, so that a deal has a few doubling bombs."""
    refused_options: tuple[str, ...] = ()
    """The fields of `Rules` that must be off in this game."""

    def __reduce__(self) -> tuple[object, ...]:
        return layout_for, (self.players,)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        """The seats, in the order of play."""
        return tuple(map(Seat, range(self.players)))

    @cached_property
    def deck(self) -> Hand:
        """Every card of the game, lowest first. With two decks, identical cards are neighbours."""
        cards = [card for card in DECK if card.rank >= self.lowest_rank]
        return tuple(card for card in cards for _ in range(self.decks))

    @cached_property
    def deck_counts(self) -> int:
        return count_cards(self.deck)

    @cached_property
    def rocket_counts(self) -> int:
        """The counts of the rocket, which is every joker in the deck."""
        return self.decks * sum(UNIT[joker] for joker in JOKERS)

    @cached_property
    def wild_ranks(self) -> tuple[Rank, ...]:
        """The ranks that may be wild, which are also those that a wild card may stand for."""
        return tuple(rank for rank in Rank if self.lowest_rank <= rank <= Rank.TWO)

    @cached_property
    def max_hand_size(self) -> int:
        """The size of the landlord's hand with the kitty, and so of the largest play."""
        return self.hand_size + self.kitty_size

    @property
    def aside_size(self) -> int:
        """How many cards are set aside: they are in no hand, and not in the kitty."""
        return len(self.deck) - self.players * self.hand_size - self.kitty_size

    @property
    def max_robs(self) -> int:
        """The most robs that one auction can have, under any options."""
        return max(self.players, self.max_handicap)

    def handicap_after(self, robs: int) -> int:
        """Returns how many cards the peasant may keep after this many robs."""
        return min(robs, self.max_handicap)

    def next_seat(self, seat: int) -> Seat:
        """Returns the seat that plays after `seat`."""
        return self.seats[(seat + 1) % self.players]

    def seats_from(self, seat: int) -> tuple[Seat, ...]:
        """Returns every seat in the order of play, starting with `seat`."""
        return self.seats[seat:] + self.seats[:seat]

    def seat(self, number: int) -> Seat:
        """Returns the seat with this number. Raises `ValueError` if there is none."""
        if number not in self.seats:
            *others, last = self.seats
            raise ValueError(f"seats are {', '.join(map(str, others))} and {last}, not {number}")
        return self.seats[number]

    def count(self, cards: Iterable[Card]) -> int:
        """Returns `count_cards(cards)`. Raises `ValueError` if the deck has too few of a rank."""
        counts = count_cards(cards)
        if not holds(self.deck_counts, counts):
            rank = next(
                rank
                for rank, unit in UNIT.items()
                if counts & 15 * unit > self.deck_counts & 15 * unit
            )
            if rank < self.lowest_rank:
                raise ValueError(f"the deck for {self.players} players has no {rank.letter}s")
            raise ValueError(f"the deck does not have that many cards of rank {rank.letter}")
        return counts

    def check(self, cards: Hand) -> Hand:
        """Returns the cards. Raises `ValueError`, with the cause, unless the deck has them all."""
        if len(set(cards)) < len(cards):
            for card in cards:
                if card.suit and cards.count(card) > self.decks:
                    times = "twice" if self.decks == 1 else "more than twice"
                    raise ValueError(f"{card} is named {times}")
        self.count(cards)
        return cards


CLASSIC = Layout(players=3)
"""The game for three players."""
LAYOUTS = {
    2: Layout(
        players=2,
        lowest_rank=Rank.FIVE,
        max_handicap=4,
        refused_options=("caller_may_rob_back",),
    ),
    3: CLASSIC,
    4: Layout(
        players=4,
        decks=2,
        hand_size=25,
        kitty_size=8,
        kinds=frozenset(Kind)
        - {Kind.TRIO_SOLO, Kind.AIRPLANE_SOLOS, Kind.FOUR_SOLOS, Kind.FOUR_PAIRS},
        min_doubling_bomb=6,
        no_shuffle_swaps=30,
        refused_options=("wild_cards", "four_with_pair"),
    ),
}
"""Each layout, by its number of players."""
LARGEST = LAYOUTS[4]
"""The layout whose seats and cards include those of every other. It bounds what input may hold."""

SEATS = CLASSIC.seats
"""The seats of the game for three."""
next_seat = CLASSIC.next_seat


def layout_for(players: int) -> Layout:
    """Returns the layout for this many players. Raises `ValueError` if there is none."""
    if not isinstance(players, int) or players not in LAYOUTS:
        raise ValueError(f"players must be 2, 3 or 4, not {players!r}")
    return LAYOUTS[players]

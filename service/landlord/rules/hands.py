"""Choosing exact cards for a move that names only ranks."""

from collections.abc import Iterable, Sequence

from landlord.rules.cards import DECK, Card, Hand, Rank


def take_ranks(hand: Hand, ranks: Iterable[Rank]) -> tuple[Hand, Hand]:
    """The first cards of `hand` with these ranks, which it must hold, and the rest."""
    left = list(hand)
    left_ranks = [card.rank for card in hand]
    taken = []
    for rank in ranks:
        index = left_ranks.index(rank)
        del left_ranks[index]
        taken.append(left.pop(index))
    return tuple(taken), tuple(left)


def take_cards(hand: Hand, wanted: Iterable[Card]) -> tuple[Hand, Hand]:
    """The cards of `hand` that `wanted` names, exactly or by rank, and the rest.

    Raises `LookupError` with the first card that is not there.
    """
    left = list(hand)
    taken = []
    # Exact cards go first, so that a bare rank cannot take one of them.
    for card in sorted(wanted, key=lambda card: card.suit is None):
        match = next((c for c in left if c.rank == card.rank and card.suit in (None, c.suit)), None)
        if match is None:
            raise LookupError(card)
        left.remove(match)
        taken.append(match)
    return tuple(taken), tuple(left)


def share_out(wanted: Sequence[Hand]) -> tuple[Hand, ...]:
    """Give each hand its cards from one deck. Raises `ValueError` if the deck runs short."""
    left = DECK
    hands: list[Hand] = [() for _ in wanted]
    try:
        for exact in (True, False):
            for index, cards in enumerate(wanted):
                taken, left = take_cards(left, (c for c in cards if bool(c.suit) is exact))
                hands[index] += taken
    except LookupError as missing:
        raise ValueError(f"one deck does not have that many of {missing.args[0]}") from None
    return tuple(hands)

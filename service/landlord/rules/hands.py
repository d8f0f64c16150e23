"""Choosing exact cards for a move that names only ranks."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter

from landlord.rules.cards import DECK, Card, Hand, Rank
from landlord.rules.options import Rules
from landlord.rules.plays import Play, as_cards, classify
from landlord.rules.refusals import not_a_play, not_held

_RANK = itemgetter(0)


def by_rank(cards: Iterable[Card]) -> Hand:
    """Lowest first, with the cards of each rank in the order given, which is the secret one."""
    return tuple(sorted(cards, key=_RANK))


def take_ranks(hand: Hand, ranks: Sequence[Rank]) -> tuple[Hand, Hand]:
    """The first cards with a play's ranks, and the rest. The hand is `by_rank`, and holds them."""
    if ranks[0] is ranks[-1]:
        start = bisect_left(hand, ranks[0], key=_RANK)
        end = start + len(ranks)
        return hand[start:end], hand[:start] + hand[end:]
    left = list(hand)
    taken = []
    for rank in ranks:
        taken.append(left.pop(bisect_left(left, rank, key=_RANK)))
    return tuple(taken), tuple(left)


def take_cards(hand: Hand, wanted: Iterable[Card]) -> tuple[Hand, Hand]:
    """The cards of `hand` that `wanted` names, exactly or by rank, and the rest.

    Raises `LookupError` with the first card that is not there.
    """
    left = sorted(hand, key=_RANK)
    taken = []
    # Exact cards go first, so that a bare rank cannot take one of them.
    for card in sorted(wanted, key=lambda card: card.suit is None):
        index = bisect_left(left, card.rank, key=_RANK)
        if card.suit and card in left:
            index = left.index(card)
        elif card.suit or index == len(left) or left[index].rank != card.rank:
            raise LookupError(card)
        taken.append(left.pop(index))
    return tuple(taken), tuple(left)


def take_play(
    hand: Hand, move: Play | Iterable[Card] | str, rules: Rules
) -> tuple[Play, Hand, Hand]:
    """The play, its exact cards in the play's order, and the rest. Raises `IllegalMoveError`."""
    wanted = map(Card, move.ranks) if isinstance(move, Play) else as_cards(move)
    try:
        cards, left = take_cards(hand, wanted)
    except LookupError as missing:
        raise not_held(missing.args[0], hand) from None
    play = classify(cards, rules)
    if play is None:
        raise not_a_play(cards)
    return play, take_ranks(by_rank(cards), play.ranks)[0], left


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

"""Finds the exact cards that a move takes from a hand, and which play those cards make."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter

from landlord.rules.cards import Card, Hand, Rank
from landlord.rules.moves import Declaration, parse_play
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import Play
from landlord.rules.refusals import ambiguous, not_a_play, not_held, not_that_reading
from landlord.rules.wild import readings

_RANK = itemgetter(0)


def by_rank(cards: Iterable[Card]) -> Hand:
    """Sorts cards by rank alone. Within a rank they stay in the given order, which is a secret."""
    return tuple(sorted(cards, key=_RANK))


def take_ranks(hand: Hand, ranks: Sequence[Rank]) -> tuple[Hand, Hand]:
    """Returns the first cards of the hand that have these ranks, and the rest of the hand.

    `ranks` must be a play without wild cards. The hand must contain them and be sorted `by_rank`.
    """
    if ranks[0] is ranks[-1]:
        start = bisect_left(hand, ranks[0], key=_RANK)
        end = start + len(ranks)
        return hand[start:end], hand[:start] + hand[end:]
    return _take_each(hand, ranks)


def _take_each(hand: Hand, ranks: Sequence[Rank]) -> tuple[Hand, Hand]:
    left = list(hand)
    taken = []
    for rank in ranks:
        taken.append(left.pop(bisect_left(left, rank, key=_RANK)))
    return tuple(taken), tuple(left)


def take_cards(hand: Hand, wanted: Iterable[Card]) -> tuple[Hand, Hand]:
    """Splits `hand` into the wanted cards and the rest. A card without a suit matches any suit.

    Raises `LookupError` with the first card that is not in the hand.
    """
    left = sorted(hand, key=_RANK)
    taken = []
    # Exact cards are taken first, so that a rank without a suit cannot take one of them.
    for card in sorted(wanted, key=lambda card: card.suit is None):
        index = bisect_left(left, card.rank, key=_RANK)
        if card.suit and card in left:
            index = left.index(card)
        elif card.suit or index == len(left) or left[index].rank != card.rank:
            raise LookupError(card)
        taken.append(left.pop(index))
    return tuple(taken), tuple(left)


def take_play(
    hand: Hand,
    move: Play | Declaration | Iterable[Card] | str,
    to_beat: Play | None,
    rules: Rules,
    wild: Rank | None,
) -> tuple[Play, Hand, Hand]:
    """Returns the move's play, its exact cards in the play's order, and the rest of the hand.

    Raises `IllegalMoveError`. It does not check that the play beats `to_beat`: the caller does.
    """
    if isinstance(move, str):
        move = parse_play(move)
    elif isinstance(move, Play):
        move = Declaration(tuple(map(Card, move.ranks)), move.kind, move.rank)
    elif not isinstance(move, Declaration):
        move = tuple(move)
    try:
        cards, left = take_cards(hand, move.cards if isinstance(move, Declaration) else move)
    except LookupError as missing:
        raise not_held(missing.args[0], hand) from None
    play = resolve_play(move, to_beat, rules, wild)
    return play, _take_each(by_rank(cards), play.ranks)[0], left


def resolve_play(
    move: Hand | Declaration, to_beat: Play | None, rules: Rules, wild: Rank | None
) -> Play:
    """Returns the play that the player means by these cards.

    That is the declared reading, or else the only reading that beats `to_beat`. If none beats it,
    the closest reading is returned, so that the caller can say why it fails. Raises
    `IllegalMoveError` if the cards make no play, or not the declared play, or several legal plays.
    """
    cards = move.cards if isinstance(move, Declaration) else move
    plays = readings(cards, rules, wild)
    if not plays:
        raise not_a_play(cards, rules)
    if isinstance(move, Declaration):
        plays = [play for play in plays if (play.kind, play.rank) == (move.kind, move.rank)]
        if not plays:
            raise not_that_reading(move)
    if to_beat and len(plays) > 1:
        nearest = max(plays, key=lambda play: (play.kind is to_beat.kind, play.tier, play.rank))
        plays = [play for play in plays if play.beats(to_beat)] or [nearest]
    if len(plays) > 1:
        raise ambiguous(cards, plays)
    return plays[0]


def allocate_cards(wanted: Sequence[Hand], rules: Rules = STANDARD) -> tuple[Hand, ...]:
    """Returns the hands with exact cards from the deck, each of which goes to one hand.

    A card without a suit gets a free card of its rank. Raises `ValueError` if the deck has too few.
    """
    left = rules.layout.deck
    hands: list[Hand] = [() for _ in wanted]
    try:
        for exact in (True, False):
            for index, cards in enumerate(wanted):
                taken, left = take_cards(left, (c for c in cards if bool(c.suit) is exact))
                hands[index] += taken
    except LookupError as missing:
        raise ValueError(f"the deck does not have that many of {missing.args[0]}") from None
    return tuple(hands)

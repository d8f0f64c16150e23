"""Dealing that players can check: a pure function of the seed, the nonces and the redeal count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, count

from landlord.rules.cards import DECK, SEATS, Card, Hand, Rank, Seat
from landlord.rules.options import STANDARD, Rules
from landlord.rules.wild import WILD_RANKS

HAND_SIZE = 17
MAX_NONCE_BYTES = 32
NO_NONCES = (b"", b"", b"")
_NO_SHUFFLE_SWAPS = 10
"""How many random swaps a `no_shuffle` deck gets. After ten, a deal has about four bombs."""


@dataclass(frozen=True, slots=True)
class Deal:
    """The three hands, each in the order dealt, the kitty and the first bidder."""

    hands: tuple[Hand, ...]
    kitty: Hand
    first_bidder: Seat
    wild: Rank | None = None
    """The wild rank. It is used only if the rules have wild cards."""


def commitment(seed: bytes) -> bytes:
    """Returns the hash that a server publishes before the deal, so it cannot change the seed."""
    return sha256(seed).digest()


def deal_cards(
    seed: bytes, nonces: Sequence[bytes] = NO_NONCES, redeals: int = 0, rules: Rules = STANDARD
) -> Deal:
    """Shuffles and deals. Raises `ValueError` unless there are three nonces of at most 32 bytes."""
    if len(nonces) != len(SEATS) or any(len(nonce) > MAX_NONCE_BYTES for nonce in nonces):
        raise ValueError(f"a deal takes three nonces, each of at most {MAX_NONCE_BYTES} bytes")
    framed = b"".join(bytes([len(nonce)]) + nonce for nonce in nonces)
    stream = _byte_stream(sha256(seed + framed + redeals.to_bytes(4)).digest())
    deck = list(DECK)
    for last in range(len(deck) - 1, 0, -1):
        other = _random_below(last + 1, stream)
        deck[last], deck[other] = deck[other], deck[last]
    if rules.no_shuffle:
        deck = _clumped(deck, stream)
    hands = tuple(tuple(deck[seat * HAND_SIZE : (seat + 1) * HAND_SIZE]) for seat in SEATS)
    first_bidder, wild = SEATS[_random_below(3, stream)], WILD_RANKS[_random_below(13, stream)]
    return Deal(hands, tuple(deck[3 * HAND_SIZE :]), first_bidder, wild)


def _clumped(deck: list[Card], stream: Iterator[int]) -> list[Card]:
    """Returns a `no_shuffle` deck. It groups the cards by rank, swaps a few, and cuts the deck."""
    clumps: dict[Rank, list[Card]] = {}
    for card in deck:
        clumps.setdefault(min(card.rank, Rank.BLACK_JOKER), []).append(card)
    deck = list(chain.from_iterable(clumps.values()))
    for _ in range(_NO_SHUFFLE_SWAPS):
        one, other = _random_below(len(deck), stream), _random_below(len(deck), stream)
        deck[one], deck[other] = deck[other], deck[one]
    cut = _random_below(len(deck), stream)
    deck = deck[cut:] + deck[:cut]
    # The kitty tends to complete the groups in the two hands dealt next to it. The hands are
    # therefore rotated at random, so that no seat has an advantage.
    shift, dealt = HAND_SIZE * _random_below(3, stream), 3 * HAND_SIZE
    return deck[shift:dealt] + deck[:shift] + deck[dealt:]


def _byte_stream(key: bytes) -> Iterator[int]:
    """Returns an endless stream of pseudo-random bytes: SHA-256 in counter mode."""
    return chain.from_iterable(sha256(key + block.to_bytes(4)).digest() for block in count())


def _random_below(bound: int, stream: Iterator[int]) -> int:
    """Draws a uniform integer from 0 to `bound - 1`."""
    # Skip bytes from the last multiple of `bound` upwards, which would make low values likelier.
    limit = 256 - 256 % bound
    while (byte := next(stream)) >= limit:
        pass
    return byte % bound

"""The checkable deal: a pure function of the seed, the nonces and the redeal count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, count

from landlord.rules.cards import DECK, SEATS, Hand, Seat

HAND_SIZE = 17
MAX_NONCE_BYTES = 32
NO_NONCES = (b"", b"", b"")


@dataclass(frozen=True, slots=True)
class Deal:
    """The three hands, each in the order dealt, the kitty and the first bidder."""

    hands: tuple[Hand, ...]
    kitty: Hand
    first_bidder: Seat


def commitment(seed: bytes) -> bytes:
    """What a server publishes before the deal, so that it cannot change the seed later."""
    return sha256(seed).digest()


def deal_cards(seed: bytes, nonces: Sequence[bytes] = NO_NONCES, redeals: int = 0) -> Deal:
    """Shuffle and deal. Raises `ValueError` unless there are three nonces of at most 32 bytes."""
    if len(nonces) != len(SEATS) or any(len(nonce) > MAX_NONCE_BYTES for nonce in nonces):
        raise ValueError(f"a deal takes three nonces, each of at most {MAX_NONCE_BYTES} bytes")
    framed = b"".join(bytes([len(nonce)]) + nonce for nonce in nonces)
    stream = _byte_stream(sha256(seed + framed + redeals.to_bytes(4)).digest())
    deck = list(DECK)
    for last in range(len(deck) - 1, 0, -1):
        other = _below(last + 1, stream)
        deck[last], deck[other] = deck[other], deck[last]
    hands = tuple(tuple(deck[seat * HAND_SIZE : (seat + 1) * HAND_SIZE]) for seat in SEATS)
    return Deal(hands, tuple(deck[3 * HAND_SIZE :]), SEATS[_below(3, stream)])


def _byte_stream(key: bytes) -> Iterator[int]:
    return chain.from_iterable(sha256(key + block.to_bytes(4)).digest() for block in count())


def _below(bound: int, stream: Iterator[int]) -> int:
    # Bytes past the last whole multiple of the bound would favour the low values.
    limit = 256 - 256 % bound
    while (byte := next(stream)) >= limit:
        pass
    return byte % bound

"""Dealing that players can check: a pure function of the seed, the nonces and the redeal count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, count

from landlord.rules.cards import Card, Hand, Rank, Seat
from landlord.rules.layout import Layout
from landlord.rules.options import STANDARD, Rules

MAX_NONCE_BYTES = 32


@dataclass(frozen=True, slots=True)
class Deal:
    """The hands, each in the order dealt, the kitty and the first bidder."""

    hands: tuple[Hand, ...]
    kitty: Hand
    first_bidder: Seat
    wild: Rank | None = None
    """The wild rank. It is used only if the rules have wild cards."""
    aside: Hand = ()
    """The cards that nobody gets, in the game for two."""


def commitment(seed: bytes) -> bytes:
    """Returns the hash that a server publishes before the deal, so it cannot change the seed."""
    return sha256(seed).digest()


def deal_cards(
    seed: bytes, nonces: Sequence[bytes] | None = None, redeals: int = 0, rules: Rules = STANDARD
) -> Deal:
    """Shuffles and deals. Without `nonces`, every seat's nonce is empty.

    Raises `ValueError` unless each seat has one nonce, of at most 32 bytes.
    """
    layout = rules.layout
    if nonces is None:
        nonces = no_nonces(rules)
    if len(nonces) != layout.players or any(len(nonce) > MAX_NONCE_BYTES for nonce in nonces):
        raise ValueError(
            f"a deal takes {layout.players} nonces, each of at most {MAX_NONCE_BYTES} bytes"
        )
    framed = b"".join(bytes([len(nonce)]) + nonce for nonce in nonces)
    stream = _byte_stream(sha256(seed + framed + redeals.to_bytes(4)).digest())
    deck = list(layout.deck)
    for last in range(len(deck) - 1, 0, -1):
        other = _random_below(last + 1, stream)
        deck[last], deck[other] = deck[other], deck[last]
    if rules.no_shuffle:
        deck = _clumped(deck, layout, stream)
    size = layout.hand_size
    hands = tuple(tuple(deck[seat * size : (seat + 1) * size]) for seat in layout.seats)
    rest = tuple(deck[layout.players * size :])
    first_bidder = layout.seats[_random_below(layout.players, stream)]
    wild = layout.wild_ranks[_random_below(len(layout.wild_ranks), stream)]
    return Deal(hands, rest[: layout.kitty_size], first_bidder, wild, rest[layout.kitty_size :])


def no_nonces(rules: Rules) -> tuple[bytes, ...]:
    """Returns the nonces of a deal for which no seat sent one."""
    return (b"",) * rules.players


def _clumped(deck: list[Card], layout: Layout, stream: Iterator[int]) -> list[Card]:
    """Returns a `no_shuffle` deck. It groups the cards by rank, swaps a few, and cuts the deck."""
    clumps: dict[Rank, list[Card]] = {}
    for card in deck:
        clumps.setdefault(min(card.rank, Rank.BLACK_JOKER), []).append(card)
    deck = list(chain.from_iterable(clumps.values()))
    for _ in range(layout.no_shuffle_swaps):
        one, other = _random_below(len(deck), stream), _random_below(len(deck), stream)
        deck[one], deck[other] = deck[other], deck[one]
    cut = _random_below(len(deck), stream)
    deck = deck[cut:] + deck[:cut]
    # The kitty tends to complete the groups in the hands dealt next to it. The hands are therefore
    # rotated at random, so that no seat has an advantage.
    shift = layout.hand_size * _random_below(layout.players, stream)
    dealt = layout.hand_size * layout.players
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

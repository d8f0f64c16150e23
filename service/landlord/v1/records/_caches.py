"""Conversions that a file of many games repeats, remembered. Callers change no result."""

from functools import cache, lru_cache

from landlord.rules import SEATS, Card, Hand
from landlord.v1 import cards_pb2, convert

rules_message = lru_cache(maxsize=64)(convert.rules_to_proto)
outcome_message = lru_cache(maxsize=1024)(convert.outcome_to_proto)


@lru_cache(maxsize=len(SEATS))
def hand_bytes(hand: Hand) -> bytes:
    """A hand as a record has it, lowest first, serialised."""
    return b"".join(map(card_bytes, sorted(hand)))


@cache
def card_bytes(card: Card) -> bytes:
    """A hand of this one card, serialised. Such bytes joined are a hand of them all."""
    return cards_pb2.Cards(cards=convert.cards_to_proto([card])).SerializeToString()

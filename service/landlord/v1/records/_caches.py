"""Caches the conversions that repeat in a file of many games. Callers must not edit the results."""

from functools import cache, lru_cache

from landlord.rules import LARGEST, Card, Hand
from landlord.v1 import cards_pb2, convert

rules_message = lru_cache(maxsize=64)(convert.rules_to_proto)
outcome_message = lru_cache(maxsize=1024)(convert.outcome_to_proto)


@lru_cache(maxsize=LARGEST.players)
def hand_bytes(hand: Hand) -> bytes:
    """Returns a hand as a serialised `Cards` message, lowest card first."""
    return b"".join(map(card_bytes, sorted(hand)))


@cache
def card_bytes(card: Card) -> bytes:
    """Returns one card as a serialised `Cards` message. Joining such bytes makes a larger hand."""
    return cards_pb2.Cards(cards=convert.cards_to_proto([card])).SerializeToString()

"""Parses cards as people type them, and formats cards as text."""

import re
from collections.abc import Iterable

from landlord.rules.cards import JOKERS, Card, Hand, Rank, Suit

_RANKS: dict[str, tuple[Rank, ...]] = {
    **{rank.letter: (rank,) for rank in Rank},
    "10": (Rank.TEN,),
    "0": (Rank.TEN,),
    "小王": (Rank.BLACK_JOKER,),
    "大王": (Rank.RED_JOKER,),
    "王炸": JOKERS,
}
_WHOLE_WORDS = {"BJ": "B", "RJ": "R"}
_SUITS = {suit.symbol: suit for suit in Suit} | dict(zip("♧♢♡♤", Suit, strict=True))
_TOKEN = re.compile("10|小王|大王|王炸|.", re.DOTALL)
_SEPARATORS = re.compile(r"[\s,+\-、带]+")
_CHINESE_NUMBERS = {"一": 1, "二": 2, "两": 2, "三": 3, "四": 4}
_CHINESE_COUNT = re.compile("(?:一?对|([一二两三四])[个张])(10|小王|大王|[^王]|王)")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_EMOJI_STYLES = dict.fromkeys((0xFE0E, 0xFE0F))


def parse_cards(text: str) -> Hand:
    """Parses cards such as `TJQKA`, `10 j q k a`, `♠10 ♥J`, `333+6`, `三个5带对K` or `王炸`.

    Raises `ValueError`, naming the character, for anything else.
    """
    plain = text.translate(_FULL_WIDTH).translate(_EMOJI_STYLES)
    plain = _CHINESE_COUNT.sub(_spell_out, plain)
    return tuple(card for word in _SEPARATORS.split(plain) if word for card in _parse_word(word))


def format_cards(cards: Iterable[Card]) -> str:
    """Returns the letters of the cards' ranks, lowest first: `33TJB`."""
    return "".join(rank.letter for rank in sorted(card.rank for card in cards))


def _spell_out(counted: re.Match[str]) -> str:
    """Expands a Chinese count, such as `三个5` (three 5s), into that many ranks."""
    count, rank = _CHINESE_NUMBERS.get(counted[1], 2), counted[2]
    return " 王炸 " if (count, rank) == (2, "王") else f" {rank} " * count


def _parse_word(word: str) -> list[Card]:
    """Parses text without separators, in which suits come all before or all after their ranks."""
    tokens = _TOKEN.findall(_WHOLE_WORDS.get(word.upper(), word))
    suit_leads = tokens[0] in _SUITS
    if not suit_leads:
        tokens.reverse()
    cards: list[Card] = []
    suit = None
    for token in tokens:
        if token in _SUITS:
            if suit:
                raise ValueError(f"the suit {suit.symbol!r} has no rank beside it")
            suit = _SUITS[token]
            continue
        ranks = _parse_rank(token)
        if suit and ranks[0] in JOKERS:
            raise ValueError(f"a joker has no suit, so {suit.symbol!r} cannot go with it")
        cards += [Card(rank, suit) for rank in (ranks if suit_leads else ranks[::-1])]
        suit = None
    if suit:
        raise ValueError(f"the suit {suit.symbol!r} has no rank beside it")
    return cards if suit_leads else cards[::-1]


def _parse_rank(token: str) -> tuple[Rank, ...]:
    if token in ("X", "x"):
        raise ValueError(
            f"{token!r} could be either joker: type B for the black one or R for the red one"
        )
    ranks = _RANKS.get(token.upper() if token.isascii() else token)
    if ranks is None:
        raise ValueError(f"{token!r} is not a card: ranks are 3 4 5 6 7 8 9 10 J Q K A 2 B R")
    return ranks

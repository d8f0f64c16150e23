"""Reads files of deals: DouZero's evaluation data, game records, or text with one deal per line."""

import json
import pickle
import pickletools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from landlord.rules import SEATS, Card, Deal, Hand, allocate_cards, format_cards, parse_cards
from landlord.v1.records import read_records, replay
from landlord_clients.ai.adapters.douzero_agents import POSITIONS, RANKS

T = TypeVar("T")

_MAX_BYTES = 64 << 20
_PICKLE_MAGIC, _GZIP_MAGIC = b"\x80", b"\x1f\x8b"
_KEYS = (*POSITIONS, "three_landlord_cards")
_SAFE_OPCODES = re.compile(
    "PROTO|FRAME|STOP|MARK|MEMOIZE|EMPTY_LIST|EMPTY_DICT|APPENDS?|SETITEMS?"
    "|(LONG_)?BIN(GET|PUT)|BININT[12]?|(SHORT_)?BINUNICODE"
)
_COMMENT = re.compile(r"(#|//).*|^\s*(;|```).*")


def read_deals(path: Path) -> list[Deal]:
    """Returns each deal, with its landlord as the first bidder.

    Raises `ValueError` with the file's name and the place of the error.
    """
    try:
        deals = list(_deals_in(path))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not deals:
        raise ValueError(f"{path} holds no deals")
    return deals


def _deals_in(path: Path) -> Iterable[Deal]:
    """Detects the file's format from its content, and returns its deals."""
    with path.open("rb") as file:
        content = file.read(_MAX_BYTES + 1)
    text = content.decode(json.detect_encoding(content), "replace")
    if content.startswith(_GZIP_MAGIC) or (
        not content.startswith(_PICKLE_MAGIC) and re.search(r"^\s*[\[{]", text[:4096], re.MULTILINE)
    ):
        return _from_records(path)
    if len(content) > _MAX_BYTES:
        raise ValueError(f"a file of deals takes at most {_MAX_BYTES >> 20} MiB")
    if content.startswith(_PICKLE_MAGIC):
        return _parse_each("deal", enumerate(_safe_unpickle(content), 1), _from_douzero)
    lines = enumerate((_COMMENT.sub("", line).strip(" \t\x1a") for line in text.splitlines()), 1)
    return _parse_each("line", ((number, line) for number, line in lines if line), _from_line)


def _parse_each(
    unit: str, items: Iterable[tuple[int, T]], read: Callable[[T], Deal]
) -> Iterator[Deal]:
    """Parses each numbered item, and puts the item's number in any error."""
    for number, item in items:
        try:
            yield read(item)
        except ValueError as error:
            raise ValueError(f"{unit} {number}: {error}") from None


def _from_records(path: Path) -> Iterable[Deal]:
    """Returns the deals of a file of records. A deal that was played twice counts once."""
    deals = {}
    for record in read_records(path):
        game = replay(record)[-1]
        if game.deal.kitty:
            first = game.deal.first_bidder if game.landlord is None else game.landlord
            deals[first, *map(format_cards, game.deal.hands)] = replace(
                game.deal, first_bidder=first
            )
    return deals.values()


def _safe_unpickle(content: bytes) -> list[object]:
    """Loads a pickle only if it contains plain data alone, because a pickle can run code."""
    for opcode, argument, _ in pickletools.genops(content):
        oversized_memo = opcode.name == "LONG_BINPUT" and int(argument or 0) > len(content)
        if oversized_memo or not _SAFE_OPCODES.fullmatch(opcode.name):
            raise ValueError(
                f"this pickle holds more than lists, dicts, text and numbers ({opcode.name}), "
                "so it is not loaded"
            )
    try:
        deals = pickle.loads(content)
    except (pickle.UnpicklingError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise ValueError(f"this pickle is damaged: {error}") from None
    if not isinstance(deals, list):
        raise ValueError("this pickle is not a list of deals")
    return deals


def _from_douzero(deal: Any) -> Deal:
    try:
        return _make_deal([tuple(Card(RANKS[number]) for number in deal[key]) for key in _KEYS])
    except (KeyError, TypeError):
        raise ValueError(f"a deal has {', '.join(_KEYS)}, each a list of DouZero's cards") from None


def _from_line(line: str) -> Deal:
    fields = re.split("[,;|\t，]", line) if re.search("[,;|\t，]", line) else line.split()
    hands = [parse_cards(hand) for field in fields if (hand := field.strip(' "'))]
    if len(hands) != len(_KEYS):
        raise ValueError("a deal is three hands, with the landlord's first, and then the kitty")
    return _make_deal(hands)


def _make_deal(cards: Sequence[Hand]) -> Deal:
    """Makes a deal from three hands and the kitty. The landlord's hand may include the kitty."""
    landlord, *peasants, kitty = cards
    if len(landlord) == 20:
        if Counter(kitty) - Counter(landlord):
            raise ValueError(f"the landlord's twenty cards lack the kitty {format_cards(kitty)}")
        landlord = tuple((Counter(landlord) - Counter(kitty)).elements())
    if (sizes := [len(hand) for hand in (landlord, *peasants, kitty)]) != [17, 17, 17, 3]:
        raise ValueError(f"a deal has 17, 17, 17 and 3 cards, not {', '.join(map(str, sizes))}")
    *hands, kitty = allocate_cards([landlord, *peasants, kitty])
    return Deal(tuple(hands), kitty, SEATS[0])

"""Reads files of deals: DouZero's evaluation data, game records, or text with one deal per line."""

import json
import pickle
import pickletools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from landlord.rules import (
    STANDARD,
    Card,
    Deal,
    Hand,
    Rules,
    allocate_cards,
    format_cards,
    parse_cards,
    without,
)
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


def read_deals(path: Path, rules: Rules = STANDARD) -> list[Deal]:
    """Returns each deal for the game of these rules, with its landlord as the first bidder.

    Raises `ValueError` with the file's name and the place of the error.
    """
    try:
        deals = list(_deals_in(path, rules))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not deals:
        raise ValueError(f"{path} holds no deals")
    return deals


def _deals_in(path: Path, rules: Rules) -> Iterable[Deal]:
    """Detects the file's format from its content, and returns its deals."""
    with path.open("rb") as file:
        content = file.read(_MAX_BYTES + 1)
    text = content.decode(json.detect_encoding(content), "replace")
    if content.startswith(_GZIP_MAGIC) or (
        not content.startswith(_PICKLE_MAGIC) and re.search(r"^\s*[\[{]", text[:4096], re.MULTILINE)
    ):
        return _from_records(path, rules)
    if len(content) > _MAX_BYTES:
        raise ValueError(f"a file of deals takes at most {_MAX_BYTES >> 20} MiB")
    if content.startswith(_PICKLE_MAGIC):
        _check_players("DouZero's deals are", STANDARD.players, rules)
        return _parse_each("deal", enumerate(_safe_unpickle(content), 1), _from_douzero)
    lines = enumerate((_COMMENT.sub("", line).strip(" \t\x1a") for line in text.splitlines()), 1)
    filled = ((number, line) for number, line in lines if line)
    return _parse_each("line", filled, partial(_from_line, rules=rules))


def _check_players(subject: str, players: int, rules: Rules) -> None:
    if players != rules.players:
        raise ValueError(
            f"{subject} for players={players}, but the match has players={rules.players}"
        )


def _parse_each(
    unit: str, items: Iterable[tuple[int, T]], read: Callable[[T], Deal]
) -> Iterator[Deal]:
    """Parses each numbered item, and puts the item's number in any error."""
    for number, item in items:
        try:
            yield read(item)
        except ValueError as error:
            raise ValueError(f"{unit} {number}: {error}") from None


def _from_records(path: Path, rules: Rules) -> Iterable[Deal]:
    """Returns the deals of a file of records. A deal that was played twice counts once."""
    deals = {}
    for number, record in enumerate(read_records(path), 1):
        game = replay(record)[-1]
        _check_players(f"game {number} is", game.rules.players, rules)
        if game.deal.kitty:
            first = game.deal.first_bidder if game.landlord is None else game.landlord
            cards = map(format_cards, (*game.deal.hands, game.deal.kitty))
            deals[first, *cards] = replace(game.deal, first_bidder=first)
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
        hands = [tuple(Card(RANKS[number]) for number in deal[key]) for key in _KEYS]
    except (KeyError, TypeError):
        raise ValueError(f"a deal has {', '.join(_KEYS)}, each a list of DouZero's cards") from None
    return _make_deal(hands, STANDARD)


def _from_line(line: str, rules: Rules) -> Deal:
    fields = re.split("[,;|\t，]", line) if re.search("[,;|\t，]", line) else line.split()
    hands = [parse_cards(hand) for field in fields if (hand := field.strip(' "'))]
    if len(hands) != rules.players + 1:
        raise ValueError(
            f"with players={rules.players}, a deal is {rules.players} hands, "
            "with the landlord's first, and then the kitty"
        )
    return _make_deal(hands, rules)


def _make_deal(cards: Sequence[Hand], rules: Rules) -> Deal:
    """Makes a deal from the hands and the kitty. The landlord's hand may include the kitty."""
    layout, (landlord, *peasants, kitty) = rules.layout, cards
    if len(landlord) == layout.max_hand_size:
        if Counter(kitty) - Counter(landlord):
            raise ValueError(
                f"the landlord's {len(landlord)} cards lack the kitty {format_cards(kitty)}"
            )
        landlord = without(landlord, kitty)
    sizes = [len(hand) for hand in (landlord, *peasants, kitty)]
    if sizes != [layout.hand_size] * layout.players + [layout.kitty_size]:
        raise ValueError(
            f"a deal has {', '.join([str(layout.hand_size)] * layout.players)} "
            f"and {layout.kitty_size} cards, not {', '.join(map(str, sizes))}"
        )
    *hands, kitty = allocate_cards([landlord, *peasants, kitty], rules)
    return Deal(tuple(hands), kitty, layout.seats[0])

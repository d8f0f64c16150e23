"""Views in protobuf's wire form.

A view is sent three times at every move, and mostly repeats the last one. Building messages would
be most of a move's cost. But a message on the wire is just its fields one after another, so each
part is serialised once, and a view is the parts joined.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import cast

from landlord.rules import DECK, Choice, Phase, Play, Rules, Step, View
from landlord.v1 import game_pb2
from landlord.v1.cards_pb2 import Cards
from landlord.v1.convert._moves import cards_to_proto, choice_to_proto, play_to_proto, step_to_proto
from landlord.v1.convert._outcomes import outcome_to_proto
from landlord.v1.convert._rules import rules_to_proto
from landlord.v1.game_pb2 import GameView

_HAND = {card: GameView(hand=cards_to_proto([card])).SerializeToString() for card in DECK}
_KITTY = {card: GameView(kitty=cards_to_proto([card])).SerializeToString() for card in DECK}
_DOUBLES = {
    None: game_pb2.CHOICE_UNSPECIFIED,
    False: game_pb2.CHOICE_NO_DOUBLE,
    True: game_pb2.CHOICE_DOUBLE,
}


def field(number: int, body: bytes) -> bytes:
    """A field that holds a message, text or packed numbers."""
    return _field_header(number, len(body)) + body


@lru_cache(maxsize=1 << 13)
def _field_header(number: int, length: int) -> bytes:
    return _varint(number << 3 | 2) + _varint(length)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


@lru_cache(maxsize=1 << 13)
def step(made: Step) -> bytes:
    return step_to_proto(made).SerializeToString()


def history(steps: Iterable[Step]) -> bytes:
    return b"".join([field(GameView.HISTORY_FIELD_NUMBER, step(made)) for made in steps])


def shared_fields(view: View) -> bytes:
    """What is the same for every seat and spectator, apart from the history."""
    parts = [
        _state(
            view.rules,
            view.phase,
            view.first_bidder,
            view.redeals,
            view.to_act,
            view.landlord,
            view.bid,
            view.robs,
            view.bombs,
            view.multiplier,
            view.last_player,
        ),
        field(GameView.CARDS_LEFT_FIELD_NUMBER, bytes(view.cards_left)),
        *map(_KITTY.__getitem__, view.kitty),
    ]
    if view.to_beat:
        parts.append(field(GameView.TO_BEAT_FIELD_NUMBER, _play(view.to_beat)))
    if view.outcome:
        parts.append(GameView(outcome=outcome_to_proto(view.outcome)).SerializeToString())
    if view.open_hands:
        hands = [Cards(cards=cards_to_proto(hand)) for hand in view.open_hands]
        parts.append(GameView(open_hands=hands).SerializeToString())
    return b"".join(parts)


def own_fields(view: View, legal_plays: bool, unseen: bool) -> bytes:
    """What differs by seat."""
    parts = [_seat(view.seat, view.doubles, view.choices()), *map(_HAND.__getitem__, view.hand)]
    if legal_plays:
        plays = [_play(move) for move in view.legal_moves() if isinstance(move, Play)]
        parts += [field(GameView.LEGAL_PLAYS_FIELD_NUMBER, play) for play in plays]
    if unseen:
        parts.append(GameView(unseen=cards_to_proto(view.unseen())).SerializeToString())
    return b"".join(parts)


@lru_cache(maxsize=1 << 12)
def _play(play: Play) -> bytes:
    return play_to_proto(play).SerializeToString()


@lru_cache(maxsize=1 << 12)
def _state(
    rules: Rules,
    phase: Phase,
    first_bidder: int,
    redeals: int,
    to_act: tuple[int, ...],
    landlord: int | None,
    bid: int,
    robs: int,
    bombs: int,
    multiplier: int,
    last_player: int | None,
) -> bytes:
    return GameView(
        rules=_rules(rules),
        phase=cast(game_pb2.Phase.ValueType, phase),
        first_bidder=first_bidder,
        redeals=redeals,
        to_act=to_act,
        landlord=landlord,
        bid=bid,
        robs=robs,
        bombs=bombs,
        multiplier=multiplier,
        last_player=last_player,
    ).SerializeToString()


_rules = lru_cache(maxsize=256)(rules_to_proto)


@lru_cache(maxsize=1 << 10)
def _seat(seat: int | None, doubles: tuple[bool | None, ...], choices: tuple[Choice, ...]) -> bytes:
    return GameView(
        seat=seat,
        doubles=[_DOUBLES[doubled] for doubled in doubles],
        choices=map(choice_to_proto, choices),
    ).SerializeToString()

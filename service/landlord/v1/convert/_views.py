"""Views and outcomes.

A view is converted at every move, and mostly repeats the last one. So its parts are cached in
their wire form, in which joining the bytes of a repeated field makes the list.
"""

from functools import lru_cache
from typing import cast

from landlord.rules import (
    DECK,
    Cause,
    Factor,
    Outcome,
    Payment,
    Phase,
    Play,
    Rules,
    Step,
    View,
)
from landlord.v1 import game_pb2, rules_pb2
from landlord.v1.convert._moves import (
    cards_from_proto,
    cards_to_proto,
    choice_to_proto,
    play_from_proto,
    play_to_proto,
    seat_from_proto,
    step_from_proto,
    step_to_proto,
)
from landlord.v1.convert._rules import rules_from_proto, rules_to_proto
from landlord.v1.game_pb2 import GameView

_HAND = {card: GameView(hand=cards_to_proto([card])).SerializeToString() for card in DECK}
_KITTY = {card: GameView(kitty=cards_to_proto([card])).SerializeToString() for card in DECK}
_DOUBLES = {
    None: game_pb2.CHOICE_UNSPECIFIED,
    False: game_pb2.CHOICE_NO_DOUBLE,
    True: game_pb2.CHOICE_DOUBLE,
}


def view_to_proto(view: View, *, legal_plays: bool = False, unseen: bool = False) -> GameView:
    message = shared_part(view)
    add_own_part(message, view, legal_plays=legal_plays, unseen=unseen)
    return message


def shared_part(view: View) -> GameView:
    """The fields that are the same for every seat and spectator."""
    message = GameView(
        phase=cast(game_pb2.Phase.ValueType, view.phase),
        cards_left=view.cards_left,
        first_bidder=view.first_bidder,
        redeals=view.redeals,
        to_act=view.to_act,
        landlord=view.landlord,
        bid=view.bid,
        robs=view.robs,
        bombs=view.bombs,
        multiplier=view.multiplier,
        last_player=view.last_player,
        outcome=outcome_to_proto(view.outcome) if view.outcome else None,
    )
    parts = [_rules_field(view.rules), *map(_history_field, view.history)]
    parts += [_KITTY[card] for card in view.kitty]
    if view.to_beat:
        parts.append(_to_beat_field(view.to_beat))
    message.MergeFromString(b"".join(parts))
    for hand in view.open_hands or ():
        message.open_hands.add(cards=cards_to_proto(hand))
    return message


def add_own_part(message: GameView, view: View, *, legal_plays: bool, unseen: bool) -> None:
    """Complete a shared part with the fields that differ by seat."""
    choices = tuple(map(choice_to_proto, view.choices()))
    parts = [_seat_fields(view.seat, view.doubles, choices), *[_HAND[card] for card in view.hand]]
    if legal_plays:
        parts += [_legal_field(move) for move in view.legal_moves() if isinstance(move, Play)]
    message.MergeFromString(b"".join(parts))
    if unseen:
        message.unseen.extend(cards_to_proto(view.unseen()))


@lru_cache(maxsize=256)
def _rules_field(rules: Rules) -> bytes:
    return GameView(rules=rules_to_proto(rules)).SerializeToString()


@lru_cache(maxsize=1 << 13)
def _history_field(step: Step) -> bytes:
    return GameView(history=[step_to_proto(step)]).SerializeToString()


@lru_cache(maxsize=1 << 10)
def _to_beat_field(play: Play) -> bytes:
    return GameView(to_beat=play_to_proto(play)).SerializeToString()


@lru_cache(maxsize=1 << 12)
def _legal_field(play: Play) -> bytes:
    return GameView(legal_plays=[play_to_proto(play)]).SerializeToString()


@lru_cache(maxsize=1 << 10)
def _seat_fields(
    seat: int | None,
    doubles: tuple[bool | None, ...],
    choices: tuple[game_pb2.Choice.ValueType, ...],
) -> bytes:
    made = [_DOUBLES[doubled] for doubled in doubles]
    return GameView(seat=seat, doubles=made, choices=choices).SerializeToString()


def view_from_proto(message: GameView) -> View:
    if not min(Phase) <= message.phase <= max(Phase):
        raise ValueError("a view needs a phase")
    if len(message.cards_left) != 3 or len(message.doubles) != 3:
        raise ValueError("a view's cards_left and doubles each have one value for each seat")
    has = message.HasField
    return View(
        rules=_parse_rules(message.rules.SerializeToString()),
        seat=seat_from_proto(message.seat) if has("seat") else None,
        phase=Phase(message.phase),
        hand=cards_from_proto(message.hand),
        cards_left=tuple(message.cards_left),
        first_bidder=seat_from_proto(message.first_bidder),
        redeals=message.redeals,
        history=tuple([_parse_step(step.SerializeToString()) for step in message.history]),
        to_act=tuple(map(seat_from_proto, message.to_act)),
        landlord=seat_from_proto(message.landlord) if has("landlord") else None,
        kitty=cards_from_proto(message.kitty),
        bid=message.bid,
        robs=message.robs,
        doubles=tuple(made == game_pb2.CHOICE_DOUBLE if made else None for made in message.doubles),
        bombs=message.bombs,
        to_beat=play_from_proto(message.to_beat) if has("to_beat") else None,
        last_player=seat_from_proto(message.last_player) if has("last_player") else None,
        open_hands=tuple(cards_from_proto(hand.cards) for hand in message.open_hands) or None,
        outcome=outcome_from_proto(message.outcome) if has("outcome") else None,
    )


@lru_cache(maxsize=256)
def _parse_rules(wire: bytes) -> Rules:
    return rules_from_proto(rules_pb2.Rules.FromString(wire))


@lru_cache(maxsize=1 << 13)
def _parse_step(wire: bytes) -> Step:
    return step_from_proto(game_pb2.Step.FromString(wire))


def outcome_to_proto(outcome: Outcome) -> game_pb2.Outcome:
    message = game_pb2.Outcome(
        landlord=outcome.landlord,
        landlord_won=outcome.landlord_won,
        spring=outcome.spring,
        scores=outcome.scores,
    )
    for payment in outcome.payments:
        line = message.payments.add(
            peasant=payment.peasant, multiplier=payment.multiplier, amount=payment.amount
        )
        for cause, value in payment.factors:
            line.factors.add(cause=cast(game_pb2.Cause.ValueType, cause), value=value)
    return message


def outcome_from_proto(message: game_pb2.Outcome) -> Outcome:
    payments = tuple(
        Payment(
            seat_from_proto(payment.peasant),
            tuple(Factor(Cause(factor.cause), factor.value) for factor in payment.factors),
            payment.multiplier,
            payment.amount,
        )
        for payment in message.payments
    )
    landlord = seat_from_proto(message.landlord)
    return Outcome(landlord, message.landlord_won, message.spring, payments, tuple(message.scores))

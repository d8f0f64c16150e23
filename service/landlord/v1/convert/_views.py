"""What a seat can see."""

from functools import lru_cache

from landlord.rules import Phase, Rules, Step, View
from landlord.v1 import game_pb2, rules_pb2
from landlord.v1.convert import _wire
from landlord.v1.convert._moves import (
    cards_from_proto,
    play_from_proto,
    seat_from_proto,
    step_from_proto,
)
from landlord.v1.convert._outcomes import outcome_from_proto
from landlord.v1.convert._rules import rules_from_proto
from landlord.v1.game_pb2 import GameView


def view_to_proto(view: View, *, legal_plays: bool = False, unseen: bool = False) -> GameView:
    own = _wire.own_fields(view, legal_plays, unseen)
    return GameView.FromString(_wire.shared_fields(view) + _wire.history(view.history) + own)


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

"""Converts what a seat or a spectator can see of a game."""

from functools import lru_cache
from typing import cast

from landlord.rules import Phase, Play, ShownHand, Step, View
from landlord.v1 import game_pb2
from landlord.v1.convert._moves import (
    cards_from_proto,
    cards_to_proto,
    choice_to_proto,
    play_from_proto,
    play_to_proto,
    rank_to_proto,
    step_from_proto,
    step_to_proto,
    wild_from_proto,
)
from landlord.v1.convert._outcomes import outcome_from_proto, outcome_to_proto
from landlord.v1.convert._rules import rules_from_bytes, rules_to_proto
from landlord.v1.game_pb2 import GameView

_DOUBLES = {
    None: game_pb2.CHOICE_UNSPECIFIED,
    False: game_pb2.CHOICE_NO_DOUBLE,
    True: game_pb2.CHOICE_DOUBLE,
}

# These return shared messages. Copy them into another message; never edit them.
shared_step = lru_cache(maxsize=1 << 12)(step_to_proto)
shared_play = lru_cache(maxsize=1 << 11)(play_to_proto)
_shared_rules = lru_cache(maxsize=256)(rules_to_proto)


def view_to_proto(view: View, *, legal_plays: bool = False, unseen: bool = False) -> GameView:
    message = GameView()
    add_shared_fields(message, view)
    add_own_fields(message, view, unseen)
    if legal_plays:
        message.legal_plays.extend(map(shared_play, plays_of(view)))
    return message


def add_shared_fields(message: GameView, view: View) -> None:
    """Fills in the fields that are the same for every seat and spectator."""
    message.rules.CopyFrom(_shared_rules(view.rules))
    message.phase = cast(game_pb2.Phase.ValueType, view.phase)
    message.first_bidder, message.redeals = view.first_bidder, view.redeals
    message.bid, message.robs, message.bombs = view.bid, view.robs, view.bombs
    message.multiplier = view.multiplier
    message.deal_start, message.handicap = view.deal_start, view.handicap
    message.cards_left.extend(view.cards_left)
    message.cards_to_win.extend(view.cards_to_win)
    message.trick_starts.extend(view.trick_starts)
    message.to_act.extend(view.to_act)
    message.history.extend(map(shared_step, view.history))
    message.kitty.extend(cards_to_proto(view.kitty))
    if view.landlord is not None:
        message.landlord = view.landlord
    if view.to_beat and view.last_player is not None:
        message.to_beat.CopyFrom(shared_play(view.to_beat))
        message.last_player = view.last_player
    if view.outcome:
        message.outcome.CopyFrom(outcome_to_proto(view.outcome))
    for hand in view.open_hands or ():
        message.open_hands.add(cards=cards_to_proto(hand))
    if view.aside:
        message.aside.extend(cards_to_proto(view.aside))
    if view.played_earlier:
        message.played_earlier.extend(cards_to_proto(view.played_earlier))
    if view.wild:
        message.wild = rank_to_proto(view.wild)
    for seat, factor, cards in view.shown_hands:
        message.shown_hands.add(seat=seat, factor=factor, cards=cards_to_proto(cards))


def add_own_fields(message: GameView, view: View, unseen: bool) -> None:
    """Fills in the fields that differ between seats, except the legal plays."""
    if view.seat is not None:
        message.seat = view.seat
    message.hand.extend(cards_to_proto(view.hand))
    message.doubles.extend(doubles_to_proto(view))
    message.choices.extend(map(choice_to_proto, view.choices()))
    if unseen:
        message.unseen.extend(cards_to_proto(view.unseen()))


def doubles_to_proto(view: View) -> list[game_pb2.Choice.ValueType]:
    return [
        game_pb2.CHOICE_SUPER_DOUBLE if is_super else _DOUBLES[doubled]
        for doubled, is_super in zip(view.doubles, view.super_doubles, strict=True)
    ]


def plays_of(view: View) -> list[Play]:
    return [move for move in view.legal_moves() if isinstance(move, Play)]


def view_from_proto(message: GameView) -> View:
    if not min(Phase) <= message.phase <= max(Phase):
        raise ValueError("a view needs a phase")
    rules = rules_from_bytes(message.rules.SerializeToString())
    if not len(message.cards_left) == len(message.doubles) == rules.players:
        raise ValueError("a view's cards_left and doubles each have one value for each seat")
    has, layout = message.HasField, rules.layout
    history = tuple([_parse_step(step.SerializeToString()) for step in message.history])
    layout.seat(max((step.seat for step in history), default=0))
    return View(
        rules=rules,
        seat=layout.seat(message.seat) if has("seat") else None,
        phase=Phase(message.phase),
        hand=cards_from_proto(message.hand, layout),
        cards_left=tuple(message.cards_left),
        first_bidder=layout.seat(message.first_bidder),
        redeals=message.redeals,
        history=history,
        to_act=tuple(map(layout.seat, message.to_act)),
        landlord=layout.seat(message.landlord) if has("landlord") else None,
        kitty=cards_from_proto(message.kitty, layout),
        bid=message.bid,
        robs=message.robs,
        doubles=tuple(
            made != game_pb2.CHOICE_NO_DOUBLE if made else None for made in message.doubles
        ),
        bombs=message.bombs,
        to_beat=play_from_proto(message.to_beat) if has("to_beat") else None,
        last_player=layout.seat(message.last_player) if has("last_player") else None,
        open_hands=tuple(cards_from_proto(hand.cards, layout) for hand in message.open_hands)
        or None,
        outcome=outcome_from_proto(message.outcome) if has("outcome") else None,
        wild=wild_from_proto(message.wild),
        shown_hands=tuple(
            ShownHand(layout.seat(shown.seat), shown.factor, cards_from_proto(shown.cards, layout))
            for shown in message.shown_hands
        ),
        super_doubles=tuple(made == game_pb2.CHOICE_SUPER_DOUBLE for made in message.doubles),
        aside=cards_from_proto(message.aside, layout),
        played_earlier=cards_from_proto(message.played_earlier, layout),
    )


@lru_cache(maxsize=1 << 13)
def _parse_step(wire: bytes) -> Step:
    return step_from_proto(game_pb2.Step.FromString(wire))

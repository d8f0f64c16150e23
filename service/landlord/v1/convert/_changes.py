"""Rebuilds a table's view from the changes that a stream sends."""

from collections.abc import Iterable, MutableSequence

from google.protobuf.timestamp_pb2 import Timestamp

from landlord.v1.cards_pb2 import SUIT_UNSPECIFIED, Card
from landlord.v1.game_pb2 import GameView, Step
from landlord.v1.table_pb2 import TableView, Update


def set_time(field: Timestamp, millis: int) -> None:
    """Sets a timestamp. `FromMilliseconds` is avoided: it is slower than a whole `Change`."""
    field.seconds, field.nanos = millis // 1000, millis % 1000 * 1_000_000


def apply_change(view: TableView, update: Update) -> None:
    """Updates the previous view in place, from an update that has a `change`."""
    change, game = update.change, view.game
    for event in update.events:
        view.sequence = event.sequence
        if event.HasField("moved"):
            _add_step(game, event.moved.step)
        elif event.HasField("seat_changed"):
            view.table.seats[event.seat_changed.seat].CopyFrom(event.seat_changed.state)
    if change.HasField("stage"):
        stage = change.stage
        view.table.status, game.phase, game.doubles[:] = stage.status, stage.phase, stage.doubles
        view.nonce_wanted, view.may_play_again = stage.nonce_wanted, stage.may_play_again
    view.cursor, view.turn = change.cursor, change.turn
    set_time(view.view_time, change.view_time_ms)
    if change.HasField("time_left_ms"):
        set_time(view.deadline, change.view_time_ms + change.time_left_ms)
    else:
        view.ClearField("deadline")
    view.my_turn = view.HasField("seat") and view.seat in change.to_act
    game.to_act[:] = change.to_act
    game.choices[:] = change.choices if view.my_turn else ()
    game.bid, game.robs, game.bombs = change.bid, change.robs, change.bombs
    game.multiplier, game.handicap = change.multiplier, change.handicap
    game.trick_starts.extend(change.trick_starts)
    del game.legal_plays[:]
    game.legal_plays.extend(change.legal_plays)
    game.omitted_plays = change.omitted_plays
    if change.HasField("last_player"):
        game.last_player = change.last_player
    else:
        game.ClearField("last_player")
        game.ClearField("to_beat")


def _add_step(game: GameView, step: Step) -> None:
    game.history.append(step)
    if not (cards := step.play.cards):
        return
    game.cards_left[step.seat] -= len(cards)
    game.cards_to_win[step.seat] = max(game.cards_to_win[step.seat] - len(cards), 0)
    is_own = game.HasField("seat") and game.seat == step.seat
    _remove(game.hand if is_own else game.unseen, cards)
    if game.open_hands:
        _remove(game.open_hands[step.seat].cards, cards)
    for shown in game.shown_hands:
        if shown.seat == step.seat:
            _remove(shown.cards, cards)
    game.to_beat.CopyFrom(step.play)
    for card in game.to_beat.cards:
        card.suit = SUIT_UNSPECIFIED


def _remove(cards: MutableSequence[Card], played: Iterable[Card]) -> None:
    """Removes one copy of each played card. With two decks, the other copy stays."""
    held = [(card.rank, card.suit) for card in cards]
    for card in played if held else ():
        if (key := (card.rank, card.suit)) in held:
            index = held.index(key)
            del held[index], cards[index]

"""Moves at a table, whether a player, a house bot or the clock makes them."""

from landlord.errors import RefusedError, invalid
from landlord.rules import Choice, Game, Hand, IllegalMoveError, Move, Seat, Step, View
from landlord.tables import clocks, games, lifecycle, seating
from landlord.tables.draft import Draft
from landlord.v1 import convert, errors_pb2, game_pb2
from landlord.v1.convert import _wire as wire

TIMEOUTS_UNTIL_AWAY = 2
MOST_DEALS = 200
"""Keeps a view bounded, even if three bots never call."""


def player_move(draft: Draft, player_id: str, turn: int, move: Choice | Hand) -> None:
    seat, game, stored = draft.seat_of(player_id), draft.game, draft.stored
    if turn <= 0:
        raise invalid("turn is required: send the one in the view")
    if game is None:
        raise RefusedError(errors_pb2.ERROR_REASON_NO_GAME, "the cards have not been dealt yet")
    if turn != stored.turn:
        raise RefusedError(
            errors_pb2.ERROR_REASON_STALE_TURN,
            f"the move answers turn {turn}, but the table is at turn {stored.turn}",
        )
    seating.come_back(draft, seat)
    draft.entry.step_number = len(game.history) + 1
    draft.entry.game_suffix = stored.game.game_id.partition(".")[2]
    try:
        _make_move(draft, game, seat, move, game_pb2.ACTOR_PLAYER)
    except IllegalMoveError as error:
        reason = errors_pb2.ErrorReason.Value(f"ERROR_REASON_{error.reason.name}")
        raise RefusedError(reason, str(error)) from None


def house_move(draft: Draft, seen: Game, turn: int, seat: Seat, move: Move | None) -> bool:
    """Make a bot's move, or without one the timeout move. False if it is no longer wanted."""
    game = draft.game
    if not game or turn != draft.stored.turn or seat not in clocks.house_seats(draft.stored, game):
        return False
    # After a failover, the same turn number can belong to another position.
    if (game.hands, game.phase, game.to_beat) != (seen.hands, seen.phase, seen.to_beat):
        return False
    actor = game_pb2.ACTOR_HOUSE if move else games.BOT_FAILED
    _make_move(draft, game, seat, move or game.view(seat).timeout_move(), actor)
    return True


def time_out(draft: Draft, resumed_at: int) -> bool:
    """Act on a deadline that has passed, if one has."""
    stored, game = draft.stored, draft.game
    if not 0 < clocks.players_deadline(stored, game) <= draft.now:
        return False
    interrupted = stored.turn_started_at < resumed_at
    if game is None or game.is_over:
        if interrupted:
            lifecycle.wait_for_nonces(draft, draft.now)
        else:
            lifecycle.deal(draft)
    elif interrupted:
        clocks.start_clock(draft, game, draft.now)
        draft.add_event().clock_restored.SetInParent()
    else:
        for seat in sorted({*game.to_act} - {*clocks.house_seats(stored, game)}):
            stored.secrets[seat].timeouts += 1
            if stored.secrets[seat].timeouts >= TIMEOUTS_UNTIL_AWAY:
                stored.table.seats[seat].away = True
                draft.seat_changed(seat)
            move = game.view(seat).timeout_move()
            game = _make_move(draft, game, seat, move, game_pb2.ACTOR_TIMEOUT)
    return True


def _make_move(
    draft: Draft, before: Game, seat: Seat, move: Move | Hand, actor: game_pb2.Actor.ValueType
) -> Game:
    stored = draft.stored
    redeal = move is Choice.DECLINE and before.redeals + 1 < MOST_DEALS
    game = before.apply(seat, move, redeal=redeal and lifecycle.has_player_present(stored))
    stored.game.moves += games.encode(game.history[-1], actor)
    draft.game = game
    _announce(draft, before.view(None), game.view(None), actor)
    if game.is_over:
        ending = game_pb2.ENDING_PLAYED_OUT if game.outcome else game_pb2.ENDING_NOBODY_CALLED
        lifecycle.end_game(draft, game, ending)
    elif len(before.to_act) > 1:
        # The other peasant's turn goes on, with its number and its clock.
        clocks.schedule_house(draft)
    else:
        clocks.begin_turn(draft, game)
    return game


def _announce(draft: Draft, seen: View, public: View, actor: game_pb2.Actor.ValueType) -> None:
    """Events are the difference between two spectators' views, so they hold nothing hidden."""
    steps = public.history[len(seen.history) :]
    if len(steps) == 1:
        _announce_step(draft, steps[0], actor)
    elif steps:
        logged = list(games.decode(draft.stored.game.moves))[len(seen.history) :]
        for step, move in zip(steps, logged, strict=True):
            _announce_step(draft, step, move.actor)
    if public.redeals > seen.redeals:
        lifecycle.announce_deal(draft, public)
    if seen.landlord is None and public.landlord is not None:
        chosen = draft.add_event().landlord_chosen
        chosen.seat = public.landlord
        chosen.kitty.extend(convert.cards_to_proto(public.kitty))


def _announce_step(draft: Draft, step: Step, actor: game_pb2.Actor.ValueType) -> None:
    moved = draft.add_event().moved
    moved.step.MergeFromString(wire.step(step))
    # That a bot ran out of time says that it had a choice, so only the record tells.
    moved.actor = game_pb2.ACTOR_HOUSE if actor == games.BOT_FAILED else actor

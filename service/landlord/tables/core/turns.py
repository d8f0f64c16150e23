"""Applies moves at a table, whether a player, a house bot or a timeout makes them."""

from landlord.errors import RefusedError, illegal_move, invalid
from landlord.rules import Choice, Declaration, Game, Hand, IllegalMoveError, Layout, Move, Seat
from landlord.tables.core import clocks, games, lifecycle, presence
from landlord.tables.core.table import Moment, Table, Turn
from landlord.v1 import errors_pb2, game_pb2

MAX_DEALS = {1: 200, 2: 50}
"""Limits a game's deals, so that its view stays small even if the seats never call.

The limit is by the number of decks, because a second deck makes the rest of the view longer.
"""


def move(
    table: Table, at: Moment, player_id: str, turn: int, made: Move | Hand | Declaration
) -> Table:
    seat = table.require_seat(player_id)
    if turn <= 0:
        raise invalid("turn is required: send the one in the view")
    if table.game is None:
        raise RefusedError(errors_pb2.ERROR_REASON_NO_GAME, "the cards have not been dealt yet")
    if turn != table.turn.number:
        raise RefusedError(
            errors_pb2.ERROR_REASON_STALE_TURN,
            f"the move answers turn {turn}, but the table is at turn {table.turn.number}",
        )
    try:
        return apply(presence.mark_active(table, at, seat), at, seat, made, game_pb2.ACTOR_PLAYER)
    except IllegalMoveError as error:
        _require_in_deck(made, table.terms.rules.layout)
        raise illegal_move(error) from None


def _require_in_deck(made: Move | Hand | Declaration, layout: Layout) -> None:
    """Refuses cards that this table's deck lacks. A request is read before its table is known."""
    cards = made.cards if isinstance(made, Declaration) else made
    try:
        layout.check(cards if isinstance(cards, tuple) else ())
    except ValueError as error:
        raise RefusedError(errors_pb2.ERROR_REASON_INVALID_CARDS, str(error)) from None


def house_move(
    table: Table, at: Moment, seen: Game, turn: int, seat: Seat, made: Move | None
) -> Table | None:
    """Makes a bot's move. If there is none, a game that counts waits, and others time out."""
    game = table.game
    if not game or turn != table.turn.number or seat not in clocks.house_seats(table):
        return None
    # After a failover, the same turn number can belong to another position.
    if (game.hands, game.phase, game.to_beat) != (seen.hands, seen.phase, seen.to_beat):
        return None
    if made:
        return apply(table, at, seat, made, game_pb2.ACTOR_HOUSE)
    if not table.terms.counts:
        return apply(table, at, seat, game.view(seat).timeout_move(), games.BOT_FAILED)
    if (
        table.seats[seat].away
        and clocks.times_stand_ins(table)
        and _has_just_timed_out(table, seat)
    ):
        # The others have already sat out one clock for this seat.
        return apply(table, at, seat, game.view(seat).timeout_move(), game_pb2.ACTOR_TIMEOUT)
    if table.turn.stalled_at:
        return None
    return table._replace(turn=table.turn._replace(stalled_at=at.now))


def _has_just_timed_out(table: Table, seat: Seat) -> bool:
    steps = zip(table.game.history if table.game else (), table.actors, strict=True)
    return [actor for step, actor in steps if step.seat == seat][-1:] == [game_pb2.ACTOR_TIMEOUT]


def apply(
    table: Table,
    at: Moment,
    seat: Seat,
    made: Move | Hand | Declaration,
    actor: game_pb2.Actor.ValueType,
) -> Table:
    before = table.game
    assert before
    redeal = made is Choice.DECLINE and before.redeals + 1 < MAX_DEALS[before.rules.layout.decks]
    game = before.apply(seat, made, redeal=redeal and lifecycle.may_deal_again(table, at))
    turn, ending = table.turn, game_pb2.ENDING_UNSPECIFIED
    if game.is_over:
        game = game.within(table.start.purses if table.start else ())
        ending = game_pb2.ENDING_PLAYED_OUT if game.outcome else game_pb2.ENDING_NOBODY_CALLED
    elif len(before.to_act) == 1:
        # While the peasants choose whether to double, they share one turn and one clock.
        turn = Turn(turn.number + 1)
    return table._replace(game=game, actors=(*table.actors, actor), turn=turn, ending=ending)

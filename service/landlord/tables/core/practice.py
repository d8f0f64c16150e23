"""Takes moves back, which makes a game practice: one that counts for nothing."""

from landlord.errors import not_open, not_permitted
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.tables.core import games, lifecycle, presence
from landlord.tables.core.table import CLOSED, PLAYING, Moment, Table, Turn
from landlord.v1 import errors_pb2, game_pb2, table_pb2


def may_take_back(table: Table) -> bool:
    """Returns whether the table's only player has a move that they may take back."""
    return game_pb2.ACTOR_PLAYER in table.actors and _is_against_bots_alone(table)


def _is_against_bots_alone(table: Table) -> bool:
    """Returns whether one player plays house bots for nothing, and did so in the last game."""
    terms, player_ids = table.terms, [state.player_id for state in table.seats]
    return (
        terms.mode == table_pb2.MODE_LEISURE
        and terms.aids.hints
        and not (terms.counts or table.series or table.status == CLOSED)
        and sum(not state.house_level for state in table.seats) == 1
        and all(one.player_id == player_ids[seat] for seat, one in enumerate(table.played_by))
    )


def take_back(table: Table, at: Moment, player_id: str) -> Table:
    """Returns the table as it was before the player's last move that was a real choice."""
    seat = table.require_seat(player_id)
    table.require_open()
    if not _is_against_bots_alone(table):
        raise not_permitted(
            "a move can be taken back only in a single leisure game against house bots alone",
            errors_pb2.ERROR_DETAIL_NO_TAKE_BACKS,
        )
    own = [number for number, actor in enumerate(table.actors) if actor == game_pb2.ACTOR_PLAYER]
    if not (own and table.start and table.game):
        raise not_open("you have made no move yet", errors_pb2.ERROR_DETAIL_NOTHING_TO_TAKE_BACK)

    positions = [games.opening(table.start, table.terms.rules)]
    for step in table.game.history[: own[-1]]:
        positions.append(positions[-1].apply(step.seat, step.exactly))
    # Stopping at a forced pass would be useless, since some front ends make it again at once.
    kept = next((n for n in reversed(own) if len(positions[n].legal_moves()) > 1), own[0])

    start = StoredGame()
    start.CopyFrom(table.start)
    start.practice.take_backs += 1
    if table.status != PLAYING:
        # The ended game has a record and may be settled, so this is a new game.
        start.game_id = lifecycle.next_game_id(table)
    table = presence.mark_active(table, at, seat)
    return table.update_seat(seat, autoplay=False, ready=True, nonce=b"")._replace(
        status=PLAYING,
        next_start=None,
        start=start,
        ending=game_pb2.ENDING_UNSPECIFIED,
        played_by=(),
        game=positions[kept],
        actors=table.actors[:kept],
        # A new number also voids any move that a house bot is still thinking about.
        turn=Turn(table.turn.number + 1),
    )

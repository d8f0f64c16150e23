"""One committed state of a table, and the conversions between `Table` and its stored form."""

from dataclasses import dataclass, field
from typing import Any

from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.table_pb2 import (
    StoredGame,
    StoredRecord,
    StoredSeries,
    StoredTable,
    TableEntry,
)
from landlord.rules import Game
from landlord.store import Document
from landlord.tables.core import clocks, games
from landlord.tables.core.table import (
    ALL_AIDS,
    CLOSED,
    NO_AIDS,
    PLAYING,
    Aids,
    FormerPlayer,
    Perks,
    SeatState,
    Table,
    Terms,
    Turn,
)
from landlord.tables.identity import TableId, watch_code
from landlord.v1 import convert, game_pb2, table_pb2


@dataclass(slots=True, eq=False, repr=False)
class Snapshot:
    """A table with all its secrets. Many streams share it, so do not change it."""

    table: Table
    stored: StoredTable
    document: Document
    public_view: table_pb2.TableView | None = None
    shared_updates: dict[object, tuple[TableEntry, Any]] = field(default_factory=dict)
    """This and `public_view` are caches, which `watching` fills once for all watchers."""

    @classmethod
    def read(cls, document: Document, earlier: "Snapshot | None") -> "Snapshot":
        if earlier and earlier.document.commit_id == document.commit_id:
            return earlier
        stored = parse_stored(StoredTable, document.body)
        return cls(_from_stored(stored, earlier), stored, document)

    @property
    def id(self) -> TableId:
        return TableId(self.table.terms.table_id)

    @property
    def game(self) -> Game | None:
        return self.table.game

    @property
    def players(self) -> tuple[str, ...]:
        """The player ids by seat. The id of a house bot or an empty seat is empty."""
        return tuple([state.player_id for state in self.table.seats])

    @property
    def is_playing(self) -> bool:
        return self.table.status == PLAYING

    @property
    def is_closed(self) -> bool:
        return self.table.status == CLOSED

    def is_active_since(self, time: int) -> bool:
        """Returns whether the player counts as active. A game with no clock must have changed."""
        return not clocks.waits_forever(self.table) or self.table.changed_at > time


def to_stored(table: Table, earlier: Snapshot | None) -> StoredTable:
    """Returns the stored form. After an ordinary move, it copies most of it from `earlier`."""
    stored, before = StoredTable(), earlier and earlier.table
    if earlier:
        stored.CopyFrom(earlier.stored)
    else:
        _write_terms(stored, table.terms)
    known = len(before.actors) if before and before.start is table.start else 0
    if not (before and before.non_move_state == table.non_move_state):
        _write_non_move_state(stored, table, is_same_game=bool(known))
    if earlier and not known and table.practice and table.practice.take_backs:
        # The moves that were not taken back are written again, and keep their times.
        stored.game.move_times[:] = earlier.stored.game.move_times[: len(table.actors)]
    for number in range(known, len(table.actors)):
        assert table.game
        stored.game.moves += games.encode(table.game.history[number], table.actors[number])
        if len(stored.game.move_times) <= number:
            stored.game.move_times.append(max(table.changed_at - stored.game.started_at, 0))
    (
        stored.turn,
        stored.turn_started_at,
        stored.deadline,
        stored.house_moves_at,
        stored.stalled_at,
    ) = table.turn
    stored.sequence, stored.changed_at = table.sequence, table.changed_at
    return stored


def to_record(table: Table, stored: StoredTable) -> StoredRecord:
    """Returns the record of the game that has just ended."""
    terms, outcome = table.terms, table.game.outcome if table.game else None
    sheet = list(table.series.sheet) if table.series else []
    record = StoredRecord(
        format_version=FORMAT_VERSION,
        game=stored.game,
        mode=terms.mode,
        contest_id=terms.contest_id,
        match_id=terms.match_id,
        rules=stored.table.rules,
        players=[seat.occupant for seat in stored.table.seats],
        away=[state.away for state in table.seats],
        ended_at=table.changed_at,
        private=terms.private,
        withheld=table.withheld,
        outcome=convert.outcome_to_proto(outcome) if outcome else None,
        watch_code=terms.watch_code if terms.private else "",
        game_number=len(sheet),
        previous_game_id=sheet[-2].game_id if len(sheet) > 1 else "",
        room_id=terms.room_id,
        currency=terms.currency,
        fee=terms.fee if outcome else 0,
        rating_effects=terms.rating_effects,
    )
    for state in table.seats if any(state.connections for state in table.seats) else ():
        record.seats.add(connections=state.connections)
    return record


def to_series(table: Table) -> StoredSeries:
    """Returns the result of the series that has just ended."""
    return StoredSeries(
        format_version=FORMAT_VERSION,
        match_id=table.terms.match_id,
        series=table.series,
        ended_at=table.changed_at,
        seats=[
            (state._replace(name="", perks=Perks()) if state.player_id else state).to_proto()
            for state in table.seats
        ],
    )


def _write_terms(stored: StoredTable, terms: Terms) -> None:
    public = stored.table
    public.table_id, public.mode, public.contest_id = terms.table_id, terms.mode, terms.contest_id
    public.private, public.aids = terms.private, terms.aids == ALL_AIDS
    if terms.aids not in (ALL_AIDS, NO_AIDS):
        stored.aids.CopyFrom(terms.aids.to_proto())
    public.room_id, public.currency, public.fee = terms.room_id, terms.currency, terms.fee
    public.rules.CopyFrom(convert.rules_to_proto(terms.rules))
    public.create_time.FromMilliseconds(terms.made_at)
    stored.invite_code, stored.match_id = terms.invite_code, terms.match_id
    stored.counts, stored.wait, stored.room_number = terms.counts, terms.wait, terms.room_number
    stored.rating_effects.extend(terms.rating_effects)


def _write_non_move_state(stored: StoredTable, table: Table, *, is_same_game: bool) -> None:
    stored.format_version, stored.withheld = FORMAT_VERSION, table.withheld
    stored.table.status, stored.table.games_played = table.status, table.games_played
    if table.series:
        stored.table.series.CopyFrom(table.series)
    del stored.table.seats[:], stored.secrets[:], stored.played_by[:], stored.former_players[:]
    stored.played_by.extend(table.played_by)
    stored.removed[:] = table.removed
    for former in table.former_players:
        stored.former_players.add(**former._asdict())
    for state in table.seats:
        stored.table.seats.append(state.to_proto())
        stored.secrets.add(
            nonce=state.nonce,
            timeouts=state.timeouts,
            left=state.left,
            dealt_in=state.dealt_in,
            seen_at=state.seen_at,
            disconnected=state.disconnected,
            barred=state.barred,
            connections=state.connections,
            card_counter=state.perks.card_counter,
        )
    stored.ClearField("next_game")
    if table.next_start:
        stored.next_game.CopyFrom(table.next_start)
    if table.start:
        if not is_same_game:
            stored.game.CopyFrom(table.start)
        stored.game.ending = table.ending


def _from_stored(stored: StoredTable, earlier: Snapshot | None) -> Table:
    """Rebuilds the table. It replays only the moves made since `earlier`."""
    played, known = stored.game, earlier and earlier.stored
    turn = Turn(
        stored.turn,
        stored.turn_started_at,
        stored.deadline,
        stored.house_moves_at,
        stored.stalled_at,
    )
    if earlier and known and _is_continuation(played, known.game):
        table, offset = earlier.table, len(known.game.moves)
    else:
        table, offset = (
            _table_at_deal(stored, earlier.table.terms if earlier else _terms(stored)),
            0,
        )
    game, actors = table.game, table.actors
    if game and (played.ending != table.ending or len(played.moves) > offset):
        moves = list(games.decode(played.moves[offset:]))
        game = games.replay(moves, game, played)
        actors += tuple([move.actor for move in moves])
    table = table._replace(
        game=game, actors=actors, turn=turn, sequence=stored.sequence, changed_at=stored.changed_at
    )
    # After an ordinary move, the seats and the rest can be reused from `earlier`.
    unchanged = known and stored.table == known.table and stored.secrets == known.secrets
    return (
        table if unchanged and offset and not played.ending else _read_non_move_state(table, stored)
    )


def _is_continuation(played: StoredGame, known: StoredGame) -> bool:
    """Returns whether `played` extends `known`. After a failover, it may have diverged."""
    if (played.game_id, played.seed, played.nonces) != (known.game_id, known.seed, known.nonces):
        return False
    if played.practice.take_backs != known.practice.take_backs:
        return False
    if known.ending:
        return (played.ending, played.moves) == (known.ending, known.moves)
    return played.moves.startswith(known.moves)


def _terms(stored: StoredTable) -> Terms:
    public = stored.table
    return Terms(
        table_id=public.table_id,
        invite_code=stored.invite_code,
        watch_code=watch_code(public.table_id, stored.invite_code),
        mode=public.mode,
        rules=convert.rules_from_proto(public.rules),
        private=public.private,
        aids=ALL_AIDS if public.aids else Aids.of(stored.aids),
        counts=stored.counts,
        contest_id=public.contest_id,
        match_id=stored.match_id,
        made_at=public.create_time.ToMilliseconds(),
        wait=stored.wait,
        room_id=public.room_id,
        currency=public.currency,
        fee=public.fee,
        room_number=stored.room_number,
        rating_effects=tuple(stored.rating_effects),
    )


def _table_at_deal(stored: StoredTable, terms: Terms) -> Table:
    if not stored.game.game_id:
        return Table(terms, ())
    start = StoredGame()
    start.CopyFrom(stored.game)
    start.moves, start.ending = b"", game_pb2.ENDING_UNSPECIFIED
    del start.move_times[:]
    return Table(terms, (), start=start, game=games.opening(start, terms.rules))


def _read_non_move_state(table: Table, stored: StoredTable) -> Table:
    seats = [
        SeatState.of(
            seat.occupant,
            score=seat.score,
            ready=seat.ready,
            show_hand=seat.show_hand,
            autoplay=seat.autoplay,
            away=seat.away and not secrets.disconnected,
            left=secrets.left,
            disconnected=secrets.disconnected,
            seen_at=secrets.seen_at or stored.changed_at,
            timeouts=secrets.timeouts,
            nonce=secrets.nonce,
            dealt_in=secrets.dealt_in,
            purse=seat.purse if seat.HasField("purse") else None,
            agrees_to_end=seat.agrees_to_end,
            barred=secrets.barred,
            connections=tuple(secrets.connections),
            perks=Perks(seat.data, secrets.card_counter),
        )
        for seat, secrets in zip(stored.table.seats, stored.secrets, strict=True)
    ]
    dealt_in = [
        (state if state.dealt_in else SeatState()).to_proto().occupant
        for state in seats
        if stored.game.ending
    ]
    return table._replace(
        seats=tuple(seats),
        played_by=tuple(stored.played_by or dealt_in),
        removed=tuple(stored.removed),
        former_players=tuple(
            FormerPlayer(one.player_id, one.departure, one.seat, one.score)
            for one in stored.former_players
        ),
        status=stored.table.status,
        withheld=stored.withheld,
        games_played=stored.table.games_played,
        series=stored.table.series if stored.table.HasField("series") else None,
        next_start=stored.next_game if stored.HasField("next_game") else None,
        ending=stored.game.ending,
    )

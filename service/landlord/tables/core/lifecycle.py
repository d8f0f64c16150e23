"""Moves a table through its statuses: waiting, shuffling, playing, between games and closed."""

from hashlib import sha256

from landlord.errors import RefusedError, invalid
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import Rules, commitment
from landlord.rules.deal import MAX_NONCE_BYTES
from landlord.tables.core import games, series
from landlord.tables.core.plan import TablePlan
from landlord.tables.core.table import (
    BETWEEN_GAMES,
    CLOSED,
    PLAYING,
    SHUFFLING,
    WAITING,
    Moment,
    Perks,
    SeatState,
    Table,
    Terms,
    Turn,
)
from landlord.v1 import errors_pb2, game_pb2, record_pb2, table_pb2


def require_clocks(rules: Rules, private: bool, what: str = "table") -> None:
    if not private and None in (rules.bid_time, rules.double_time, rules.play_time):
        raise invalid(
            f"only a private {what} may have no clock", errors_pb2.ERROR_DETAIL_CLOCKS_REQUIRED
        )


def empty_table(table_id: str, watch_code: str, plan: TablePlan, at: Moment) -> Table:
    require_clocks(plan.rules, plan.private)
    series.require_length(plan.games)
    if plan.games and not (plan.private or plan.counts):
        raise invalid("only a private table may be a series", errors_pb2.ERROR_DETAIL_PRIVATE_ONLY)
    terms = Terms(
        table_id=table_id,
        invite_code=plan.invite_code,
        watch_code=watch_code,
        mode=plan.mode,
        rules=plan.rules,
        private=plan.private,
        aids=plan.aids,
        counts=plan.counts,
        contest_id=plan.contest_id,
        match_id=plan.match_id,
        made_at=at.now,
        wait=plan.wait,
        room_id=plan.room_id,
        currency=plan.currency,
        fee=plan.fee,
        room_number=plan.room_number,
        rating_effects=tuple(plan.rating_effects),
    )
    return Table(
        terms,
        (SeatState(),) * plan.rules.players,
        withheld=plan.withheld,
        series=table_pb2.Series(games=plan.games) if plan.games else None,
        next_start=games.prepare(plan.start, at),
    )


def seat_as_planned(table: Table, at: Moment, plan: TablePlan) -> Table:
    for seat, occupant in enumerate(plan.occupants):
        state = SeatState.of(
            occupant,
            ready=True,
            away=seat in plan.away,
            disconnected=bool(plan.wait and occupant.player_id),
            seen_at=at.now,
            purse=(plan.purses[seat] or None) if plan.purses else None,
            perks=plan.perks[seat] if plan.perks else Perks(),
        )
        table = table.with_seat(seat, state)
    for seat in plan.showing:
        table = with_hand_shown(table, seat, True)
    return table


def with_hand_shown(table: Table, seat: int, enabled: bool) -> Table:
    if not table.terms.rules.show_hands:
        raise invalid("a hand can be shown only at a table whose rules have show_hands")
    if table.status == PLAYING:
        raise RefusedError(errors_pb2.ERROR_REASON_GAME_IN_PROGRESS, "the cards are already dealt")
    return table.update_seat(seat, show_hand=enabled)


def has_player(table: Table) -> bool:
    return any(state.player_id and not state.away for state in table.seats)


def free_seats(table: Table) -> list[int]:
    """Returns the seats that anyone may take: empty ones, then those whose players are away."""
    if not table.may_change_seats:
        return []
    empty = [seat for seat in table.seat_numbers if table.seats[seat].is_empty]
    return [*empty, *(seat for seat in table.seat_numbers if table.seats[seat].away)]


def wants_nonce(table: Table, seat: int) -> bool:
    state, start = table.seats[seat], table.next_start
    is_seeded = start is not None and start.origin == record_pb2.ORIGIN_SEED
    is_open = is_seeded and not (start and start.nonces)
    return is_open and bool(state.player_id) and not (state.away or state.nonce)


def add_nonce(table: Table, at: Moment, player_id: str, committed_to: bytes, nonce: bytes) -> Table:
    seat, start = table.require_seat(player_id), table.next_start
    if not 0 < len(nonce) <= MAX_NONCE_BYTES:
        raise invalid(f"a nonce has from 1 to {MAX_NONCE_BYTES} bytes, not {len(nonce)}")
    if not committed_to:
        raise invalid("commitment is required: send the one in the view")
    if not (start and wants_nonce(table, seat) and committed_to == commitment(start.seed)):
        raise RefusedError(
            errors_pb2.ERROR_REASON_NONCE_NOT_WANTED,
            "that deal takes no nonce from you: it is dealt, or has yours already",
        )
    return table.update_seat(seat, nonce=nonce, disconnected=False, seen_at=at.now)


def renew_stale_seed(table: Table, at: Moment) -> Table:
    """Replaces the next game's seed and drops its nonces, if the store has since restarted.

    The store may have lost writes in which that seed was dealt and revealed.
    """
    start = table.next_start
    if not start or start.origin != record_pb2.ORIGIN_SEED:
        return table
    if start.drawn_after >= at.reconnected_at:
        return table
    return table._replace(
        next_start=games.prepare(None, at),
        seats=tuple([state._replace(nonce=b"") for state in table.seats]),
        turn=Turn(table.turn.number) if table.status == SHUFFLING else table.turn,
    )


def may_deal_again(table: Table, at: Moment) -> bool:
    """Returns whether to deal again if all decline. After a rollback the seed may be known."""
    return has_player(table) and bool(table.start and table.start.drawn_after >= at.rolled_back_at)


def advance(table: Table, at: Moment) -> Table:
    """Between games: closes the table, waits for players or nonces, or deals."""
    if table.status == CLOSED:
        return table
    if why := series.reason_to_end(table):
        return _close(table, why)
    if not (table.terms.counts or has_player(table)):
        return _close(table, table_pb2.SERIES_ENDING_ABANDONED)
    if free_seats(table) or any(state.disconnected for state in table.seats):
        return _with_status(table, WAITING)
    if not all(state.ready or state.away for state in table.seats) and table.status != SHUFFLING:
        return _with_status(table, BETWEEN_GAMES)
    turn = (table := _with_status(table, SHUFFLING)).turn
    waited_enough = at.resumed_at < turn.started_at and turn.deadline <= at.now
    wanted = at.settings.nonce_time and any(wants_nonce(table, seat) for seat in table.seat_numbers)
    return table if wanted and not waited_enough else _deal(table, at)


def _with_status(table: Table, status: table_pb2.TableStatus.ValueType) -> Table:
    """Returns the table with this status. A new status resets the clock."""
    if status == table.status:
        return table
    return table._replace(status=status, turn=Turn(table.turn.number))


def _deal(table: Table, at: Moment) -> Table:
    assert table.next_start
    start = StoredGame(
        game_id=next_game_id(table),
        started_at=at.now,
        shown_seats=[seat for seat in table.seat_numbers if table.seats[seat].show_hand],
    )
    start.MergeFrom(table.next_start)
    # A game that plays on from another comes with its nonces and its first moves.
    start.nonces[:] = list(start.nonces) or [state.nonce for state in table.seats]
    given, start.moves = list(games.decode(start.moves)), b""
    if any(state.purse for state in table.seats):
        start.purses.extend(state.purse or 0 for state in table.seats)
    return table._replace(
        seats=tuple([_dealt_in(state, at, table.has_fixed_seats) for state in table.seats]),
        status=PLAYING,
        next_start=None,
        start=start,
        ending=game_pb2.ENDING_UNSPECIFIED,
        played_by=(),
        game=games.replay(given, games.opening(start, table.terms.rules), start),
        actors=tuple([move.actor for move in given]),
        turn=Turn(table.turn.number + 1),
    )


def next_game_id(table: Table) -> str:
    """Returns a game id that is derived from the table alone.

    A game that is played again after lost writes gets the same id, so it is settled only once.
    """
    terms = table.terms
    if table.game_id:
        return _game_id(terms.table_id, int(table.game_id.partition(".")[2], 16) + 1)
    # A reused request id gives a new table the code of a deleted one, so the time is added. A match
    # or a coin room never reuses a code, and must get the same id if it reopens after lost writes.
    made_at = 0 if terms.match_id or terms.currency else terms.made_at
    return first_game_id(terms.table_id, terms.invite_code, made_at)


def first_game_id(table_id: str, invite_code: str, made_at: int = 0) -> str:
    digest = sha256(f"{invite_code} {made_at}".encode()).digest()
    return _game_id(table_id, int.from_bytes(digest[:4]))


def _game_id(table_id: str, number: int) -> str:
    # The table's id comes first, which puts the record in the table's shard.
    return f"{table_id}.{number % 2**32:08x}"


def _dealt_in(state: SeatState, at: Moment, is_fixed: bool) -> SeatState:
    # A disconnection carries over only at fixed seats. Other tables deal only to those present.
    still_lost = tuple([time for time in state.connections[-1:] if time < 0 and is_fixed])
    return state._replace(
        nonce=b"", dealt_in=True, show_hand=False, connections=still_lost, seen_at=at.now
    )


def end_game(table: Table, at: Moment) -> Table:
    seats = [
        state._replace(
            autoplay=False,
            ready=bool(state.house_level),
            seen_at=at.now,
            # A table that counts waits for nobody between games.
            disconnected=state.disconnected and not table.terms.counts,
        )
        for state in (table if table.withheld else _with_scores_added(table)).seats
    ]
    table = series.with_game(table)._replace(
        seats=tuple(seats),
        played_by=tuple([state.to_proto().occupant for state in seats]),
        games_played=table.games_played + (table.ending == game_pb2.ENDING_PLAYED_OUT),
    )
    if table.ending == game_pb2.ENDING_ABANDONED:
        return _close(table, table_pb2.SERIES_ENDING_ABANDONED)
    goes_on = table.ending in (game_pb2.ENDING_PLAYED_OUT, game_pb2.ENDING_NOBODY_CALLED)
    if not goes_on or (table.terms.counts and not table.series):
        return _close(table, table_pb2.SERIES_ENDING_VOIDED)
    return _with_status(table, BETWEEN_GAMES)._replace(next_start=games.prepare(None, at))


def release(table: Table, at: Moment) -> Table | None:
    """Reveals the scores of a withheld game."""
    return _with_scores_added(table)._replace(withheld=False) if table.withheld else None


def void(table: Table, at: Moment, ending: game_pb2.Ending.ValueType) -> Table | None:
    """Closes the table now, and ends any game in play without a result."""
    if table.status == CLOSED:
        return None
    if table.terms.counts and not table.game:
        # The match, tournament or queue waits for a record, so a game is dealt and then voided.
        missing = [
            p._replace(away=p.away or p.disconnected, disconnected=False) for p in table.seats
        ]
        table = _deal(table._replace(seats=tuple(missing)), at)
    if table.game and table.status == PLAYING:
        return table._replace(game=table.game.void(), ending=ending)
    if ending == game_pb2.ENDING_ABANDONED:
        return _close(table, table_pb2.SERIES_ENDING_ABANDONED)
    return _close(table, table_pb2.SERIES_ENDING_VOIDED)


def _with_scores_added(table: Table) -> Table:
    if table.game and table.game.outcome and not table.practice:
        for seat, score in enumerate(table.game.outcome.scores):
            state = table.seats[seat]
            purse = None if state.purse is None else state.purse + score
            table = table.update_seat(seat, score=state.score + score, purse=purse)
    return table


def _close(table: Table, why: series.Ending) -> Table:
    return series.ended(table, why)._replace(status=CLOSED, next_start=None)

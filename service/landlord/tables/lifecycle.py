"""From waiting to dealing to the end of a game, and round again or closed."""

from dataclasses import replace

from landlord.clock import millis
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.table_pb2 import SeatSecrets, StoredRecord, StoredTable
from landlord.rules import SEATS, Game, Outcome, View, commitment
from landlord.rules.deal import MAX_NONCE_BYTES
from landlord.settings import Settings
from landlord.tables import clocks, games
from landlord.tables.draft import Draft
from landlord.tables.identity import new_game_id, table_id_of
from landlord.tables.plan import TablePlan
from landlord.v1 import convert, errors_pb2, game_pb2, record_pb2, table_pb2


def new_table(plan: TablePlan, settings: Settings, now: int) -> Draft:
    rules = plan.rules
    if not plan.private and None in (rules.bid_time, rules.double_time, rules.play_time):
        raise invalid("only a private table may have no clock")
    table = table_pb2.Table(
        table_id=table_id_of(plan.invite_code),
        mode=plan.mode,
        rules=convert.rules_to_proto(rules),
        private=plan.private,
        seats=[table_pb2.Seat() for _ in SEATS],
        aids=plan.aids,
        contest_id=plan.contest_id,
    )
    table.create_time.FromMilliseconds(now)
    stored = StoredTable(
        format_version=FORMAT_VERSION,
        table=table,
        invite_code=plan.invite_code,
        secrets=[SeatSecrets() for _ in SEATS],
        match_id=plan.match_id,
        single_game=plan.single_game,
        withheld=plan.withheld,
        next_game=games.prepare_game(plan.start),
    )
    draft = Draft(stored, rules, settings, now)
    for seat, occupant in enumerate(plan.occupants):
        place = table_pb2.Seat(occupant=occupant, ready=True, away=seat in plan.away)
        stored.table.seats[seat].CopyFrom(place)
        draft.seat_changed(seat)
    advance(draft)
    return draft


def has_player_present(stored: StoredTable) -> bool:
    return any(seat.occupant.player_id and not seat.away for seat in stored.table.seats)


def free_seats(stored: StoredTable) -> list[int]:
    """The seats that may be taken between games: empty ones first, then those left absent."""
    if stored.single_game:
        return []
    seats = stored.table.seats
    empty = [number for number, seat in enumerate(seats) if not seat.HasField("occupant")]
    return empty + [number for number, seat in enumerate(seats) if seat.away]


def wants_nonce(stored: StoredTable, seat: int) -> bool:
    place = stored.table.seats[seat]
    return (
        stored.next_game.origin == record_pb2.ORIGIN_SEED
        and bool(place.occupant.player_id)
        and not (place.away or stored.secrets[seat].nonce)
    )


def advance(draft: Draft) -> None:
    """Between games, move on as far as the seats allow."""
    stored, table = draft.stored, draft.stored.table
    if draft.is_playing or table.status == table_pb2.TABLE_STATUS_CLOSED:
        return
    if not (stored.single_game or has_player_present(stored)):
        close(draft)
    elif free_seats(stored):
        table.status, stored.deadline = table_pb2.TABLE_STATUS_WAITING, 0
    elif not all(seat.ready for seat in table.seats):
        table.status, stored.deadline = table_pb2.TABLE_STATUS_BETWEEN_GAMES, 0
    elif not (draft.settings.nonce_time and any(wants_nonce(stored, seat) for seat in SEATS)):
        deal(draft)
    elif table.status != table_pb2.TABLE_STATUS_SHUFFLING:
        table.status = table_pb2.TABLE_STATUS_SHUFFLING
        wait_for_nonces(draft, draft.now)


def wait_for_nonces(draft: Draft, since: int) -> None:
    draft.stored.turn_started_at = since
    draft.stored.deadline = since + millis(draft.settings.nonce_time)


def add_nonce(draft: Draft, player_id: str, committed_to: bytes, nonce: bytes) -> None:
    seat, stored = draft.seat_of(player_id), draft.stored
    if not 0 < len(nonce) <= MAX_NONCE_BYTES:
        raise invalid(f"a nonce has from 1 to {MAX_NONCE_BYTES} bytes, not {len(nonce)}")
    if not committed_to:
        raise invalid("commitment is required: send the one in the view")
    if not wants_nonce(stored, seat) or committed_to != commitment(stored.next_game.seed):
        raise RefusedError(
            errors_pb2.ERROR_REASON_NONCE_NOT_WANTED,
            "that deal takes no nonce from you: it is dealt, or has yours already",
        )
    stored.secrets[seat].nonce = nonce
    advance(draft)


def deal(draft: Draft) -> None:
    stored = draft.stored
    stored.game.CopyFrom(stored.next_game)
    stored.ClearField("next_game")
    stored.game.game_id = new_game_id(stored.table.table_id)
    stored.game.started_at = draft.now
    for secrets in stored.secrets:
        stored.game.nonces.append(secrets.nonce)
        secrets.nonce, secrets.dealt_in = b"", True
    stored.table.status = table_pb2.TABLE_STATUS_PLAYING
    game = draft.game = games.opening(stored.game, draft.rules)
    announce_deal(draft, game.view(None))
    clocks.begin_turn(draft, game)


def announce_deal(draft: Draft, public: View) -> None:
    dealt = draft.add_event().dealt
    dealt.game_id = draft.stored.game.game_id
    dealt.first_bidder, dealt.redeals = public.first_bidder, public.redeals


def end_game(draft: Draft, game: Game, ending: game_pb2.Ending.ValueType) -> None:
    stored, table = draft.stored, draft.stored.table
    stored.game.ending = ending
    stored.deadline = stored.house_moves_at = 0
    draft.record = _record(draft)
    ended = draft.add_event().game_ended
    ended.game_id, ended.ending = stored.game.game_id, ending
    if game.outcome:
        table.games_played += 1
        draft.record.outcome.CopyFrom(convert.outcome_to_proto(game.outcome))
        if stored.withheld:
            ended.outcome.CopyFrom(convert.outcome_to_proto(without_scores(game.outcome)))
        else:
            ended.outcome.CopyFrom(draft.record.outcome)
            add_scores(draft)
    for seat in table.seats:
        seat.autoplay, seat.ready = False, bool(seat.occupant.house_level)
    if stored.single_game or ending in (game_pb2.ENDING_VOIDED, game_pb2.ENDING_ABANDONED):
        close(draft)
    else:
        stored.next_game.CopyFrom(games.prepare_game(None))
        advance(draft)


def without_scores(outcome: Outcome) -> Outcome:
    return replace(outcome, payments=(), scores=())


def add_scores(draft: Draft) -> None:
    if draft.game and draft.game.outcome:
        for seat, score in zip(draft.stored.table.seats, draft.game.outcome.scores, strict=True):
            seat.score += score


def release(draft: Draft) -> bool:
    if not draft.stored.withheld:
        return False
    draft.stored.withheld = False
    add_scores(draft)
    return True


def void(draft: Draft, ending: game_pb2.Ending.ValueType) -> bool:
    """Close the table now, ending the game in hand without a result."""
    if draft.stored.table.status == table_pb2.TABLE_STATUS_CLOSED:
        return False
    if draft.stored.single_game and not draft.game:
        # Whoever planned a single game waits for its record, so it must leave one.
        deal(draft)
    if draft.game and draft.is_playing:
        draft.game = draft.game.void()
        end_game(draft, draft.game, ending)
    else:
        close(draft)
    return True


def close(draft: Draft) -> None:
    draft.stored.table.status = table_pb2.TABLE_STATUS_CLOSED
    draft.stored.deadline = 0
    draft.stored.ClearField("next_game")
    draft.add_event().closed.SetInParent()


def _record(draft: Draft) -> StoredRecord:
    stored, table = draft.stored, draft.stored.table
    return StoredRecord(
        format_version=FORMAT_VERSION,
        game=stored.game,
        mode=table.mode,
        contest_id=table.contest_id,
        match_id=stored.match_id,
        rules=table.rules,
        players=[seat.occupant for seat in table.seats],
        away=[seat.away for seat in table.seats],
        ended_at=draft.now,
        private=table.private,
        withheld=stored.withheld,
    )

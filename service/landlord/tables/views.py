"""The one way in which a table's state leaves the server: as a `TableView`, in wire form."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from landlord.rules import View, commitment
from landlord.tables import games, lifecycle
from landlord.tables.cursors import format_cursor
from landlord.tables.snapshot import SharedParts, Snapshot
from landlord.v1.convert import _wire as wire
from landlord.v1.table_pb2 import TableView


class Extras(NamedTuple):
    legal_plays: bool = False
    unseen: bool = False


def render_view(snapshot: Snapshot, player_id: str, extras: Extras, now: int) -> bytes:
    """What this player can see: from their seat, or else as a spectator."""
    shared = snapshot.shared or _share(snapshot)
    game, seat = snapshot.game, snapshot.seat_of(player_id)
    parts = [shared.table, _time(TableView.VIEW_TIME_FIELD_NUMBER, now)]
    if seat is not None:
        parts.append(shared.invitation)
        if game and game.to_act:
            parts.append(_standing(seat, seat in game.to_act, False, False))
        elif snapshot.is_closed:
            parts.append(_standing(seat, False, False, False))
        else:
            stored = snapshot.stored
            wants_nonce, ready = lifecycle.wants_nonce(stored, seat), stored.table.seats[seat].ready
            parts.append(_standing(seat, False, wants_nonce, not ready))
            # Someone who took the seat after the last game sees that game as a spectator.
            seat = seat if stored.secrets[seat].dealt_in else None
    if game:
        unseen = extras.unseen and snapshot.stored.table.aids
        own = wire.own_fields(game.view(seat), extras.legal_plays, unseen)
        parts.append(wire.field(TableView.GAME_FIELD_NUMBER, shared.game + own))
    return b"".join(parts)


def _share(snapshot: Snapshot) -> SharedParts:
    stored, game = snapshot.stored, snapshot.game
    played = stored.game
    seed = played.seed if game and game.to_act else stored.next_game.seed
    view = TableView(
        turn=stored.turn,
        commitment=seed and commitment(seed),
        withheld=stored.withheld,
        cursor=format_cursor(snapshot.document),
        sequence=stored.sequence,
        game_id=played.game_id,
    )
    game_fields = b""
    if game:
        public = game.view(None)
        if game.is_over:
            view.ending = played.ending
            if not stored.withheld:
                public = replace(public, open_hands=tuple(tuple(sorted(h)) for h in game.hands))
                if proof := games.proof(played, game):
                    view.proof.CopyFrom(proof)
            elif game.outcome:
                public = replace(public, outcome=lifecycle.without_scores(game.outcome))
        game_fields = wire.shared_fields(public) + _history(snapshot, public)
    table = wire.field(TableView.TABLE_FIELD_NUMBER, stored.table.SerializeToString())
    if deadline := stored.deadline:
        table += _time(TableView.DEADLINE_FIELD_NUMBER, deadline)
    invitation = wire.field(TableView.INVITE_CODE_FIELD_NUMBER, stored.invite_code.encode())
    snapshot.shared = SharedParts(table + view.SerializeToString(), game_fields, invitation)
    return snapshot.shared


def _history(snapshot: Snapshot, public: View) -> bytes:
    steps, written = snapshot.written_history
    if public.history[: len(steps)] != steps:
        steps, written = (), b""
    written += wire.history(public.history[len(steps) :])
    snapshot.written_history = public.history, written
    return written


@cache
def _standing(seat: int, my_turn: bool, nonce_wanted: bool, may_play_again: bool) -> bytes:
    return TableView(
        seat=seat, my_turn=my_turn, nonce_wanted=nonce_wanted, may_play_again=may_play_again
    ).SerializeToString()


@lru_cache(maxsize=16)
def _time(number: int, millis: int) -> bytes:
    moment = Timestamp(seconds=millis // 1000, nanos=millis % 1000 * 1_000_000)
    return wire.field(number, moment.SerializeToString())

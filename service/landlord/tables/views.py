"""The one way in which a table's state leaves the server."""

from dataclasses import replace
from typing import NamedTuple

from landlord.rules import commitment
from landlord.store import Document
from landlord.tables import games, lifecycle
from landlord.tables.snapshot import Snapshot
from landlord.v1 import table_pb2
from landlord.v1.convert import _views as parts

NO_EXTRAS = table_pb2.ViewOptions()


class Cursor(NamedTuple):
    version: int
    commit_id: bytes


def format_cursor(document: Document) -> str:
    return f"{document.version:x}-{document.commit_id.hex()}"


def parse_cursor(text: str) -> Cursor | None:
    version, _, commit_id = text.partition("-")
    try:
        return Cursor(int(version, 16), bytes.fromhex(commit_id))
    except ValueError:
        return None


def write_view(
    view: table_pb2.TableView,
    snapshot: Snapshot,
    player_id: str,
    options: table_pb2.ViewOptions,
    now: int,
) -> None:
    """Fill `view` with what this player can see: from their seat, or else as a spectator."""
    if snapshot.shared_view is None:
        snapshot.shared_view = _shared_view(snapshot)
    view.CopyFrom(snapshot.shared_view)
    view.view_time.FromMilliseconds(now)
    stored, game, seat = snapshot.stored, snapshot.game, snapshot.seat_of(player_id)
    if seat is not None:
        view.seat, view.invite_code = seat, stored.invite_code
        if game and not game.is_over:
            view.my_turn = seat in game.to_act
        elif not snapshot.is_closed:
            view.nonce_wanted = lifecycle.wants_nonce(stored, seat)
            view.may_play_again = not stored.table.seats[seat].ready
            # Someone who took the seat after the last game sees that game as a spectator.
            seat = seat if stored.secrets[seat].dealt_in else None
    if game:
        unseen = options.unseen and stored.table.aids
        parts.add_own_part(
            view.game, game.view(seat), legal_plays=options.legal_plays, unseen=unseen
        )


def _shared_view(snapshot: Snapshot) -> table_pb2.TableView:
    stored, game, public = snapshot.stored, snapshot.game, snapshot.public
    seed = stored.game.seed if game and not game.is_over else stored.next_game.seed
    view = table_pb2.TableView(
        table=stored.table,
        turn=stored.turn,
        commitment=seed and commitment(seed),
        withheld=stored.withheld,
        cursor=format_cursor(snapshot.document),
        sequence=stored.sequence,
    )
    if stored.deadline:
        view.deadline.FromMilliseconds(stored.deadline)
    if not (game and public):
        return view
    view.game_id, view.ending = stored.game.game_id, stored.game.ending
    if game.is_over and not stored.withheld:
        public = replace(public, open_hands=tuple(tuple(sorted(hand)) for hand in game.hands))
        if proof := games.proof(stored.game, game):
            view.proof.CopyFrom(proof)
    view.game.CopyFrom(parts.shared_part(public))
    if game.outcome and stored.withheld:
        lifecycle.withhold_scores(view.game.outcome)
    return view

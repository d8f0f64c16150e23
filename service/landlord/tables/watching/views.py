"""Renders a table for one viewer, as a whole view or a change. Nothing else may reveal a table.

The public part is made once for each state. Each viewer gets a copy, with their own part added.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple, Self, cast

from landlord import pacing
from landlord.cursors import format_cursor
from landlord.rules import Game, Phase, Play, View, commitment, trick_starts
from landlord.tables.core import clocks, events, games, lifecycle, practice
from landlord.tables.core.table import CLOSED, PLAYING, Moment, Table
from landlord.tables.snapshot import Snapshot
from landlord.v1 import convert, game_pb2
from landlord.v1.convert import parts
from landlord.v1.game_pb2 import GameView
from landlord.v1.table_pb2 import Change, TableView, ViewOptions

_PLAIN_PHASES = (Phase.PLAYING, Phase.BIDDING)


_MAX_VIEW_JSON = 55_000
"""The bytes of JSON for a view with `small_messages`. The rest of 64 KiB is for its events."""
_TABLE_JSON, _SEAT_JSON, _DECK_CARD_JSON = 9_000, 2_200, 100
"""The most bytes of JSON for the rest of a view: once, for each seat, and for each card."""
_STEP_JSON, _PLAYED_CARD_JSON, _PLAY_JSON, _CARD_JSON = 40, 150, 130, 36
"""The most bytes of JSON for a step, for each card in a step, for a legal play and for its card."""
_DATA_JSON = 3
"""The most bytes of JSON for each byte of a seat's data."""

_PLAYS_PER_SLICE = 40


class Extras(NamedTuple):
    legal_plays: bool = False
    unseen: bool = False
    small_messages: bool = False

    @classmethod
    def of(cls, options: ViewOptions | None) -> Self:
        return (
            cls(options.legal_plays, options.unseen, options.small_messages) if options else cls()
        )


def render(
    view: TableView, snapshot: Snapshot, player_id: str, extras: Extras, at: Moment
) -> Sequence[Play]:
    """Fills in what this player can see: from their seat, or else as a spectator.

    Returns the legal plays that are left for `add_omitted_plays`.
    """
    table = snapshot.table
    game, seat = table.game, table.seat_of(player_id)
    snapshot.public_view = snapshot.public_view or _public_view(snapshot, at)
    view.CopyFrom(snapshot.public_view)
    parts.set_time(view.view_time, at.now)
    if seat is None or table.seats[seat].barred:
        view.departure = table.departure_of(player_id)
    if seat is not None:
        view.seat, view.invite_code = seat, table.terms.invite_code
        view.room_number, view.aids.card_counter = (
            table.terms.room_number,
            table.counts_cards_for(seat),
        )
        view.may_hand_to_bot = table.terms.is_friendly
        view.may_take_back = practice.may_take_back(table) and at.settings.allows("coach")
        if table.terms.rating_effects:
            view.rating_effect = table.terms.rating_effects[seat]
        if table.terms.currency and game and table.ending:
            view.coin_change = game.outcome.scores[seat] - table.terms.fee if game.outcome else 0
        if game and table.status == PLAYING:
            view.my_turn = seat in game.to_act
        elif table.status != CLOSED:
            _add_invitations(view, table, seat)
            # Someone who took the seat after the last game sees that game as a spectator.
            seat = seat if table.seats[seat].dealt_in else None
    if not game:
        return ()
    seen = game.view(seat)
    parts.add_own_fields(view.game, seen, extras.unseen and view.aids.card_counter)
    return _add_plays(view.game, table, seen, extras)


def _add_plays(
    message: GameView | Change, table: Table, view: View, extras: Extras
) -> Sequence[Play]:
    """Adds the legal plays that fit in a small message. Returns the others, if they are wanted."""
    if not (extras.legal_plays and view.seat in view.to_act and (plays := parts.plays_of(view))):
        return ()
    room = _room_for_plays(view) - _DATA_JSON * sum(
        len(one.perks.data.encode()) for one in table.seats
    )
    sizes = accumulate(_PLAY_JSON + _CARD_JSON * play.size for play in plays)
    count = next((number for number, size in enumerate(sizes) if size > room), len(plays)) or 1
    message.legal_plays.extend(map(parts.shared_play, plays[:count]))
    message.omitted_plays = len(plays) - count
    return () if extras.small_messages else plays[count:]


def _room_for_plays(view: View) -> int:
    """Returns how many bytes of JSON the view's legal plays may take in a small message."""
    layout = view.rules.layout
    cards_played = len(layout.deck) - layout.aside_size - sum(view.cards_left)
    history = _STEP_JSON * len(view.history) + _PLAYED_CARD_JSON * cards_played
    rest = _TABLE_JSON + _SEAT_JSON * layout.players + _DECK_CARD_JSON * len(layout.deck)
    return _MAX_VIEW_JSON - history - rest


async def add_omitted_plays(message: GameView | Change, plays: Sequence[Play]) -> None:
    """Completes the legal plays. Wild cards give thousands, so other calls run meanwhile."""
    async for some in pacing.slices(plays, _PLAYS_PER_SLICE):
        message.legal_plays.extend(map(convert.play_to_proto, some))
        message.omitted_plays -= len(some)


def _add_invitations(message: TableView | Change.Stage, table: Table, seat: int) -> None:
    """Adds what the seat may do between games."""
    message.nonce_wanted = lifecycle.wants_nonce(table, seat)
    message.may_play_again = not table.seats[seat].ready


def _public_view(snapshot: Snapshot, at: Moment) -> TableView:
    table = snapshot.table
    start = table.start if table.status == PLAYING else table.next_start
    view = TableView(
        table=snapshot.stored.table,
        game_id=table.game_id,
        turn=table.turn.number,
        commitment=commitment(start.seed) if start and start.seed else b"",
        ending=table.ending,
        withheld=table.withheld,
        cursor=format_cursor(snapshot.document),
        sequence=table.sequence,
        watch_code=table.terms.watch_code,
        played_by=table.played_by,
        aids=table.terms.aids.to_proto(),
        practice=table.practice,
    )
    if deadline := _deadline(table):
        parts.set_time(view.deadline, deadline)
    if void_time := clocks.void_time(table, at):
        parts.set_time(view.void_time, void_time)
    if game := table.game:
        public = game.view(None)
        if game.is_over and table.withheld:
            public = replace(public, outcome=events.public_outcome(table))
        elif game.is_over:
            hands = tuple(tuple(sorted(hand)) for hand in game.hands)
            public = replace(public, open_hands=hands, aside=tuple(sorted(game.deal.aside)))
            if proof := games.proof(snapshot.stored.game, game):
                view.proof.CopyFrom(proof)
        parts.add_shared_fields(view.game, public)
    return view


def _deadline(table: Table) -> int:
    return clocks.player_deadline(table) if table.turn.stalled_at else table.turn.deadline


def fits_in_change(before: Table, after: Table) -> bool:
    """Returns whether a `Change` can describe the difference. A deal or result needs a view."""
    one, two = before.game, after.game
    if not (one and two) or before.turn.stalled_at or after.turn.stalled_at:
        return False
    if one.phase is two.phase is Phase.PLAYING and before.non_move_state == after.non_move_state:
        return game_pb2.ACTOR_PLAYER in before.actors or not practice.may_take_back(after)
    return _state_needing_view(before, one) == _state_needing_view(after, two)


def _state_needing_view(table: Table, game: Game) -> tuple[object, ...]:
    public = game.view(None)
    return (
        [(state.player_id, state.perks, state.barred) for state in table.seats],
        (table.game_id, table.ending, table.withheld, table.status == CLOSED, table.played_by),
        table.next_start and table.next_start.seed,
        (table.removed, table.former_players),
        (table.practice, practice.may_take_back(table)),
        (public.redeals, public.landlord, len(public.shown_hands)),
    )


def _is_same_for_all(before: Table, after: Table) -> bool:
    """Returns whether every viewer gets the same `Change`, which then has no `stage`."""
    assert before.game and after.game
    return before.game.phase is after.game.phase and after.game.phase in _PLAIN_PHASES


def render_change(
    change: Change, before: Table, snapshot: Snapshot, player_id: str, extras: Extras, at: Moment
) -> Sequence[Play]:
    """Does what `render` does, but fills in only the change since `before`."""
    table, now = snapshot.table, at.now
    turn, game = table.turn, table.game
    assert game and before.game
    public = game.view(None)
    change.cursor, change.turn = format_cursor(snapshot.document), turn.number
    change.view_time_ms, change.multiplier = now, public.multiplier
    change.bid, change.robs, change.bombs = public.bid, public.robs, public.bombs
    if public.robs:
        change.handicap = public.handicap
    if starts := _trick_starts_since(len(before.game.history), public):
        change.trick_starts.extend(starts)
    if turn.deadline:
        change.time_left_ms = turn.deadline - now
    if public.last_player is not None:
        change.last_player = public.last_player
    change.to_act.extend(public.to_act)
    if choices := game.choices():
        change.choices.extend(map(convert.choice_to_proto, choices))
    is_common = _is_same_for_all(before, table)
    if is_common and not extras.legal_plays:
        return ()
    seat = table.seat_of(player_id)
    view = game.view(seat if table.status == PLAYING else None)
    if not is_common:
        stage = change.stage
        stage.status, stage.phase = table.status, cast(game_pb2.Phase.ValueType, view.phase)
        stage.doubles.extend(parts.doubles_to_proto(view))
        if seat is not None and table.status != PLAYING:
            _add_invitations(stage, table, seat)
    return _add_plays(change, table, view, extras)


def _trick_starts_since(known: int, view: View) -> list[int]:
    """Returns the view's `trick_starts` from step `known` on, without reading its whole history."""
    # One round of the table always reaches back to the last play, if there was one.
    first = max(known - view.rules.players, 0)
    return [first + at for at in trick_starts(view.history[first:]) if first + at >= known]

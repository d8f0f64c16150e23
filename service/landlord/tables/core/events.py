"""Derives events by comparing a spectator's view of two states, so no event holds a secret."""

from dataclasses import replace

from landlord.formats.v1.table_pb2 import TableEntry
from landlord.rules import Outcome, View
from landlord.tables.core import games
from landlord.tables.core.table import CLOSED, PLAYING, SeatState, Table, Turn
from landlord.v1 import convert, game_pb2
from landlord.v1.convert import parts


def between(before: Table, after: Table, turn: Turn) -> TableEntry:
    """Returns the events between two states. `turn` is the turn after the clocks are set."""
    entry = TableEntry()
    add = entry.events.add
    has_ended = bool(after.ending) and after.game is not before.game
    for seat in after.seat_numbers if after.seats is not before.seats else ():
        if _visible_state(before.seats[seat], has_ended) != _visible_state(
            after.seats[seat], has_ended
        ):
            add(seat_changed={"seat": seat, "state": after.seats[seat].to_proto()})
    if after.game and after.game is not before.game:
        public = after.game.view(None)
        if before.game and after.start is before.start:
            _add_moves(entry, before.game.view(None), public, after)
        elif after.practice and after.practice.take_backs:
            add(taken_back={"game_id": after.game_id, "steps": len(public.history)})
        else:
            _add_deal(entry, public, after)
    elif before.status == PLAYING and turn.started_at != before.turn.started_at:
        add(clock_restored={})
    if after.emote is not before.emote:
        add(emoted=after.emote)
    if has_ended:
        outcome = public_outcome(after)
        ended = add(game_ended={"game_id": after.game_id, "ending": after.ending}).game_ended
        if outcome:
            ended.outcome.CopyFrom(convert.outcome_to_proto(outcome))
    if after.status == CLOSED != before.status:
        add(closed={})
    for sequence, event in enumerate(entry.events, before.sequence + 1):
        event.sequence = sequence
    return entry


def public_outcome(table: Table) -> Outcome | None:
    outcome = table.game.outcome if table.game else None
    return replace(outcome, payments=(), scores=()) if outcome and table.withheld else outcome


def _visible_state(state: SeatState, has_ended: bool) -> tuple[object, ...]:
    """Returns what an event shows of a seat, without the flags that a game's end resets."""
    flags = () if has_ended else (state.autoplay, state.ready, state.show_hand)
    return (
        state.player_id,
        state.name,
        state.perks.data,
        state.away,
        state.disconnected,
        state.agrees_to_end,
        *flags,
    )


def _add_moves(entry: TableEntry, seen: View, public: View, table: Table) -> None:
    for number in range(len(seen.history), len(public.history)):
        actor, moved = table.actors[number], entry.events.add().moved
        moved.step.CopyFrom(parts.shared_step(public.history[number]))
        # A bot that ran out of time must have had a choice, so only the record reveals that.
        moved.actor = game_pb2.ACTOR_HOUSE if actor == games.BOT_FAILED else actor
    if public.redeals > seen.redeals:
        _add_deal(entry, public, table)
    if seen.landlord is None and public.landlord is not None:
        chosen = entry.events.add().landlord_chosen
        chosen.seat, chosen.wild = public.landlord, convert.rank_to_proto(public.wild)
        chosen.kitty.extend(convert.cards_to_proto(public.kitty))


def _add_deal(entry: TableEntry, public: View, table: Table) -> None:
    dealt = entry.events.add().dealt
    dealt.game_id = table.game_id
    dealt.first_bidder, dealt.redeals = public.first_bidder, public.redeals

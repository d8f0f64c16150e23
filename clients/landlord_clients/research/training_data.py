"""Turns game records into training data."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from landlord.rules import Move, Outcome, View
from landlord.v1 import game_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import read_records, replay
from landlord_clients.ai.arena.pairs import view_without_first


class Decision(NamedTuple):
    """One move that a player chose, and how the game ended."""

    view: View
    """What the seat saw before its move."""
    move: Move
    outcome: Outcome


def decisions(file: str | os.PathLike[str], player: str | None = None) -> Iterator[Decision]:
    """Yields every move that a player chose in a file of records. `player` filters by name.

    It skips void games, moves made by a timeout, and moves that a bot made for an absent player.
    The file is read one game at a time. Raises `RecordError`, with the line number, at a bad line.
    """
    for record in read_records(file):
        games = replay(record)
        if not (outcome := games[-1].outcome):
            continue
        chosen = [_was_chosen(record, index) for index in range(len(record.steps))]
        # In a match of card play only, the arena makes the bids itself and hides them from the
        # bots.
        forced_steps = 0 if record.mode or True not in chosen else chosen.index(True)
        for game, (seat, move, _), own in zip(games, games[-1].history, chosen, strict=False):
            if own and player in (None, record.players[seat].name):
                yield Decision(view_without_first(forced_steps, game, seat), move, outcome)


def _was_chosen(record: GameRecord, index: int) -> bool:
    """Returns whether the seat's own player made this step. That player may be a house bot."""
    actor = record.actors[index] if record.actors else game_pb2.ACTOR_PLAYER
    if actor == game_pb2.ACTOR_HOUSE:
        return bool(record.players[record.steps[index].seat].house_level)
    return actor != game_pb2.ACTOR_TIMEOUT

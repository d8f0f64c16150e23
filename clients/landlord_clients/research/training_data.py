"""Records as training data."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from landlord.rules import Move, Outcome, View
from landlord.v1 import game_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import read_records, replay
from landlord_clients.ai.arena.pairs import view_without_first


class Decision(NamedTuple):
    view: View
    """What the seat saw before its move."""
    move: Move
    outcome: Outcome


def decisions(file: str | os.PathLike[str], player: str | None = None) -> Iterator[Decision]:
    """Every move that a player chose in a file of records, or only those of one, by name.

    Void games are left out, and so are moves that a clock or a stand-in made. The file is read a
    game at a time. Raises `RecordError` on reaching a bad line, with its number.
    """
    for record in read_records(file):
        games = replay(record)
        if not (outcome := games[-1].outcome):
            continue
        chosen = [_was_chosen(record, index) for index in range(len(record.steps))]
        # The arena deals out the bids in card play, and shows them to no bot.
        forced_steps = 0 if record.mode or True not in chosen else chosen.index(True)
        for game, (seat, move, _), own in zip(games, games[-1].history, chosen, strict=False):
            if own and player in (None, record.players[seat].name):
                yield Decision(view_without_first(forced_steps, game, seat), move, outcome)


def _was_chosen(record: GameRecord, index: int) -> bool:
    actor = record.actors[index] if record.actors else game_pb2.ACTOR_PLAYER
    if actor == game_pb2.ACTOR_HOUSE:
        return bool(record.players[record.steps[index].seat].house_level)
    return actor != game_pb2.ACTOR_TIMEOUT

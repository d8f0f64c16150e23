"""Endgame puzzles, played face up against the master bot, which plays them perfectly."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from landlord.challenges.ladder import NO_CLOCKS
from landlord.errors import not_found
from landlord.formats.v1.modes_pb2 import Attempt, PuzzleProgress, StoredProgress
from landlord.rules import SEATS, parse_cards
from landlord.tables import Caller, EndedGame, Position, TablePlan, games, house_bot, table_id_of
from landlord.v1 import bot_pb2, cards_pb2, challenge_pb2, convert, game_pb2, table_pb2


class Puzzle(NamedTuple):
    difficulty: int
    position: Position
    """The hands. The player has the seat that leads."""


@cache
def collection() -> dict[str, Puzzle]:
    """Returns the puzzles by id, easiest first. Progress is stored under these ids."""
    entries = json.loads(files("landlord.challenges").joinpath("puzzles.json").read_bytes())[
        "puzzles"
    ]
    return {
        one["id"]: Puzzle(
            one["difficulty"],
            Position(tuple(map(parse_cards, one["hands"])), one["landlord"], one["seat"]),
        )
        for one in entries
    }


def describe(progress: StoredProgress) -> list[challenge_pb2.Puzzle]:
    puzzles = []
    for puzzle_id, (difficulty, position) in collection().items():
        record = progress.puzzles.get(puzzle_id, PuzzleProgress())
        hands = [convert.cards_to_proto(sorted(hand)) for hand in position.hands]
        puzzles.append(
            challenge_pb2.Puzzle(
                puzzle_id=puzzle_id,
                difficulty=difficulty,
                hands=[cards_pb2.Cards(cards=hand) for hand in hands],
                landlord=position.landlord,
                seat=position.leader,
                solved=record.solved,
                attempts=record.attempts,
            )
        )
    return puzzles


def choose(progress: StoredProgress, puzzle_id: str, go_on: bool = False) -> str:
    """Returns the puzzle asked for, or with `go_on` the next. Unsolved puzzles come first."""
    ids = list(collection())
    if puzzle_id and puzzle_id not in ids:
        raise not_found(f"there is no such puzzle: they are {ids[0]} to {ids[-1]}")
    unsolved = [one for one in ids if not progress.puzzles.get(one, PuzzleProgress()).solved]
    if puzzle_id and not go_on:
        return puzzle_id
    later = ids[ids.index(puzzle_id) + 1 :] if puzzle_id else []
    return ([one for one in later if one in unsolved] or later or unsolved or ids[-1:])[0]


def begin(progress: StoredProgress, attempt: Attempt) -> None:
    progress.puzzle_attempt.CopyFrom(attempt)
    progress.puzzles[attempt.contest_id].attempts += 1


def plan(caller: Caller, attempt: Attempt) -> TablePlan:
    position = collection()[attempt.contest_id].position
    master = house_bot(bot_pb2.BOT_LEVEL_MASTER)
    return TablePlan(
        invite_code=attempt.invite_code,
        occupants=[caller.occupant() if seat == position.leader else master for seat in SEATS],
        mode=table_pb2.MODE_PUZZLE,
        rules=NO_CLOCKS,
        private=True,
        counts=True,
        contest_id=attempt.contest_id,
        start=position,
    )


def count(progress: StoredProgress, ended: EndedGame) -> None:
    """Counts the attempt. It is solved only if the player and the bots made all their moves."""
    if table_id_of(progress.puzzle_attempt.invite_code) == ended.table_id:
        progress.ClearField("puzzle_attempt")
    seat, outcome = ended.opening.deal.first_bidder, ended.game.outcome
    earned = all(
        move.actor == (game_pb2.ACTOR_PLAYER if move.seat == seat else game_pb2.ACTOR_HOUSE)
        for move in games.decode(ended.stored.game.moves)
    )
    if outcome and outcome.won(seat) and earned:
        progress.puzzles[ended.stored.contest_id].solved = True

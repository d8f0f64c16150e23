"""The ladder: a row of matches, called rungs, against ever stronger house bots."""

from typing import NamedTuple

from landlord.errors import not_found, not_open
from landlord.formats.v1.modes_pb2 import Attempt, RungProgress, StoredProgress
from landlord.rules import SEATS, Rules
from landlord.tables import Caller, EndedGame, TablePlan, house_bot, table_id_of
from landlord.v1 import bot_pb2, challenge_pb2, errors_pb2, table_pb2
from landlord.v1.bot_pb2 import BOT_LEVEL_EXPERT as EXPERT
from landlord.v1.bot_pb2 import BOT_LEVEL_MASTER as MASTER
from landlord.v1.bot_pb2 import BOT_LEVEL_NOVICE as NOVICE
from landlord.v1.bot_pb2 import BOT_LEVEL_SKILLED as SKILLED

NO_CLOCKS = Rules(bid_time=None, double_time=None, play_time=None)


class Rung(NamedTuple):
    bots: tuple[bot_pb2.BotLevel.ValueType, bot_pb2.BotLevel.ValueType]
    wins_needed: int


# Progress is stored under these ids, so each must keep its meaning.
RUNGS = {
    "1": Rung((NOVICE, NOVICE), 2),
    "2": Rung((NOVICE, SKILLED), 2),
    "3": Rung((SKILLED, SKILLED), 2),
    "4": Rung((SKILLED, EXPERT), 3),
    "5": Rung((EXPERT, EXPERT), 3),
    "6": Rung((EXPERT, MASTER), 3),
    "7": Rung((MASTER, MASTER), 4),
}


def describe(progress: StoredProgress) -> list[challenge_pb2.Rung]:
    rungs, status = [], challenge_pb2.RUNG_STATUS_OPEN
    for rung_id, rung in RUNGS.items():
        record = progress.rungs.get(rung_id, RungProgress())
        rungs.append(
            challenge_pb2.Rung(
                rung_id=rung_id,
                bots=rung.bots,
                wins_needed=rung.wins_needed,
                status=challenge_pb2.RUNG_STATUS_CLEARED if record.cleared else status,
                wins=record.wins,
                losses=record.losses,
                match_won=record.wins >= rung.wins_needed,
                match_lost=record.losses >= rung.wins_needed,
            )
        )
        status = (
            challenge_pb2.RUNG_STATUS_OPEN if record.cleared else challenge_pb2.RUNG_STATUS_LOCKED
        )
    return rungs


def choose(progress: StoredProgress, rung_id: str) -> str:
    """Returns the rung that was asked for, or else the highest that is not locked."""
    locked = challenge_pb2.RUNG_STATUS_LOCKED
    unlocked = [rung.rung_id for rung in describe(progress) if rung.status != locked]
    if rung_id and rung_id not in RUNGS:
        raise not_found(f"there is no such rung: they are 1 to {len(RUNGS)}")
    if rung_id and rung_id not in unlocked:
        raise not_open(
            f"rung {rung_id} is locked: win the match on rung {unlocked[-1]} first",
            errors_pb2.ERROR_DETAIL_RUNG_LOCKED,
        )
    return rung_id or unlocked[-1]


def begin(progress: StoredProgress, attempt: Attempt) -> None:
    progress.ladder_attempt.CopyFrom(attempt)
    record = progress.rungs[attempt.contest_id]
    if max(record.wins, record.losses) >= RUNGS[attempt.contest_id].wins_needed:
        record.wins = record.losses = 0


def plan(caller: Caller, attempt: Attempt) -> TablePlan:
    return TablePlan(
        invite_code=attempt.invite_code,
        occupants=[caller.occupant(), *map(house_bot, RUNGS[attempt.contest_id].bots)],
        mode=table_pb2.MODE_LADDER,
        rules=NO_CLOCKS,
        private=True,
        counts=True,
        contest_id=attempt.contest_id,
    )


def count(progress: StoredProgress, ended: EndedGame) -> None:
    """Counts the attempt's game, once. Giving up is a loss, though the game is void."""
    if table_id_of(progress.ladder_attempt.invite_code) != ended.table_id:
        return
    progress.ClearField("ladder_attempt")
    record, outcome = progress.rungs[ended.stored.contest_id], ended.game.outcome
    if outcome and outcome.won(SEATS[0]):
        record.wins += 1
        record.cleared |= record.wins >= RUNGS[ended.stored.contest_id].wins_needed
    elif outcome or ended.was_given_up:
        record.losses += 1

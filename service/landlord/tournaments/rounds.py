"""The rounds of a duplicate tournament: seating, results and moving on. It does no I/O.

A group is the entrants who sit at one table for a round, and play its deals at their own pace. A
deal is scored once every group has played it. The next round is drawn once the last deal is scored.
"""

import hmac
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from landlord.formats.v1.modes_pb2 import Group, PendingDeal, StoredEntrant, StoredTournament
from landlord.tables import (
    Board,
    EndedGame,
    TableId,
    TablePlan,
    house_bot,
    invite_code,
    table_id_of,
)
from landlord.tournaments import prizes, seeds
from landlord.tournaments.scoring import award_matchpoints, standings
from landlord.tournaments.terms import table_size
from landlord.v1 import bot_pb2, convert, game_pb2, table_pb2, tournament_pb2
from landlord.v1.tournament_pb2 import DealResult, SeatResult, TableResult

_STAND_IN = house_bot(bot_pb2.BOT_LEVEL_NOVICE)


def finish(stored: StoredTournament, now: int) -> None:
    stored.tournament.status = tournament_pb2.TOURNAMENT_STATUS_FINISHED
    stored.tournament.end_time.FromMilliseconds(now)


def cancel(stored: StoredTournament, why: tournament_pb2.Cancellation.ValueType, now: int) -> None:
    stored.tournament.status = tournament_pb2.TOURNAMENT_STATUS_CANCELLED
    stored.tournament.cancellation = why
    stored.tournament.end_time.FromMilliseconds(now)


def is_over(stored: StoredTournament) -> bool:
    return stored.tournament.HasField("end_time")


def has_clocks(stored: StoredTournament) -> bool:
    rules = stored.tournament.terms.rules
    return not any(time.unlimited for time in (rules.bid_time, rules.double_time, rules.play_time))


def is_solo(stored: StoredTournament) -> bool:
    """Returns whether it began with one player and no clocks, so that nobody is kept waiting."""
    has_started = stored.tournament.round > 0
    return has_started and not (has_clocks(stored) or stored.entrants[1].occupant.player_id)


def last_deal(stored: StoredTournament) -> int:
    return stored.tournament.terms.rounds * stored.tournament.terms.deals_per_round


def has_deals_left(stored: StoredTournament, number: int) -> bool:
    has_rounds_left = last_deal_of_round(stored) < last_deal(stored)
    return not is_over(stored) and (has_rounds_left or group_of(stored, number) is not None)


def last_deal_of_round(stored: StoredTournament) -> int:
    return stored.tournament.round * stored.tournament.terms.deals_per_round


def busy_groups(stored: StoredTournament) -> Iterator[Group]:
    """Yields the groups that have a deal of this round still to finish."""
    last = last_deal_of_round(stored)
    return (group for group in stored.groups if group.deal_number <= last)


def deals_reached(stored: StoredTournament, now: int) -> set[int]:
    """Returns the numbers of the deals whose tables are open, or are due to open."""
    return {group.deal_number for group in busy_groups(stored) if group.opens_at <= now}


def group_of(stored: StoredTournament, number: int) -> Group | None:
    """Returns the entrant's group, or `None` if it has finished this round."""
    if not (number and stored.groups):
        return None
    group = stored.groups[_seating_order(stored).index(number) // table_size(stored)]
    return group if group.deal_number <= last_deal_of_round(stored) else None


def table_of(stored: StoredTournament, group: Group) -> TableId:
    return name_table(stored.secret, group.deal_number, group.entrant_numbers[0])[1]


def plan_table(stored: StoredTournament, group: Group) -> TablePlan:
    entrants = [stored.entrants[number - 1] for number in group.entrant_numbers]
    board = Board(seeds.of_deal(stored, group.deal_number)[-1])
    return replace(
        plan_for(stored, _table_code(stored, group), entrants), withheld=True, start=board
    )


def plan_for(stored: StoredTournament, code: str, entrants: Sequence[StoredEntrant]) -> TablePlan:
    """Returns the plan of a table for these entrants, which deals its own cards."""
    return TablePlan(
        invite_code=code,
        occupants=[_STAND_IN if _is_gone(one) else one.occupant for one in entrants],
        away=[
            seat
            for seat, one in enumerate(entrants)
            if (one.away or one.withdrawn) and not _is_gone(one)
        ],
        mode=table_pb2.MODE_TOURNAMENT,
        rules=convert.rules_from_proto(stored.tournament.terms.rules),
        private=stored.tournament.private,
        counts=True,
        contest_id=stored.tournament.tournament_id,
    )


def record_game(stored: StoredTournament, ended: EndedGame, now: int) -> None:
    """Records a game's result, once. A game of a deal that is already scored is ignored."""
    if is_over(stored):
        return
    stored.played_at = now
    for group in busy_groups(stored):
        if table_of(stored, group) == ended.table_id:
            _record_result(stored, group, ended)
            _schedule(stored, group, group.deal_number + 1, now)
            return
    # A replica that was frozen can reopen a table that has already been played and deleted.
    for deal in stored.pending:
        if _is_of_deal(stored, ended, deal.result.deal_number):
            if ended.game_id not in game_ids(deal):
                deal.stray_game_ids.append(ended.game_id)
            return


def is_scored(stored: StoredTournament, ended: EndedGame) -> bool:
    """Returns whether the game's deal is scored, or never will be."""
    numbers = range(stored.tournament.deals_scored + 1, last_deal_of_round(stored) + 1)
    return is_over(stored) or not any(_is_of_deal(stored, ended, number) for number in numbers)


def game_ids(deal: PendingDeal) -> list[str]:
    return [*(table.game_id for table in deal.result.tables), *deal.stray_game_ids]


def finished_deals(stored: StoredTournament) -> list[PendingDeal]:
    pending = () if is_over(stored) else stored.pending
    return [deal for deal in pending if len(deal.result.tables) == len(stored.groups)]


def score_deals(stored: StoredTournament, released: set[str], now: int) -> list[DealResult]:
    """Scores the finished deals whose games are all released, and starts the next round."""
    tournament, results = stored.tournament, []
    for deal in finished_deals(stored):
        if not released.issuperset(game_ids(deal)):
            break
        results.append(_add_to_standings(stored, deal))
    del stored.pending[: len(results)]
    tournament.deals_scored += len(results)
    if results and tournament.deals_scored == last_deal_of_round(stored):
        players = [entrant for entrant in stored.entrants if entrant.occupant.player_id]
        if tournament.round == tournament.terms.rounds or all(p.withdrawn for p in players):
            finish(stored, now)
            prizes.award(stored, standings(stored))
            del stored.groups[:]
        else:
            draw_round(stored, now)
    return results


def _add_to_standings(stored: StoredTournament, deal: PendingDeal) -> DealResult:
    result, missed = award_matchpoints(deal.result, deal.seed_numbers), set(deal.away)
    for table in result.tables:
        for seat in table.seats:
            entrant = stored.entrants[seat.entrant_number - 1]
            entrant.matchpoints += seat.matchpoints
            entrant.score += seat.score
            entrant.deals_missed += seat.entrant_number in missed
    return result


def draw_round(stored: StoredTournament, now: int) -> None:
    """Starts the next round with a random seating, so that opponents and rivals change."""
    first_deal = last_deal_of_round(stored) + 1
    stored.tournament.round += 1
    numbers, size = _seating_order(stored), table_size(stored)
    del stored.groups[:], stored.seeds[:]
    for first in range(0, len(numbers), size):
        group = stored.groups.add(entrant_numbers=numbers[first : first + size])
        _schedule(stored, group, first_deal, now)


def _seating_order(stored: StoredTournament) -> tuple[int, ...]:
    """Returns this round's entrant numbers, table by table."""
    return _shuffle_entrants(stored.secret, stored.tournament.round, len(stored.entrants))


@lru_cache(maxsize=256)
def _shuffle_entrants(secret: bytes, round_number: int, size: int) -> tuple[int, ...]:
    numbers = range(1, size + 1)
    return tuple(sorted(numbers, key=lambda n: derive(secret, f"lot {round_number} {n}")))


def _schedule(stored: StoredTournament, group: Group, deal_number: int, now: int) -> None:
    has_player = any(stored.entrants[n - 1].occupant.player_id for n in group.entrant_numbers)
    pause = stored.tournament.terms.break_time.ToMilliseconds() if has_player else 0
    group.deal_number = deal_number
    group.opens_at = now + pause if deal_number <= last_deal_of_round(stored) else 0


def _record_result(stored: StoredTournament, group: Group, ended: EndedGame) -> None:
    index = group.deal_number - stored.tournament.deals_scored - 1
    if index == len(stored.pending):
        result = DealResult(deal_number=group.deal_number, round=stored.tournament.round)
        stored.pending.add(result=result)
    deal, outcome, ending = stored.pending[index], ended.game.outcome, ended.stored.game.ending
    scores = outcome.scores if outcome else (0,) * table_size(stored)
    # In a Cluster, the table may have outlived a rollback that lost its seed from the tournament.
    known, seed = seeds.of_deal(stored, group.deal_number), ended.stored.game.seed
    deal.seed_numbers.append(known.index(seed) if seed in known else -len(deal.result.tables) - 1)
    deal.result.tables.append(
        TableResult(
            game_id=ended.game_id,
            invite_code=_table_code(stored, group) if stored.tournament.private else "",
            ending=ending,
            averaged=ended.bots_failed,
            landlord=outcome.landlord if outcome else None,
            seats=[
                SeatResult(entrant_number=number, score=score)
                for number, score in zip(group.entrant_numbers, scores, strict=True)
            ],
        )
    )
    abandoned = ending == game_pb2.ENDING_ABANDONED
    for seat, number in enumerate(group.entrant_numbers):
        entrant, away = stored.entrants[number - 1], ended.stored.away[seat]
        if not entrant.occupant.player_id:
            continue
        if abandoned or ended.was_absent(seat):
            deal.away.append(number)
        # Without clocks, leaving one game must not make the player miss the later ones.
        entrant.away = abandoned or (away and (entrant.away or has_clocks(stored)))


def _is_gone(entrant: StoredEntrant) -> bool:
    """Returns whether the entrant was removed or deleted, and so must not see any cards."""
    return entrant.removed or not entrant.occupant.name


def _is_of_deal(stored: StoredTournament, ended: EndedGame, deal_number: int) -> bool:
    return ended.stored.game.seed in seeds.of_deal(stored, deal_number)


def _table_code(stored: StoredTournament, group: Group) -> str:
    return name_table(stored.secret, group.deal_number, group.entrant_numbers[0])[0]


@lru_cache(maxsize=4096)
def name_table(secret: bytes, deal_number: int, number: int) -> tuple[str, TableId]:
    """Returns a table's code and id. `number` tells the tables of one deal apart."""
    code = invite_code(secret, f"{deal_number} {number}".encode())
    return code, table_id_of(code)


def derive(secret: bytes, purpose: str) -> bytes:
    return hmac.digest(secret, purpose.encode(), "sha256")

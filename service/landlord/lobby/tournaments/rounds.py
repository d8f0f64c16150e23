"""A tournament's course, without I/O: the draw, each table's deals, and the end.

Within a round each trio goes at its own pace. A deal is scored once every trio has played it,
and the next round is drawn once the last deal is scored.
"""

import hmac
from collections.abc import Iterator

from landlord.formats.v1.modes_pb2 import PendingDeal, StoredEntrant, StoredTournament, Trio
from landlord.lobby.tournaments.scoring import award_matchpoints
from landlord.lobby.tournaments.terms import has_clocks
from landlord.rules import SEATS
from landlord.tables import (
    Board,
    EndedGame,
    TableId,
    TablePlan,
    house_bot,
    invite_code,
    table_id_of,
)
from landlord.v1 import convert, game_pb2, table_pb2, tournament_pb2
from landlord.v1.tournament_pb2 import DealResult, SeatResult, TableResult


def start(stored: StoredTournament, now: int) -> None:
    tournament = stored.tournament
    size = max(tournament.terms.min_entrants, len(stored.entrants))
    size += -size % len(SEATS)
    for number in range(1, size - len(stored.entrants) + 1):
        bot = house_bot(tournament.terms.house_level)
        bot.name += f" {number}"
        stored.entrants.append(StoredEntrant(occupant=bot))
    tournament.status = tournament_pb2.TOURNAMENT_STATUS_RUNNING
    tournament.start_time.FromMilliseconds(now)
    _draw_round(stored, now)


def end(
    stored: StoredTournament, status: tournament_pb2.TournamentStatus.ValueType, now: int
) -> None:
    stored.tournament.status = status
    stored.tournament.end_time.FromMilliseconds(now)
    del stored.trios[:]


def last_deal_of_round(stored: StoredTournament) -> int:
    return stored.tournament.round * stored.tournament.terms.deals_per_round


def busy_trios(stored: StoredTournament) -> Iterator[Trio]:
    """Those with a deal of this round still to finish."""
    return (trio for trio in stored.trios if trio.deal_number <= last_deal_of_round(stored))


def table_of(stored: StoredTournament, trio: Trio) -> TableId:
    return table_id_of(_table_code(stored, trio))


def plan_table(stored: StoredTournament, trio: Trio) -> TablePlan:
    entrants = [stored.entrants[number - 1] for number in trio.entrant_numbers]
    return TablePlan(
        invite_code=_table_code(stored, trio),
        occupants=[entrant.occupant for entrant in entrants],
        away=[seat for seat, entrant in enumerate(entrants) if entrant.away or entrant.withdrawn],
        mode=table_pb2.MODE_TOURNAMENT,
        rules=convert.rules_from_proto(stored.tournament.terms.rules),
        private=stored.tournament.private,
        single_game=True,
        withheld=True,
        contest_id=stored.tournament.tournament_id,
        start=Board(_seed(stored, trio.deal_number)),
    )


def take_game(stored: StoredTournament, ended: EndedGame, now: int) -> None:
    """Note a game's result, once. A game of a deal that is scored changes nothing."""
    for trio in busy_trios(stored):
        if table_of(stored, trio) == ended.table_id:
            _take_result(stored, trio, ended)
            _schedule(stored, trio, trio.deal_number + 1, now)
            return
    # A replica that was frozen can open a table again after the first has come and gone.
    for deal in stored.pending:
        if _is_of_deal(stored, ended, deal.result.deal_number):
            if ended.game_id not in game_ids(deal):
                deal.stray_game_ids.append(ended.game_id)
            return


def is_scored(stored: StoredTournament, ended: EndedGame) -> bool:
    """Whether every table has finished this game's deal, and the standings count it."""
    numbers = range(stored.tournament.deals_scored + 1, last_deal_of_round(stored) + 1)
    return not any(_is_of_deal(stored, ended, number) for number in numbers)


def game_ids(deal: PendingDeal) -> list[str]:
    return [*(table.game_id for table in deal.result.tables), *deal.stray_game_ids]


def finished_deals(stored: StoredTournament) -> list[PendingDeal]:
    return [deal for deal in stored.pending if len(deal.result.tables) == len(stored.trios)]


def score_deals(stored: StoredTournament, released: set[str], now: int) -> list[DealResult]:
    """Add the finished deals whose games are all released to the standings, and move on."""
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
            end(stored, tournament_pb2.TOURNAMENT_STATUS_FINISHED, now)
        else:
            _draw_round(stored, now)
    return results


def _add_to_standings(stored: StoredTournament, deal: PendingDeal) -> DealResult:
    result = award_matchpoints(deal.result)
    for table in result.tables:
        for seat in table.seats:
            entrant = stored.entrants[seat.entrant_number - 1]
            entrant.matchpoints += seat.matchpoints
            entrant.score += seat.score
            entrant.deals_missed += seat.entrant_number in deal.away
    return result


def _draw_round(stored: StoredTournament, now: int) -> None:
    """Seats are drawn by lot, so both one's table and those who hold one's cards change."""
    first_deal = last_deal_of_round(stored) + 1
    stored.tournament.round += 1
    numbers = sorted(
        range(1, len(stored.entrants) + 1),
        key=lambda number: _derive(stored, f"lot {stored.tournament.round} {number}"),
    )
    del stored.trios[:]
    for first in range(0, len(numbers), len(SEATS)):
        trio = stored.trios.add(entrant_numbers=numbers[first : first + len(SEATS)])
        _schedule(stored, trio, first_deal, now)


def _schedule(stored: StoredTournament, trio: Trio, deal_number: int, now: int) -> None:
    has_player = any(stored.entrants[n - 1].occupant.player_id for n in trio.entrant_numbers)
    pause = stored.tournament.terms.break_time.ToMilliseconds() if has_player else 0
    trio.deal_number = deal_number
    trio.opens_at = now + pause if deal_number <= last_deal_of_round(stored) else 0


def _take_result(stored: StoredTournament, trio: Trio, ended: EndedGame) -> None:
    place = trio.deal_number - stored.tournament.deals_scored - 1
    if place == len(stored.pending):
        result = DealResult(deal_number=trio.deal_number, round=stored.tournament.round)
        stored.pending.add(result=result)
    deal, outcome, ending = stored.pending[place], ended.game.outcome, ended.stored.game.ending
    scores = outcome.scores if outcome else (0, 0, 0)
    deal.result.tables.append(
        TableResult(
            game_id=ended.game_id,
            invite_code=_table_code(stored, trio) if stored.tournament.private else "",
            ending=ending,
            landlord=outcome.landlord if outcome else None,
            seats=[
                SeatResult(entrant_number=number, score=score)
                for number, score in zip(trio.entrant_numbers, scores, strict=True)
            ],
        )
    )
    for number, away in zip(trio.entrant_numbers, ended.stored.away, strict=True):
        entrant = stored.entrants[number - 1]
        abandoned = ending == game_pb2.ENDING_ABANDONED and bool(entrant.occupant.player_id)
        if away or abandoned:
            deal.away.append(number)
        # Without clocks, leaving one game must not cost a player all those that follow.
        entrant.away = abandoned or (away and (entrant.away or has_clocks(ended.game.rules)))


def _is_of_deal(stored: StoredTournament, ended: EndedGame, deal_number: int) -> bool:
    return ended.stored.game.seed == _seed(stored, deal_number)


def _table_code(stored: StoredTournament, trio: Trio) -> str:
    return invite_code(stored.secret, f"{trio.deal_number} {trio.entrant_numbers[0]}".encode())


def _seed(stored: StoredTournament, deal_number: int) -> bytes:
    return _derive(stored, f"deal {deal_number}")


def _derive(stored: StoredTournament, purpose: str) -> bytes:
    return hmac.digest(stored.secret, purpose.encode(), "sha256")

"""Runs a tournament on an in-process engine, and recounts a tournament from its records."""

import asyncio
from collections import Counter, defaultdict
from contextlib import aclosing
from fractions import Fraction

from harness.waiting import eventually
from landlord.rules import Rules
from landlord.v1 import convert, records
from landlord.v1 import tournament_pb2 as api
from tests.support.games import play_out
from tests.support.scenarios import guests, passing_bot

REGISTERING, RUNNING = api.TOURNAMENT_STATUS_REGISTERING, api.TOURNAMENT_STATUS_RUNNING
FINISHED, CANCELLED = api.TOURNAMENT_STATUS_FINISHED, api.TOURNAMENT_STATUS_CANCELLED
KNOCKOUT = api.TOURNAMENT_FORMAT_KNOCKOUT
NO_CLOCKS = convert.rules_to_proto(Rules(bid_time=None, double_time=None, play_time=None))


class Watch:
    """Reads a stream in the background."""

    def __init__(self, player, **request):
        self.heard = []
        self.ended = asyncio.ensure_future(self._read(player.WatchTournament(**request)))

    async def _read(self, stream):
        async with aclosing(stream):
            async for news in stream:
                self.heard.append(news)

    async def until(self, condition=lambda _: True):
        await eventually(lambda: self.heard and condition(self.heard[-1]))
        return self.heard[-1]


def terms(**fields):
    rounds = None if fields.get("format") else 1
    return api.TournamentTerms(
        **{"rounds": rounds, "deals_per_round": 1, "break_time": {}} | fields
    )


async def start_tournament(engine, count=6, private=False, **fields):
    """Starts a tournament. Returns its id, and its players in the order of entry."""
    players = await guests(engine, count)
    asked = terms(max_players=count, **fields)
    made = (await players[0].CreateTournament(terms=asked, private=private, join=True)).tournament
    for player in players[1:]:
        await player.JoinTournament(invite_code=made.invite_code)
    await engine.settle()
    return made.tournament_id, players


async def state(player, tournament_id):
    return (await player.GetTournament(tournament_id=tournament_id)).tournament


async def tables_now(players, tournament_id):
    """Returns the players who should now sit at each table, by the table's id."""
    tables = defaultdict(list)
    for player in players:
        if table_id := (await state(player, tournament_id)).entry.table_id:
            tables[table_id].append(player)
    return dict(tables)


async def play_to_the_end(engine, players, tournament_id, bot=passing_bot):
    while tables := await tables_now(players, tournament_id):
        for table_id, seated in tables.items():
            await play_out(engine, table_id, seated, bot)
    return await players[0].GetStandings(tournament_id=tournament_id)


async def void_tables(engine, players, tournament_id):
    """Takes the quickest way through a deal. Returns the games' ids."""
    tables = await tables_now(players, tournament_id)
    return [(await engine.tables.void(table_id)).stored.game.game_id for table_id in tables]


async def all_pages(call, field, **request):
    items, token = [], ""
    while True:
        page = await call(**request, page_token=token)
        items, token = [*items, *getattr(page, field)], page.next_page_token
        if not token:
            return items


async def deal_results(player, tournament_id):
    return (await player.ListDealResults(tournament_id=tournament_id)).deals


async def seeds_by_deal(player, tournament_id):
    async def seed_of(table):
        return (await player.engine.operator.GetRecord(game_id=table.game_id)).record.proof.seed

    deals = await deal_results(player, tournament_id)
    return [[await seed_of(table) for table in deal.tables] for deal in deals]


def recount(games):
    """Returns the matchpoints and score of each name, computed from the records' cards and moves.

    It shares no code with the engine's scoring, and is told nothing of deals, tables or rounds.
    """
    holders = defaultdict(list)
    for record in games:
        game = records.replay(record)[-1]
        for seat, player in enumerate(record.players):
            cards = game.deal.hands[seat], game.deal.kitty, game.deal.first_bidder
            holders[cards].append((player.name, game.outcome.scores[seat] if game.outcome else 0))
    matchpoints, scores = Counter(), Counter()
    for results in holders.values():
        for name, score in results:
            scores[name] += score
            for other, others_score in results:
                if other != name:
                    matchpoints[name] += Fraction(
                        (score > others_score) + (score >= others_score), 2
                    )
    return {name: (matchpoints[name], scores[name]) for name in scores}


def recount_knockout(games, entrants):
    """Returns each entrant's name, number of games and score, best first, from the records alone.

    `entrants` are the names in the order of entry, and each entrant's `games` must be in the order
    played. The records tell it only how many went through each cut, and it works out who should.
    """
    scores, numbers = {name: [] for name in entrants}, {n: i for i, n in enumerate(entrants)}
    for record in games:
        outcome = records.replay(record)[-1].outcome
        for seat, player in enumerate(record.players):
            scores[player.name].append(outcome.scores[seat] if outcome else 0)
    ranking, left = [], list(entrants)
    for played in sorted({len(own) for own in scores.values()}):
        left.sort(key=lambda name, n=played: (-sum(scores[name][:n]), numbers[name]))
        through = sum(len(scores[name]) > played for name in left)
        ranking[:0] = [(name, played, sum(scores[name][:played])) for name in left[through:]]
        del left[through:]
    return ranking


def knockout_totals(standings, deals_per_round):
    return [(row.entrant.name, row.round * deals_per_round, row.score) for row in standings]


def totals(standings):
    return {row.entrant.name: (row.matchpoints, row.score) for row in standings}

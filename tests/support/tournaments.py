"""Runs a tournament on an in-process engine, and recounts a tournament from its records."""

from collections import Counter, defaultdict
from fractions import Fraction

from landlord.rules import Rules
from landlord.v1 import convert, records
from landlord.v1 import tournament_pb2 as api
from tests.support.games import play_out
from tests.support.scenarios import guests, passing_bot

REGISTERING, RUNNING = api.TOURNAMENT_STATUS_REGISTERING, api.TOURNAMENT_STATUS_RUNNING
FINISHED, CANCELLED = api.TOURNAMENT_STATUS_FINISHED, api.TOURNAMENT_STATUS_CANCELLED
NO_CLOCKS = convert.rules_to_proto(Rules(bid_time=None, double_time=None, play_time=None))


def terms(**fields):
    return api.TournamentTerms(**{"rounds": 1, "deals_per_round": 1, "break_time": {}} | fields)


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


def totals(standings):
    return {row.entrant.name: (row.matchpoints, row.score) for row in standings}

"""`landlord tournament`: a tournament of your own bots."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import BOT_NAMES, Tls, TlsCa

_MAX_DUPLICATE_PLAYERS, _MAX_KNOCKOUT_PLAYERS = 300, 3000
_ROUNDS = 10


def command(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...",
            help=BOT_NAMES,
        ),
    ],
    count: Annotated[int, typer.Option(min=1, help="Entrants for each BOT.")] = 1,
    players: Annotated[int, typer.Option(min=2, max=4, help="At a table: 2, 3 or 4.")] = 3,
    knockout: Annotated[
        bool, typer.Option("--knockout", help="The lower half goes out after each round.")
    ] = False,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, max=100, help="Seats are drawn for each.", show_default=str(_ROUNDS)),
    ] = None,
    deals_per_round: Annotated[int, typer.Option(min=1, max=10, help="At one table.")] = 2,
    house_level: Annotated[
        Literal["novice", "skilled", "expert", "master"],
        typer.Option(help="The bots that fill two tables, and then the last table."),
    ] = "skilled",
    seconds: Annotated[float, typer.Option(min=0.1, max=3600, help="The time for a move.")] = 30,
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save every game here, for landlord replay.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    target: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The server.", show_default="one of its own"),
    ] = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Run a tournament of bots, and rank them.

    Every table plays the same deals, and a bot earns matchpoints against those that held the
    same cards. In a knockout, each table has its own cards, and scores add up.
    """
    import asyncio

    from landlord.rules import Rules
    from landlord.v1 import bot_pb2, convert, tournament_pb2
    from landlord_clients.ai.cores import limit_blas_threads
    from landlord_clients.cli import tournament_runner
    from landlord_clients.cli.bot_runner import load_bots
    from landlord_clients.sdk import LandlordError

    most = _MAX_KNOCKOUT_PLAYERS if knockout else _MAX_DUPLICATE_PLAYERS
    if knockout and rounds:
        raise CommandError("a knockout's rounds follow from its entrants: leave out --rounds")
    if len(bots) * count > most:
        raise CommandError(f"a tournament takes {most:,} bots, not {len(bots) * count:,}")
    limit_blas_threads()
    with as_command_error(ValueError, LandlordError):
        rules = Rules(players=players, bid_time=seconds, double_time=seconds, play_time=seconds)
        kinds = [kind for kind in bots for _ in range(count)]
        entrants = list(zip(kinds, load_bots(kinds, rules), strict=True))
        terms = tournament_pb2.TournamentTerms(
            rules=convert.rules_to_proto(rules),
            rounds=None if knockout else rounds or _ROUNDS,
            deals_per_round=deals_per_round,
            min_entrants=2 * players,
            max_players=len(entrants),
            house_level=bot_pb2.BotLevel.Value(f"BOT_LEVEL_{house_level.upper()}"),
        )
        if knockout:
            terms.format = tournament_pb2.TOURNAMENT_FORMAT_KNOCKOUT
        terms.break_time.SetInParent()
        if records:
            records.mkdir(parents=True, exist_ok=True)
        state, ranking = asyncio.run(
            tournament_runner.run_tournament(entrants, terms, target, tls_ca or tls, records)
        )
    (tournament_runner.print_json if as_json else tournament_runner.print_table)(state, ranking)

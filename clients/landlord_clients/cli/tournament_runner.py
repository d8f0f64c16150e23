"""Runs the tournament of `landlord tournament`, and prints its standings."""

import asyncio
import json
import logging
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table
from rich.text import Text

from landlord.v1 import tournament_pb2
from landlord.v1.tournament_pb2 import Standing, TournamentTerms
from landlord_clients.ai import Bot
from landlord_clients.cli.bot_runner import seat_names
from landlord_clients.cli.tournament_reports import absence_of
from landlord_clients.sdk import Client, Connection, LandlordError, Tournament


class BotStanding(NamedTuple):
    kind: str
    """The bot's name on the command line. For a house bot, this is its level."""
    standing: Standing


async def run_tournament(
    entrants: list[tuple[str, Bot]],
    terms: TournamentTerms,
    target: str | None,
    tls: bool | Path,
    records: Path | None,
) -> tuple[tournament_pb2.Tournament, list[BotStanding]]:
    """Plays a tournament to its end, and returns its final state and its standings.

    Without a `target`, it starts a server in this process. If `records` names a folder, every game
    is saved there.
    """
    logging.basicConfig(format="%(message)s")
    kinds = [kind for kind, _ in entrants]
    async with AsyncExitStack() as stack:
        connection = (
            Connection(target, tls=tls) if target else Connection(await _start_server(stack))
        )
        await stack.enter_async_context(connection)
        organiser = await stack.enter_async_context(Client(connection, bot=True))
        tournament = await organiser.create_tournament("Bots", terms, private=True)
        clients = [
            await stack.enter_async_context(Client(connection, name=name, bot=True))
            for name in seat_names([kind.replace(":", ".") for kind in kinds], None)
        ]
        code = tournament.state.invite_code
        entries = [await client.join_tournament(code) for client in clients]
        try:
            async with asyncio.TaskGroup() as group:
                for entry, (_, bot) in zip(entries, entrants, strict=True):
                    group.create_task(_play(entry, bot))
                standings = await _show_progress(tournament)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        if records:
            await _save_games(organiser, tournament, records)
    kind_of = {client.player.player_id: kind for client, kind in zip(clients, kinds, strict=True)}
    return tournament.state, [
        BotStanding(kind_of.get(row.entrant.player_id) or row.entrant.name.rpartition(" ")[0], row)
        for row in standings
    ]


async def _start_server(stack: AsyncExitStack) -> str:
    from landlord.rpc import Server, Settings

    settings = Settings(port=0, house_delay=0, calls_per_second=1_000_000)
    return (await stack.enter_async_context(Server(settings))).target


async def _play(entry: Tournament, bot: Bot) -> None:
    while table := await entry.next_table():
        try:
            await table.play_game(bot)
        except LandlordError as error:
            # If a bot is away, its game can end and its table close before the bot returns.
            if error.reason != "TABLE_CLOSED":
                raise


async def _show_progress(tournament: Tournament) -> list[Standing]:
    """Shows a progress bar until the tournament ends, and returns the final standings."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Playing", total=None)
        async for _ in tournament.watch():
            state = tournament.state
            deals = state.terms.rounds * state.terms.deals_per_round
            progress.update(bar, completed=state.deals_scored, total=deals or None)
    return await tournament.standings()


async def _save_games(client: Client, tournament: Tournament, directory: Path) -> None:
    for deal in await tournament.results():
        for number, table in enumerate(deal.tables, 1):
            path = directory / f"deal-{deal.deal_number:04}-table-{number:02}.ddz"
            path.write_text(await client.export(table.game_id, table.invite_code), "utf-8")


def print_json(state: tournament_pb2.Tournament, ranking: list[BotStanding]) -> None:
    standings = [
        {
            "rank": row.rank,
            "name": row.entrant.name,
            "bot": kind,
            **(
                {"round": row.round}
                if state.terms.format
                else {"matchpoints": row.matchpoints, "percentage": row.percentage}
            ),
            "score": row.score,
            "absence": absence_of(row),
        }
        for kind, row in ranking
    ]
    print(json.dumps({"deals": state.deals_scored, "standings": standings}))


def print_table(state: tournament_pb2.Tournament, ranking: list[BotStanding]) -> None:
    is_knockout, deals = bool(state.terms.format), state.deals_scored
    titles = ("Round", "Score") if is_knockout else ("Matchpoints", "Share", "Score")
    numbers = [Column(title, justify="right") for title in titles]
    table = Table(Column("Rank", justify="right"), "Entrant", *numbers, box=None)
    results = defaultdict(list)
    for kind, row in ranking:
        results[kind].append(row.round if is_knockout else row.percentage)
        points = f"{row.matchpoints:,.1f}", f"{row.percentage:.1f}%"
        figures = [str(row.round)] if is_knockout else points
        name = f"{row.entrant.name} ({absence_of(row)})" if row.absence else row.entrant.name
        table.add_row(str(row.rank), Text(name), *figures, f"{row.score:+,}")
    print(f"{len(ranking)} entrants, {deals:,} {'deal' if deals == 1 else 'deals'}\n")
    Console().print(table)
    if len(results) < len(ranking):
        means = sorted(((fmean(own), kind) for kind, own in results.items()), reverse=True)
        what, unit = ("round", "") if is_knockout else ("share", "%")
        print(f"\nMean {what}: " + ", ".join(f"{kind} {mean:.1f}{unit}" for mean, kind in means))

"""`landlord bot`: seat bots at a server's tables."""

from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import (
    BOT_NAMES,
    DEFAULT_TARGET,
    Target,
    Tls,
    TlsCa,
    silence_grpc_logs,
)


def command(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOT",
            help=BOT_NAMES,
            show_default="skilled",
        ),
    ] = None,
    target: Target = DEFAULT_TARGET,
    count: Annotated[int, typer.Option(min=1, max=10_000, help="Seats for each BOT.")] = 1,
    games: Annotated[
        int | None, typer.Option(min=1, help="Games for each seat.", show_default="until stopped")
    ] = None,
    join: Annotated[
        str | None, typer.Option(metavar="CODE", help="Sit at the table with this invite code.")
    ] = None,
    queue: Annotated[
        Literal["quick", "rated"] | None, typer.Option(help="Find each game through this queue.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="CODE", help="Enter this tournament, by code or id.")
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(min=2, max=4, metavar="N", help="Find games for 2, 3 or 4.", show_default="3"),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The name that others see.", show_default="the bot's")
    ] = None,
    remember: Annotated[
        bool, typer.Option("--remember", help="Be the same players next time, with their ratings.")
    ] = False,
    token: Annotated[
        str | None,
        typer.Option(envvar="LANDLORD_TOKEN", help="Seat one bot as this player, not as a guest."),
    ] = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Seat built-in bots, or your own, on a server.

    By default they sit at an open table, and create one if there is none.
    """
    silence_grpc_logs()
    import asyncio

    from landlord.rules import STANDARD, Rules
    from landlord_clients.cli.bot_runner import (
        BotPlayer,
        GameSource,
        load_bots,
        run_bots,
        seat_names,
    )
    from landlord_clients.sdk import Client, Connection, LandlordError, SavedLogin

    kinds = [kind for kind in bots or ["skilled"] for _ in range(count)]
    if sum(place is not None for place in (join, queue, tournament)) > 1:
        raise CommandError("choose one of --join, --queue and --tournament")
    if "" in (join, tournament):
        raise CommandError("the code is empty")
    if token and len(kinds) > 1:
        raise CommandError("a token is one player's, so it can seat only one bot")
    if players and (join or tournament or queue == "rated"):
        raise CommandError("--players is for open tables and --queue quick")

    with as_command_error(ValueError, LandlordError):
        connection = Connection(target, tls=tls_ca or tls)
        source = GameSource(join, queue, tournament, Rules(players=players) if players else None)
        loaded = load_bots(kinds, source.rules or STANDARD, rated=queue == "rated")
        seated = []
        for bot, shown in zip(loaded, seat_names(kinds, name), strict=True):
            login = SavedLogin(f"{target},bot {shown}") if remember else None
            client = Client(connection, name=shown, bot=True, token=token, login=login)
            seated.append(BotPlayer(client, bot))
        asyncio.run(run_bots(connection, seated, source, games))

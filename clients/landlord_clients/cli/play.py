"""The `landlord play` command, which starts the terminal game."""

import os
import signal
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import Tls, TlsCa

if TYPE_CHECKING:
    from landlord_clients.terminal.pages import Flow

_SCREEN_HOUSE_DELAY = 0.8
"""The seconds that an offline bot waits before its move, in the full-screen game."""


def command(
    target: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            envvar="LANDLORD_TARGET",
            help="The server; commas separate replicas. Without one, you play offline.",
        ),
    ] = None,
    join: Annotated[
        str,
        typer.Option(metavar="CODE", help="Join a friend's table, by invite code or room number."),
    ] = "",
    watch: Annotated[
        str, typer.Option(metavar="CODE", help="Watch a table, by its watch code.")
    ] = "",
    bots: Annotated[
        Literal["novice", "skilled", "expert", "master"] | None,
        typer.Option(help="Start a new game against house bots of this level."),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(min=2, max=4, metavar="N", help="Start a new game for 2, 3 or 4 players."),
    ] = None,
    menu: Annotated[bool, typer.Option("--menu", help="Start at the menu of modes.")] = False,
    name: Annotated[str, typer.Option(help="Play under this name. Each has its own login.")] = "",
    token: Annotated[
        str, typer.Option(envvar="LANDLORD_TOKEN", help="Play as this token's account.")
    ] = "",
    plain: Annotated[
        bool, typer.Option("--plain", help="Lines of text, for pipes and screen readers.")
    ] = False,
    lang: Annotated[
        Literal["en", "zh"] | None,
        typer.Option(envvar="LANDLORD_LANG", help="The language. Default: the locale's."),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where offline games and progress are kept.")
    ] = None,
    house_delay: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"Offline, a bot's pause before it moves. Default: {_SCREEN_HOUSE_DELAY}, "
            "or none with --plain.",
        ),
    ] = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Play in the terminal, offline or on a server.

    An interrupted game resumes. Otherwise a game against two bots begins, or with --target you
    take a seat at a public table. The menu of modes is one key away.
    """
    if sum(map(bool, (join, watch, bots, menu))) > 1:
        raise CommandError("choose one of --join, --watch, --bots and --menu")
    if players and (join or watch or menu):
        raise CommandError("--players starts a new game, so not with --join, --watch or --menu")
    if target is None and (join or watch or tls or tls_ca):
        raise CommandError("--join, --watch and --tls need a server: add --target HOST:PORT")
    if target is not None and (data or house_delay is not None):
        raise CommandError("--data and --house-delay are for offline play: leave out --target")
    plain = plain or not _has_screen()
    if house_delay is None:
        house_delay = 0 if plain else _SCREEN_HOUSE_DELAY
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")

    import asyncio

    from landlord_clients.sdk import LandlordError
    from landlord_clients.terminal.startup import StartOptions, prepare_flow, sign_in
    from landlord_clients.terminal.words import language, refusals

    language.set_language(lang or language.locale_language())

    async def run(flow: "Flow") -> None:
        if plain:
            from landlord_clients.terminal.plain.front_end import run_plain

            return await run_plain(flow)
        from landlord_clients.terminal.screen.app import run_screen

        return await run_screen(flow)

    async def play() -> None:
        _end_cleanly_on_sigterm()
        async with AsyncExitStack() as stack:
            address, home, notice = target, None, ""
            if address is None:
                address, home, notice = await _start_offline_engine(stack, data, house_delay)
            with as_command_error(ValueError):
                client = await stack.enter_async_context(
                    sign_in(address, tls_ca or tls, name, token if target else "", home)
                )
            start = StartOptions(join, watch, bots, menu, players)
            await run(await prepare_flow(client, target, start, notice))

    try:
        asyncio.run(play())
    except asyncio.CancelledError:
        raise typer.Exit(128 + signal.SIGTERM) from None
    except LandlordError as error:
        raise CommandError(refusals.explain(error)) from None


def _end_cleanly_on_sigterm() -> None:
    """Makes SIGTERM act like Ctrl-C.

    Ctrl-C restores the terminal, and leaves the player's seat unless a game is in progress.
    """
    import asyncio

    if sys.platform != "win32" and (task := asyncio.current_task()):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


def _has_screen() -> bool:
    """Returns whether the standard streams are a terminal that can show the full-screen game."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(each and each.isatty() for each in streams) and os.environ.get("TERM") != "dumb"


async def _start_offline_engine(
    stack: AsyncExitStack, data: Path | None, house_delay: float
) -> tuple[str, Path, str]:
    """Starts an engine in this process. Returns its address, its directory and a notice or ""."""
    from platformdirs import user_data_path

    from landlord.store import StoreError
    from landlord_clients.cli.offline import run_offline
    from landlord_clients.terminal.words.language import _

    data = data or user_data_path("landlord-war") / "offline"
    with as_command_error(StoreError, ValueError):
        address, directory = await stack.enter_async_context(run_offline(data, house_delay))
    notice = _("Another window has your saved games, so this one keeps its own.")
    return address, directory, "" if directory == data else notice

"""`landlord open`: starts the game on this computer, and opens it in the default browser."""

import os
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError, as_command_error

DEFAULT_PORT = 8052
"""The port never changes by itself, because a browser keeps its login for one port only."""
_HOST, _HOUSE_DELAY, _STARTUP_SECONDS = "127.0.0.1", 0.8, 30

Port = Annotated[
    int, typer.Option(min=1, max=65535, help="The page's port. Each port has its own login.")
]


def command(
    port: Port = DEFAULT_PORT,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where games and progress are kept.")
    ] = None,
) -> None:
    """Play in your browser, against bots on this computer.

    The game runs until you press Ctrl-C or close this window. If it is already running, the
    command only opens its page.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")

    import asyncio

    from platformdirs import user_data_path

    from landlord.rpc.process.listeners import ListenError
    from landlord.store import StoreError
    from landlord_clients.cli.offline import serve_offline
    from landlord_clients.terminal.words import language
    from landlord_clients.terminal.words.language import _

    language.set_language(language.locale_language())
    url, directory = f"http://{_HOST}:{port}/", data or user_data_path("landlord-war") / "browser"

    async def run() -> None:
        async with serve_offline(directory, _HOUSE_DELAY, port):
            typer.echo(_("Landlord War is running at {url}", url=url))
            typer.echo(_("Keep this window open while you play. Ctrl-C stops the game."))
            # Some browsers do not return until they are closed.
            threading.Thread(target=_show, args=[url], daemon=True).start()
            await asyncio.Event().wait()

    try:
        with as_command_error(StoreError), suppress(KeyboardInterrupt):
            asyncio.run(run())
    except ListenError:
        if not _serves_the_game(port):
            raise CommandError(
                f"port {port} is not free: close the program that has it, or pass --port"
            ) from None
        typer.echo(_("Landlord War is already running at {url}", url=url))
        _show(url)


def _show(url: str) -> None:
    import webbrowser

    from landlord_clients.terminal.words.language import _

    if not webbrowser.open(url):
        typer.echo(_("No browser could be started, so open that address yourself."))


def _serves_the_game(port: int) -> bool:
    """Returns whether the port serves our page. It waits for a game that is still starting."""
    from http.client import HTTPConnection, HTTPException

    try:
        with closing(HTTPConnection(_HOST, port, timeout=_STARTUP_SECONDS)) as connection:
            connection.request("GET", "/")
            return b"<title>Landlord War</title>" in connection.getresponse().read(4096)
    except (OSError, HTTPException):
        return False

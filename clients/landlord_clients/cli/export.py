"""`landlord export`: copy every finished game from a server into a file of records."""

from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.errors import as_command_error
from landlord_clients.cli.options import (
    DEFAULT_TARGET,
    AdminKey,
    Target,
    Tls,
    TlsCa,
    silence_grpc_logs,
)


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Such as games.jsonl.gz; a .jsonl is plain text.")
    ],
    admin_key: AdminKey,
    target: Target = DEFAULT_TARGET,
    once: Annotated[bool, typer.Option("--once", help="Stop at the end of the feed.")] = False,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Add every game that ends to a file of records.

    It follows the feed of results until it is stopped. FILE.cursor stores its position. After any
    stop, run the same command to continue, with no game missed or repeated.
    """
    import asyncio
    import math
    import signal

    silence_grpc_logs()
    from landlord_clients.cli.archive import Archive, export_feed
    from landlord_clients.sdk import Admin, Connection, LandlordError

    async def export(archive: Archive) -> None:
        patience = 60 if once else math.inf
        async with Connection(target, tls=tls_ca or tls, patience=patience) as connection:
            await export_feed(Admin(connection, key=admin_key), archive, once=once)

    # A shell starts a background job with SIGINT ignored, so the default handler is restored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with as_command_error(ValueError, LandlordError), Archive(file) as archive:
        try:
            asyncio.run(export(archive))
        except KeyboardInterrupt:
            if once:
                raise
    typer.echo(f"Games added to {file}: {archive.added:,}.")

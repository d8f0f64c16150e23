"""The options and the code that `landlord backup` and `landlord restore` share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError, as_command_error

Redis = Annotated[
    str | None, typer.Option(metavar="URL", envvar="LANDLORD_REDIS", help="The Redis to use.")
]
Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="LANDLORD_DATA", help="The embedded store's directory."),
]


def run_copy(
    operation: Literal["back_up", "restore"], file: Path, redis: str | None, data: Path | None
) -> str:
    """Backs up or restores a store, and returns a summary of what was copied."""
    import asyncio
    import logging
    import signal

    from landlord import backup
    from landlord.store import StoreError

    if (redis is None) == (data is None):
        raise CommandError("name one store, with --redis URL or --data DIR, or their variables")
    # The store's warning about durability matters only to a running server.
    logging.getLogger("landlord.store").setLevel(logging.ERROR)
    # This makes a supervisor's SIGTERM clean up in the same way as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with as_command_error(backup.BackupError, StoreError):
        kinds = asyncio.run(getattr(backup, operation)(file, redis if data is None else data))
    counts = ", ".join(f"{kind}s {kinds[kind]:,}" for kind in ("player", "table", "record"))
    return f"{counts}, documents in all {kinds.total():,}"

"""`landlord backup`: copies a whole store to a file."""

from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.stores import Data, Redis, run_copy


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to write.")],
    redis: Redis = None,
    data: Data = None,
) -> None:
    """Copy a whole store to a file, games in play included.

    The embedded store can keep serving. With Redis, stop every engine first.
    """
    typer.echo(f"Backed up to {file}: {run_copy('back_up', file, redis, data)}.")

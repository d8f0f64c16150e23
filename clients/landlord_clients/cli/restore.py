"""`landlord restore`: fills an empty store from a backup file."""

from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.stores import Data, Redis, run_copy


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `landlord backup` wrote.")],
    redis: Redis = None,
    data: Data = None,
) -> None:
    """Fill an empty store, of either kind, from a backup."""
    typer.echo(f"Restored from {file}: {run_copy('restore', file, redis, data)}.")

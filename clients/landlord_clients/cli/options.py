"""Options that several commands share, for naming the server and the bots."""

import os
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_TARGET = "localhost:50051"
BOT_NAMES = (
    "random, novice, skilled, expert, master, expert@points or master@points, rlcard, "
    "module:attribute for your own, "
    'a folder of DouZero checkpoints, "botzone:COMMAND" for a Botzone program, '
    'or "botzone2:COMMAND" for one that also bids.'
)

Target = Annotated[
    str,
    typer.Option(
        metavar="HOST:PORT", envvar="LANDLORD_TARGET", help="The server; commas separate replicas."
    ),
]
Tls = Annotated[bool, typer.Option("--tls", help="Connect with TLS.")]
TlsCa = Annotated[
    Path | None, typer.Option(metavar="FILE", help="PEM certificates to trust; implies --tls.")
]
AdminKey = Annotated[
    str, typer.Option(metavar="KEY", envvar="LANDLORD_ADMIN_KEY", help="The server's admin key.")
]


def silence_grpc_logs() -> None:
    """Stops gRPC from logging each failed handshake. The SDK already reports the failure once.

    Call this before gRPC is imported.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")

"""The options with which any command names its server."""

import os
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_TARGET = "localhost:50051"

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


def quieten_grpc() -> None:
    """Before gRPC is imported. It would log each failed handshake, which the SDK reports once."""
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")

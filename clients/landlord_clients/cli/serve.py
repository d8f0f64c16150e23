"""`landlord serve`: runs the game server."""

import inspect
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from landlord.settings import Settings
from landlord_clients.cli.errors import CommandError, as_command_error

if TYPE_CHECKING:
    from landlord.rpc.server import Addresses


def command(*, workers: int, **options: Any) -> None:
    """Run the game server.

    Games are kept in Redis with --redis, and otherwise in an embedded store in --data, by
    default under your user data directory.
    """
    if options["redis"] is None:
        if workers > 1:
            raise CommandError(
                "the embedded store serves one process: add --redis URL to run more workers"
            )
        if options["data"] is None:
            from platformdirs import user_data_path

            options["data"] = user_data_path("landlord-war") / "server"
    with as_command_error(ValueError):
        settings = Settings(**options)

    from landlord.rpc.workers import run_server
    from landlord.store import StoreError

    with as_command_error(StoreError):
        run_server(settings, workers, _announce)


def _announce(addresses: "Addresses") -> None:
    typer.echo(f"Landlord War is serving gRPC on {addresses.target}")
    if addresses.metrics_url:
        typer.echo(f"Metrics are at {addresses.metrics_url}")
    typer.echo(f"Play in a browser at {addresses.url}")


def _flag(name: str, kind: Any, default: Any, group: str, text: str, **more: Any) -> Any:
    """Returns a parameter that Typer turns into a flag with an environment variable."""
    variable = f"LANDLORD_{name.upper()}"
    option = typer.Option(help=text, envvar=variable, rich_help_panel=group, **more)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


# Typer reads a command's flags from its signature, so build the signature from Settings' fields.
command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [
        _flag("workers", int, 1, "Network", "Processes; needs Linux and --redis.", min=1, max=256),
        *(
            _flag(
                field.name,
                field.type,
                field.default,
                field.metadata["group"],
                field.metadata["help"],
            )
            for field in fields(Settings)
        ),
    ]
)

"""The `landlord` command. Each subcommand is a module here that defines `command`."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError

_COMMANDS = (
    "serve",
    "open",
    "launcher",
    "play",
    "bot",
    "replay",
    "tournament",
    "analyse",
    "solve",
    "arena",
    "train",
    "load",
    "bot-service",
    "admin",
    "export",
    "collusion",
    "backup",
    "restore",
)


def main() -> None:
    # Importing creates many objects and frees few, so frequent garbage collection would waste time.
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output to a file or pipe is in a code page that lacks most characters.
        sys.stdout.reconfigure(errors="replace")
    try:
        _app(sys.argv[1:])(prog_name="landlord")
    except KeyboardInterrupt:
        sys.exit(130)
    except (CommandError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)


def _app(arguments: list[str]) -> typer.Typer:
    """Builds the Typer app. If the arguments name a subcommand, only that module is imported."""
    # Help is plain text, because importing Rich to draw it would take longer than everything else.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(result_callback=_flush)(_landlord)
    for name in [name for name in _COMMANDS if [name] == arguments[:1]] or _COMMANDS:
        command = import_module(f"{__name__}.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"landlord {version('landlord-war')}")
        raise typer.Exit


def _landlord(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Landlord War: play, serve and study Dou Dizhu."""


def _flush(_result: object, **_options: object) -> None:
    # Typer handles a closed pipe quietly. Python's own flush at exit would print an error.
    sys.stdout.flush()

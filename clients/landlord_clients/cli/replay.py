"""`landlord replay`: check a saved game, and step through it."""

import sys
from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A record, as text or JSON; - reads the input.")
    ],
    check: Annotated[bool, typer.Option("--check", help="Only say whether it is true.")] = False,
    whole: Annotated[
        bool, typer.Option("--all", help="Print every move at once, as into a pipe.")
    ] = False,
    to: Annotated[
        Literal["text", "json"] | None, typer.Option(help="Print the record in this format.")
    ] = None,
) -> None:
    """Check a saved game, and step through it.

    Every move is held to the rules, the score to the moves, and the cards to the seed that the
    server committed to. A record that fails gets its line and the cause, and exit status 1.
    """
    from landlord.v1 import records
    from landlord_clients.cli.narration import Narration, step_through

    if check + whole + bool(to) > 1:
        raise CommandError("choose one of --check, --all and --to")
    try:
        with open(0 if file == "-" else file, "rb", closefd=file != "-") as opened:
            record = records.read_record(opened.read(records.MAX_RECORD_BYTES + 1))
    except records.RecordError as error:
        raise CommandError(f"{file}: {error}") from None
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from None

    if to:
        write = records.to_text if to == "text" else records.to_json
        sys.stdout.buffer.write(write(record).encode())
        return
    narration = Narration(record, sys.stdout.encoding)
    print(narration.verdict())
    if check:
        return
    print(f"\n{narration.heading()}\n")
    if sys.stdin.isatty() and sys.stdout.isatty() and not whole:
        step_through(narration)
    else:
        print(narration.whole())

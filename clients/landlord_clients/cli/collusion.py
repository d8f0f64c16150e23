"""`landlord collusion`: ranks the pairs of players in an export by signs of collusion."""

from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError


def command(
    export: Annotated[
        Path, typer.Argument(metavar="EXPORT", help="A file that `landlord export` wrote.")
    ],
    top: Annotated[int, typer.Option(min=1, help="How many pairs to show.")] = 20,
    judge: Annotated[
        int, typer.Option(min=1, help="How many pairs' moves to judge, if more than --top.")
    ] = 60,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The code page of a file that is not Unicode, such as gbk.")
    ] = None,
) -> None:
    """Rank pairs of players by signs of collusion, with their games as evidence.

    The signs are meeting more often than chance, coins flowing one way, and bad moves that help
    the other. It changes nothing on a server, and bans nobody.
    """
    from landlord_clients.ai.cores import limit_blas_threads

    if export.exists() and not export.is_file():
        raise CommandError(f"{export} is not a file. It is read twice, so a pipe will not do")
    limit_blas_threads()
    from rich.console import Console
    from rich.progress import Progress

    from landlord_clients.cli import collusion_report
    from landlord_clients.cli.reports import plain
    from landlord_clients.fair_play import find_suspects

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Reading", total=None)

        def show(done: int, total: int) -> None:
            progress.update(bar, description="Judging", completed=done, total=total)

        try:
            report = find_suspects(export, max(judge, top), encoding, show)
        except ValueError as error:
            raise CommandError(plain(f"{export}: {error}")) from None
    report = report._replace(pairs=report.pairs[:top])
    (collusion_report.print_json if as_json else collusion_report.print_text)(report)

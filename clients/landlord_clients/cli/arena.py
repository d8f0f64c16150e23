"""`landlord arena`: measure bots against each other."""

import sys
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import BOT_NAMES

T = TypeVar("T")

_DEFAULT_DEALS = 1000
_PROGRESS_LINE_SECONDS = 30


def command(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="A B [C]...",
            help=f"A is measured against B. Each is {BOT_NAMES} "
            "Write expert+skilled for two bots that play as partners.",
        ),
    ],
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1_000_000,
            help="Deals, each played twice.",
            show_default="1000, or all given",
        ),
    ] = None,
    deals_from: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Given deals: DouZero's pickle, records, or one a line."),
    ] = None,
    seed: Annotated[
        int, typer.Option(help="Picks the deals, and seeds Python's and numpy's generators.")
    ] = 0,
    full: Annotated[bool, typer.Option("--full", help="Bid and double too.")] = False,
    bidding: Annotated[
        Literal["call_and_rob", "points"] | None,
        typer.Option(help="The auction under --full.", show_default="call_and_rob"),
    ] = None,
    bidder: Annotated[
        str, typer.Option(metavar="BOT", help="Who bids under --full for an agent that cannot.")
    ] = "skilled",
    rules: Annotated[
        str,
        typer.Option(
            help='As in a record\'s Rules tag: "players=2 wild_cards=on". '
            "A bot that takes longer than play_time, 30 s, ends the match."
        ),
    ] = "standard",
    handicap: Annotated[
        int, typer.Option(help="With players=2 and no --full: the peasant's handicap, up to 4.")
    ] = 0,
    records: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write every game here as JSON Lines; .gz compresses."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the ratings here.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=61, help="Processes.", show_default="one a core")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure one bot against another, or rate three or more in a round robin.

    Each deal is played twice, so that each bot takes the landlord's cards once. Ctrl-C prints the
    result so far.
    """
    from landlord_clients.ai.cores import limit_blas_threads, usable_cores

    limit_blas_threads()
    import json
    from contextlib import ExitStack, closing
    from dataclasses import replace
    from itertools import combinations

    from landlord.v1.records import parse_rules, writing_records
    from landlord_clients.ai.arena import Match, Pair, play_round_robin
    from landlord_clients.ai.arena.deals import read_deals
    from landlord_clients.ai.arena.report import ArenaReport

    if len(bots) < 2:
        raise typer.BadParameter("name two bots, or more for a round robin")
    if (len(bots) > 2 or plot) and len(set(bots)) < len(bots):
        raise typer.BadParameter("a bot can be rated only once")
    if plot and (plot.suffix.lower() != ".svg" or not plot.parent.is_dir()):
        raise typer.BadParameter("name a .svg file in a folder that exists", param_hint="--plot")
    if records and deals_from and records.exists() and records.samefile(deals_from):
        raise typer.BadParameter("it would replace the given deals", param_hint="--records")
    try:
        options = parse_rules(rules)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--rules") from None
    options = replace(options, bidding=bidding or options.bidding)
    with as_command_error(ValueError):
        given = read_deals(deals_from, options) if deals_from else []
    count = deals or len(given) or _DEFAULT_DEALS
    if given and count > len(given):
        raise CommandError(f"{deals_from} holds {len(given):,} deals, not {count:,}")
    with as_command_error(ValueError):
        matches = [
            Match(a, b, seed, full, options, given[:count], bidder, bool(records), handicap)
            for a, b in combinations(bots, 2)
        ]

    rounds: list[list[Pair]] = []
    pending = play_round_robin(matches, count, min(workers or usable_cores(), count))
    try:
        with as_command_error(ValueError), closing(pending), ExitStack() as stack:
            write = None
            for pairs in stack.enter_context(closing(_with_progress(pending, count))):
                # The file is opened after the first result, so that it is not overwritten if a bot
                # fails to load.
                write = write or (records and stack.enter_context(writing_records(records)))
                for record in (record for pair in pairs for record in pair.records):
                    assert write
                    write(record)
                rounds.append([pair._replace(records=()) for pair in pairs])
    except KeyboardInterrupt:
        typer.echo(f"Stopped after {len(rounds):,} of {count:,} deals.", err=True)
    if rounds:
        report = ArenaReport(matches, rounds)
        print(json.dumps(report.as_json()) if as_json else report.as_text())
        if plot:
            plot.write_text(report.as_svg(), "utf-8")
    if len(rounds) < count:
        sys.exit(130)


def _with_progress(deals: Iterable[T], total: int) -> Generator[T, None, None]:
    """Yields the deals and shows a progress bar. Without a terminal, prints a line every 30 s."""
    import time

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, last_printed = Console(stderr=True), time.monotonic()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        for done, deal in enumerate(bar.track(deals, total, description="Playing"), 1):
            yield deal
            if not console.is_terminal and time.monotonic() - last_printed > _PROGRESS_LINE_SECONDS:
                typer.echo(f"{done:,} of {total:,} deals", err=True)
                last_printed = time.monotonic()

"""`landlord load`: puts a deployment under load, and audits its moves."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import DEFAULT_TARGET, Target, Tls, TlsCa, silence_grpc_logs

_DEFAULT_SECONDS = 10


def command(
    target: Target = DEFAULT_TARGET,
    tables: Annotated[int, typer.Option(help="Tables in play, with a client in each seat.")] = 10,
    seconds: Annotated[
        float | None,
        typer.Option(help="How long to measure.", show_default="10, unless you give --games"),
    ] = None,
    games: Annotated[int | None, typer.Option(help="Stop after this many games.")] = None,
    rate: Annotated[
        float | None,
        typer.Option(help="Moves a second, in all.", show_default="as fast as possible"),
    ] = None,
    think: Annotated[
        float | None, typer.Option(help="Mean seconds that a seat thinks; 3 is a human pace.")
    ] = None,
    transport: Annotated[
        Literal["grpc", "websocket"], typer.Option(help="With websocket, targets are HTTP ports.")
    ] = "grpc",
    json_messages: Annotated[
        bool, typer.Option("--json-messages", help="Talk to the server in JSON, by websocket.")
    ] = False,
    whole_views: Annotated[
        bool, typer.Option("--whole-views", help="Ask for whole views with all legal plays.")
    ] = False,
    no_routing_hint: Annotated[
        bool, typer.Option("--no-routing-hint", help="Spread a table's seats over the replicas.")
    ] = False,
    own_connections: Annotated[
        bool, typer.Option("--own-connections", help="Give each seat its own gRPC connection.")
    ] = False,
    unary: Annotated[
        bool, typer.Option("--unary", help="Send moves by unary calls, not streams.")
    ] = False,
    rules: Annotated[
        str, typer.Option(help='As in a record\'s Rules tag: "players=4 no_shuffle=on".')
    ] = "standard",
    processes: Annotated[int, typer.Option(max=256, help="Processes that share the tables.")] = 1,
    patience: Annotated[float, typer.Option(help="Seconds of outage to wait through.")] = 60,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report with plots.")
    ] = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Load a server with real games, and audit every move.

    Exits with 1 if a move is lost or doubled, a stream has a gap or a repeat, or a game does not
    finish. Ctrl-C finishes the current games and reports; a second Ctrl-C stops at once.
    """
    silence_grpc_logs()
    import json
    from dataclasses import asdict

    from landlord.v1.records import parse_rules
    from landlord_clients.load import Plan, run_on_fastest_loop
    from landlord_clients.load.presentation import html_report, run_in_console, summary
    from landlord_clients.sdk import LandlordError

    with as_command_error(ValueError, LandlordError):
        plan = Plan(
            targets=target,
            tables=tables,
            seconds=_DEFAULT_SECONDS if seconds is None and games is None else seconds,
            games=games,
            rate=rate,
            think=think,
            transport=transport,
            json=json_messages,
            whole_views=whole_views,
            routing_hint=not no_routing_hint,
            unary=unary,
            rules=parse_rules(rules),
            own_connections=own_connections,
            processes=processes,
            patience=patience,
            tls=tls_ca or tls,
        )
        if html and (html.is_dir() or not html.parent.is_dir()):
            raise CommandError(f"cannot write the report to {html}: name a file in a folder")
        report = run_on_fastest_loop(run_in_console(plan))
    if report is None:
        raise typer.Exit(130)

    if as_json:
        print(json.dumps(asdict(report)))
    else:
        print(plan.describe(), *(f"  {name:15}{text}" for name, text in summary(report)), sep="\n")
    if html:
        html.write_text(html_report(plan, report), encoding="utf-8")
    if not report.ok:
        raise CommandError(", ".join(report.faults()))

"""`landlord arena`: measure one bot against another."""

from typing import Annotated, Literal

import typer

from landlord_clients.cli.errors import expecting

_BOT = "random, novice, skilled, expert, master, or module:attribute for your own."


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=f"The bot to measure: {_BOT}")],
    b: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    deals: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Deals, each played twice.")
    ] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same deals.")] = 0,
    full: Annotated[bool, typer.Option("--full", help="Bid and double too.")] = False,
    bidding: Annotated[
        Literal["call_and_rob", "points"], typer.Option(help="The auction under --full.")
    ] = "call_and_rob",
    workers: Annotated[
        int | None, typer.Option(min=1, max=61, help="Processes.", show_default="one a core")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure one bot against another on paired deals.

    Each deal is played twice, so that each bot takes the landlord's cards once.
    """
    import json
    from concurrent.futures import BrokenExecutor

    from rich.console import Console
    from rich.progress import track

    from landlord.rules import Rules
    from landlord_clients.ai.arena import Match, play_pairs, summarise
    from landlord_clients.ai.cores import usable_cores, use_one_thread_for_sums

    use_one_thread_for_sums()
    match = Match(a, b, seed, full, Rules(bidding=bidding))
    console = Console(stderr=True)
    pending = play_pairs(match, deals, min(workers or usable_cores(), deals))
    with expecting(ValueError, BrokenExecutor):
        pairs = list(
            track(pending, "Playing", deals, console=console, disable=not console.is_terminal)
        )

    result = summarise(pairs)
    if as_json:
        print(json.dumps({"a": a, "b": b, "deals": deals, "seed": seed, "full": full, **result}))
        return
    alone, as_two = ("in one seat", "in two") if full else ("as landlord", "as peasants")
    spread = "" if result["points_ci95"] is None else f" ± {result['points_ci95']:.2f}"
    print(
        f"{a} against {b}, {deals:,} paired deals, {'whole games' if full else 'card play only'}\n"
        f"  win rate       {result['win_rate']:.3f} ± {result['ci95']:.3f}"
        f"  ({result['win_rate_alone']:.3f} {alone}, {result['win_rate_as_two']:.3f} {as_two})\n"
        f"  points a game  {result['points_per_game']:+.2f}{spread}\n"
        f"  time a move    {result['mean_move_ms']:.2f} ms, and {result['p99_move_ms']:.2f} at p99"
    )

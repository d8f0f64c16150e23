"""`landlord train`: self-play training of the learned bots."""

from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError, as_command_error


def command(
    hours: Annotated[float, typer.Option(min=0.001, help="Core-hours for the whole run.")] = 1.0,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1, help="Train for this many rounds instead, which repeats exactly on a CPU."
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(help="Folder for the run. A checkpoint there is resumed.")
    ] = Path("runs/train"),
    players: Annotated[
        int, typer.Option(min=2, max=4, help="Train for the game for this many players.")
    ] = 3,
    start: Annotated[
        Path | None,
        typer.Option(help="Weights that a new run starts from.", show_default="the shipped ones"),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Begin a new run with untrained weights.")
    ] = False,
    cooldown: Annotated[
        float,
        typer.Option(min=0, max=1, help="The last share of the run, in which learning slows."),
    ] = 0.5,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Seed of a new run.")] = 1,
    cores: Annotated[
        int | None, typer.Option(min=1, max=256, help="Cores to keep busy.", show_default="all")
    ] = None,
) -> None:
    """Train the expert and master bots by self-play.

    Ctrl-C saves a checkpoint and stops; the same command then resumes.
    """
    import math
    import signal
    from importlib.util import find_spec

    from rich.progress import Progress

    from landlord_clients.ai.cores import limit_blas_threads, usable_cores

    if start and from_scratch:
        raise typer.BadParameter("give --start or --from-scratch, not both")
    if not math.isfinite(hours + cooldown):
        raise typer.BadParameter("--hours and --cooldown must be finite numbers")
    if not find_spec("torch"):
        raise CommandError("training needs torch: in the project's folder, pip install '.[train]'")

    limit_blas_threads()
    from landlord_clients.ai.training.run import TrainingPlan, TrainingRun
    from landlord_clients.ai.weights import SHIPPED, Weights

    plan = TrainingPlan(hours, rounds, cooldown, cores or usable_cores())
    with as_command_error(ValueError):
        weights = None if from_scratch else Weights.load(start or SHIPPED[players])
        run = TrainingRun(out, seed, weights, players)
    print(
        f"{f'Resuming the run in {out}' if run.resumed else 'Starting'} from"
        f" {run.effort.games:,} games and {run.effort.core_hours:.2f} core-hours,"
        f" with seed {run.effort.seed}.",
        flush=True,
    )
    stops: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: stops.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    with Progress(transient=True) as progress:
        task = progress.add_task("Training", total=1)
        for report in run.train(plan):
            status = (
                f"{run.effort.core_hours:.3f} core-hours, {run.effort.games:,} games, "
                f"entropy {report.losses['entropy']:.2f}, critic {report.losses['critic']:.3f}"
            )
            progress.update(task, completed=run.done(plan), description=status)
            if report.checkpoint:
                print(f"{status}, wins {report.checkpoint.win_rate:.3f}", flush=True)
            if stops:
                break
    run.save()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if not stops:
        print("The card play is done. Bidding and calibration take a few minutes more.", flush=True)
        run.finish(plan)
    print(f"Saved weights.npz, curve.svg and a checkpoint in {out}.")

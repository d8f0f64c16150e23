"""The parts of `scripts/bench`. Both sides of each comparison are measured in the same run."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks import crowds, peers, serving, startup
from benchmarks.meter import WARM_UP_SECONDS
from harness.processes import LANDLORD

TABLES = 64
"""With 64 tables, 64 moves are in flight, to match the no-op server's 64 calls."""
HUMAN_THINK_SECONDS = 3.0
MOVE = "Engine CPU for a move"


class Figure(NamedTuple):
    """One row of the report: our measurement, and optionally a baseline to compare it with."""

    what: str
    value: float
    unit: str
    baseline_name: str = ""
    baseline: float | None = None


class BenchmarkRun(NamedTuple):
    scratch: Path
    seconds: float
    rounds: int


async def moves(run: BenchmarkRun) -> list[Figure]:
    """Compares the engine's CPU for a move with boardgame.io and with bare gRPC servers."""
    scratch, seconds, rounds = run

    async def ours(**plan: Any) -> serving.ServerMeasurement:
        return await serving.measure(scratch, seconds, tables=TABLES, **plan)

    async def one_round() -> list[float]:
        sockets = await ours(transport="websocket")
        costs = (
            sockets.cost,
            await peers.boardgame_cost(scratch, TABLES, seconds),
            (await ours(own_connections=True)).cost,
            await peers.relay_cost(scratch, TABLES, seconds),
            (await ours()).cost,
            await peers.noop_cost(scratch, TABLES, seconds),
        )
        return [*(cost.cpu_us for cost in costs), *sockets[1:3], sockets.redis_kb_a_game]

    medians = map(median, zip(*[await one_round() for _ in range(rounds)], strict=True))
    socket, boardgame, stream, relay, shared, noop, redis, round_trips, kept = medians
    return [
        Figure(f"{MOVE}, by WebSocket", socket, "µs", "boardgame.io", boardgame),
        Figure(f"{MOVE}, by gRPC stream", stream, "µs", "boardgame.io", boardgame),
        Figure(f"{MOVE}, by gRPC stream", stream, "µs", "its gRPC messages alone", relay),
        Figure(f"{MOVE}, by gRPC, 96 seats to a channel", shared, "µs", "a no-op gRPC call", noop),
        Figure("Redis CPU for a move", redis, "µs"),
        Figure("Redis round trips for a move", round_trips, ""),
        Figure("Redis memory for a finished game", kept, "KB"),
    ]


async def setups(run: BenchmarkRun) -> list[Figure]:
    """Compares the CPU for a move between numbers of replicas, stores and kinds of call."""
    plans: list[dict[str, Any]] = [
        {"transport": "websocket"},
        {"transport": "websocket", "replicas": 3},
        {"transport": "websocket", "embedded": True},
        {},
        {"replicas": 3},
        {"unary": True},
    ]

    async def cpu_us(plan: dict[str, Any]) -> float:
        return (await serving.measure(run.scratch, run.seconds, tables=TABLES, **plan)).cost.cpu_us

    rounds = [[await cpu_us(plan) for plan in plans] for _ in range(run.rounds)]
    socket, sockets, embedded, stream, streams, unary = map(median, zip(*rounds, strict=True))
    return [
        Figure(f"{MOVE} over three replicas, by WebSocket", sockets, "µs", "one", socket),
        Figure(f"{MOVE} over three replicas, by gRPC", streams, "µs", "one", stream),
        Figure(f"{MOVE} on the embedded store", embedded, "µs", "Redis", socket),
        Figure(f"{MOVE} by unary call", unary, "µs", "by stream", stream),
    ]


async def latency(run: BenchmarkRun) -> list[Figure]:
    """Measures p99 latency at the rate that uses half a core. Two short runs find that rate."""
    scratch, seconds, rounds = run
    plan, rate = {"tables": TABLES, "transport": "websocket"}, 1000.0
    for _ in range(2):
        rate = 500_000 / (await serving.measure(scratch, 2, rate=rate, **plan)).cost.cpu_us
    ours, baseline = [], []
    for _ in range(rounds):
        ours.append((await serving.measure(scratch, seconds, rate=rate, **plan)).report.p99_ms)
        baseline.append(
            await peers.boardgame_p99_ms(scratch, TABLES, rate, WARM_UP_SECONDS + seconds)
        )
    what = "p99 there, until all three seats see a move"
    return [
        Figure("Rate at half of a core, by WebSocket", rate, "moves/s"),
        Figure(what, median(ours), "ms", "boardgame.io", median(baseline)),
    ]


async def scale(run: BenchmarkRun) -> list[Figure]:
    """Measures thousands of tables at a human pace.

    The warm-up is long, because the tables' logs and histories take minutes to reach their full
    size.
    """
    pace = {"think": HUMAN_THINK_SECONDS, "warm_up": 21 * run.seconds}
    few = await serving.measure(run.scratch, 3 * run.seconds, tables=300, **pace)
    many = await serving.measure(run.scratch, 3 * run.seconds, tables=3000, **pace)
    bare = await peers.relay_kb_a_table(run.scratch, 3000)
    sockets = await serving.measure(
        run.scratch, run.seconds, tables=1000, transport="websocket", **pace
    )
    memory = "Engine memory for a table"
    what = f"{MOVE} at 3,000 tables and a human pace"
    return [
        Figure(what, many.cost.cpu_us, "µs", "300 tables", few.cost.cpu_us),
        Figure("Redis CPU for a move there", many.redis_cpu_us, "µs"),
        Figure("Redis round trips for a move there", many.round_trips, ""),
        Figure("Redis memory for a table there", many.redis_kb_a_table, "KB"),
        Figure(f"{memory} there", many.server_kb_a_table, "KB", "its gRPC streams alone", bare),
        Figure(f"{memory} by WebSocket, at 1,000 tables", sockets.server_kb_a_table, "KB"),
    ]


async def crowd(run: BenchmarkRun) -> list[Figure]:
    """Compares the CPU for a player in a large queue or tournament with that in a small one."""
    figures = []
    for what, measure, size in (
        ("a ticket, {:,} queued", crowds.ticket_cpu_us, crowds.QUEUED),
        ("an entrant, {:,} entered", crowds.entrant_cpu_us, crowds.ENTERED),
    ):
        sizes = size, size // 10
        rounds = [[await measure(run.scratch, n) for n in sizes] for _ in range(run.rounds)]
        many, few = map(median, zip(*rounds, strict=True))
        what = f"Engine CPU for {what.format(size)}"
        figures.append(Figure(what, many, "µs", "a tenth as many", few))
    return figures


async def games(run: BenchmarkRun) -> list[Figure]:
    """Compares how fast the game engines play random games."""
    from benchmarks import engines

    plays = (
        engines.landlord_rules,
        engines.rlcard,
        engines.simulator,
        engines.batched_environment,
        engines.open_spiel,
    )
    # The first round only fills the engines' caches.
    _, *rounds = [
        [engines.games_a_second(play, run.seconds / 4) for play in plays]
        for _ in range(run.rounds + 1)
    ]
    rules, rlcard, simulator, batched, open_spiel = map(median, zip(*rounds, strict=True))
    return [
        Figure("Random games in `landlord.rules`", rules, "/s", "RLCard", rlcard),
        Figure("Random games in the simulator", simulator, "/s", "OpenSpiel", open_spiel),
        Figure("Random games in `BatchEnv`", batched, "/s", "OpenSpiel", open_spiel),
    ]


async def records(run: BenchmarkRun) -> list[Figure]:
    """Compares the speed of reading record files with protobuf's JSON parser."""
    from benchmarks import record_files

    ours, parser = record_files.games_a_second(run.scratch)
    return [Figure("Records read and checked", ours, "/s", "protobuf's JSON parser alone", parser)]


async def start(run: BenchmarkRun) -> list[Figure]:
    """Measures how long the commands take to start."""
    startup.compile_packages()
    help_time = startup.seconds_until(run.scratch, "Commands", LANDLORD, "--help")
    play_time = startup.seconds_until(run.scratch, "Your turn", LANDLORD, "play", "--plain")
    move_time = startup.seconds_until(run.scratch, "leads", *startup.FIRST_MOVE)
    return [
        Figure("`landlord --help`", help_time, "s"),
        Figure("`landlord play` to the first prompt", play_time, "s"),
        Figure("`expert`'s first move, with nothing compiled", move_time, "s"),
    ]


PARTS: dict[str, Callable[[BenchmarkRun], Awaitable[list[Figure]]]] = {
    part.__name__: part for part in (moves, setups, latency, scale, crowd, games, records, start)
}

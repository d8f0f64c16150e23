"""The comparisons. Both sides of each are measured in turn, in the same run."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import peers, serving, startup

TABLES = 64
"""So 64 moves are in flight, as 64 calls are for the no-op server."""
HUMAN_THINK_SECONDS = 3.0


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    beside: str = ""
    theirs: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    """Targets are for the ratio if there is a peer, and otherwise for the value."""

    @property
    def judged(self) -> float:
        return self.value / self.theirs if self.theirs else self.value

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.judged <= (self.at_most or float("inf"))


class Run(NamedTuple):
    scratch: Path
    seconds: float
    rounds: int


async def moves(run: Run) -> list[Figure]:
    scratch, seconds, rounds = run
    stream, noop, relay, boardgame = [], [], [], []
    for _ in range(rounds):
        stream.append(await serving.measure(scratch, seconds, tables=TABLES))
        noop.append((await peers.noop_cost(scratch, TABLES, seconds)).cpu_us)
        relay.append((await peers.relay_cost(scratch, TABLES, seconds)).cpu_us)
        boardgame.append((await peers.boardgame_cost(scratch, TABLES, seconds)).cpu_us)
    unary = await serving.measure(scratch, seconds, tables=TABLES, unary=True)
    embedded = await serving.measure(scratch, seconds, tables=TABLES, embedded=True)
    spread = await serving.measure(scratch, seconds, tables=TABLES, replicas=3)
    cpu, redis = median(one.cost.cpu_us for one in stream), median(s.redis_cpu_us for s in stream)
    move = "Server CPU for a move"
    return [
        Figure(f"{move}, by stream", cpu, "µs", "boardgame.io", median(boardgame), at_most=0.5),
        Figure(f"{move}, by stream", cpu, "µs", "a no-op gRPC call", median(noop), at_most=1),
        Figure(f"{move}, by stream", cpu, "µs", "its gRPC messages alone", median(relay)),
        Figure("Redis CPU for a move", redis, "µs"),
        Figure("Redis's share of the two", 100 * redis / (cpu + redis), "%"),
        Figure(
            "Redis round trips for a move", median(s.round_trips for s in stream), "", at_most=1
        ),
        Figure(f"{move}, by unary call", unary.cost.cpu_us, "µs", "by stream", cpu),
        Figure(f"{move}, embedded store", embedded.cost.cpu_us, "µs", "Redis", cpu),
        Figure(f"{move}, over three replicas", spread.cost.cpu_us, "µs", "one", cpu),
        Figure(
            "Redis CPU for a move, over three replicas", spread.redis_cpu_us, "µs", "one", redis
        ),
        Figure("Redis memory for a finished game", stream[0].redis_kb_a_game, "KB"),
    ]


async def latency(run: Run) -> list[Figure]:
    scratch, seconds, rounds = run
    peak = (await serving.measure(scratch, seconds, tables=TABLES)).cost.per_second
    ours, noop = [], []
    for _ in range(rounds):
        paced = await serving.measure(scratch, seconds, tables=TABLES, rate=peak / 2)
        ours.append(paced.report.p99_ms)
        noop.append(await peers.noop_p99_ms(scratch, peak / 2, seconds))
    what = "p99 until all three seats see a move, at half of the peak"
    return [
        Figure("Peak, with the clients and Redis on the same cores", peak, "moves/s"),
        Figure(what, median(ours), "ms", "a no-op gRPC call", median(noop), at_most=3),
    ]


async def scale(run: Run) -> list[Figure]:
    """It takes some minutes of play for the tables' logs and histories to reach their size."""
    pace = {"think": HUMAN_THINK_SECONDS, "warm_up": 21 * run.seconds}
    few = await serving.measure(run.scratch, 3 * run.seconds, tables=300, **pace)
    many = await serving.measure(run.scratch, 3 * run.seconds, tables=3000, **pace)
    what = "Server CPU for a move, 3,000 tables at human pace"
    return [
        Figure(what, many.cost.cpu_us, "µs", "300 tables", few.cost.cpu_us, at_most=1.3),
        Figure("Redis CPU for a move there", many.redis_cpu_us, "µs"),
        Figure("Redis round trips for a move there", many.round_trips, "", at_most=1),
        Figure("Redis memory for a table there", many.redis_kb_a_table, "KB", at_most=10),
        Figure("Server memory for a table there", many.server_kb_a_table, "KB", at_most=200),
    ]


async def games(run: Run) -> list[Figure]:
    from benchmarks import engines

    plays = (engines.landlord_rules, engines.rlcard, engines.simulator, engines.open_spiel)
    # The first round only fills the engines' caches.
    _, *rounds = [
        [engines.games_a_second(play, run.seconds / 4) for play in plays]
        for _ in range(run.rounds + 1)
    ]
    rules, rlcard, simulator, open_spiel = map(median, zip(*rounds, strict=True))
    return [
        Figure("Random games in `landlord.rules`", rules, "/s", "RLCard", rlcard, at_least=10),
        Figure("Random games in the simulator", simulator, "/s", "OpenSpiel", open_spiel, None, 10),
    ]


async def start(run: Run) -> list[Figure]:
    startup.compile_packages()
    help_time = startup.seconds_until(run.scratch, "Commands", "--help")
    play_time = startup.seconds_until(run.scratch, "Your turn", "play", "--plain")
    return [
        Figure("`landlord --help`", help_time, "s", at_most=0.3),
        Figure("`landlord play` to the first prompt", play_time, "s", at_most=2),
    ]


PARTS: dict[str, Callable[[Run], Awaitable[list[Figure]]]] = {
    part.__name__: part for part in (moves, latency, scale, games, start)
}

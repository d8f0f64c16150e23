"""Measures how a flood of highly compressed requests affects the latency of games, on loopback.

python -m benchmarks.flood    (needs redis-server on PATH)
"""

import asyncio
import gc
import gzip
import multiprocessing
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import urlsplit

import grpc
import uvloop

from harness.processes import Serve
from harness.redis import RedisServer
from landlord_clients.load import Plan, Progress, run_load
from landlord_clients.sdk import Client

SECONDS, CALLERS, MOST_REQUESTS = 8, 32, 100_000
MOVES_A_SECOND, TABLES = 300, 30
PLAY, CLASSIFY = "/landlord.v1.GameService/Play", "/landlord.v1.RulesService/Classify"


def gzipped_cards(count: int, depth: int) -> bytes:
    listed = b"[%s]" % b",".join([b"{}"] * count)
    return gzip.compress(b'{"cards":' * depth + listed + b"}" * depth)


FLOODS = {
    "260 KB of JSON, no token": (PLAY, gzipped_cards(86_000, 2), False),
    "the same, from a guest": (PLAY, gzipped_cards(86_000, 2), True),
    "the same, to an open method": (CLASSIFY, gzipped_cards(86_000, 3), False),
    "as much JSON as that method parses": (CLASSIFY, gzipped_cards(80, 3), False),
    "260 KB by gRPC, to an open method": (CLASSIFY, None, False),
}


async def flood(name: str, url: str, target: str, token: str) -> Counter[str]:
    """Sends requests from many callers, each without a pause. Returns the answers by status."""
    path, body, signed_in = FLOODS[name]
    answers, budget, address = Counter[str](), iter(range(MOST_REQUESTS)), urlsplit(url)

    async def by_http(body: bytes) -> None:
        login = f"authorization: Bearer {token}\r\n" if signed_in else ""
        head = (
            f"POST {path} HTTP/1.1\r\nhost: {address.netloc}\r\ncontent-type: application/json\r\n"
            f"content-encoding: gzip\r\ncontent-length: {len(body)}\r\n{login}\r\n"
        )
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        try:
            for _ in budget:
                writer.write(head.encode() + body)
                answers[(await reader.readuntil(b"\r\n0\r\n\r\n"))[9:12].decode()] += 1
        finally:
            writer.close()

    async def by_grpc(channel: grpc.aio.Channel) -> None:
        for _ in budget:
            call = channel.unary_unary(path)(b"\n\0" * 130_000, compression=grpc.Compression.Gzip)
            answers[(await call.code()).name] += 1

    async with grpc.aio.insecure_channel(target, [("grpc.enable_http_proxy", 0)]) as channel:
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                await asyncio.gather(
                    *(by_http(body) if body else by_grpc(channel) for _ in range(CALLERS))
                )
    return answers


def run_flood(name: str, url: str, target: str, token: str) -> Counter[str]:
    return uvloop.run(flood(name, url, target, token))


class P99(NamedTuple):
    """The 99th percentile of latency, in milliseconds."""

    typical_second: float
    whole_run: float


async def p99_ms(server: Serve, start_flood: Callable[[], object] = lambda: None) -> P99:
    """Measures latency under a steady load. `start_flood` is called when the moves begin."""
    starts = [start_flood]

    def on_progress(progress: Progress) -> None:
        if starts and progress.phase == "playing":
            starts.pop()()

    plan = Plan(targets=server.target, tables=TABLES, rate=MOVES_A_SECOND, seconds=SECONDS)
    report = await run_load(plan, on_progress)
    if not report.ok or not report.p99_ms:
        raise RuntimeError(f"the run is not valid: {report.faults()}")
    return P99(median(each.p99_ms for each in report.timeline if each.p99_ms), report.p99_ms)


async def measure(server: Serve, flooder: ProcessPoolExecutor) -> None:
    async def during_flood(name: str, token: str) -> tuple[P99, Counter[str]]:
        floods = []
        p99 = await p99_ms(
            server,
            lambda: floods.append(
                flooder.submit(run_flood, name, server.url, server.target, token)
            ),
        )
        return p99, await asyncio.wrap_future(floods[0])

    await asyncio.wrap_future(flooder.submit(gzipped_cards, 1, 1))
    baseline = [await p99_ms(server)]
    async with Client(server.target) as guest:
        flooded = {name: await during_flood(name, guest.token) for name in FLOODS}
    baseline.append(await p99_ms(server))
    base = P99(*map(mean, zip(*baseline, strict=True)))
    print("| flood | answers | p99 of a typical second | p99 of the whole run |\n|---|---|--:|--:|")
    for name, (p99, answers) in {"none": (base, Counter[str]()), **flooded}.items():
        counts = ", ".join(f"{count:,} × {code}" for code, count in answers.items())
        cells = (f"{ms:.1f} ms, {ms / usual:.2f}×" for ms, usual in zip(p99, base, strict=True))
        print(f"| {name} | {counts} | {' | '.join(cells)} |")


def main() -> None:
    # A garbage collection in this process would be measured as server latency.
    gc.disable()
    with (
        tempfile.TemporaryDirectory() as scratch,
        RedisServer(Path(scratch)) as redis,
        Serve(Path(scratch), "--redis", redis.url, "--bot-service", "unix:unused.sock") as server,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as flooder,
    ):
        uvloop.run(measure(server, flooder))


if __name__ == "__main__":
    main()

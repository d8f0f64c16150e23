"""Games leave nothing behind. With FAULTS=soak there are 20,000, and memory must stay flat too."""

import re
import sys
from contextlib import suppress

import psutil
import pytest

from harness.processes import Process
from harness.waiting import eventually
from landlord_clients.load import Plan, run_load
from tests.faults import scale

GAMES, TABLES = (20_000, 200) if scale.SOAK else (12, 4)
RETENTION_SECONDS = 240
"""Long enough that a round's records are still there when the round is audited."""
PERMANENT_KEYS = re.compile(rb":(pulse:pulse|feed-marks:all)$")
"""The keys that every store has: the heartbeat, and the mark of how far the feed is trimmed."""

LANDLORD_WITH_A_FAST_CLOCK = """
import time
from landlord_clients.cli import main

real_time, start = time.time_ns, time.time_ns()
time.time_ns = lambda: start + 500 * (real_time() - start)
main()
"""


@pytest.mark.timeout(6 * 3600 if scale.SOAK else 240)
async def test_games_that_pass_the_audit_leave_no_keys_behind(
    redis, start_replicas, no_bots, tmp_path
):
    flags = ["--redis", redis.url]
    for kind in "table", "record", "guest":
        flags += f"--{kind}-retention", RETENTION_SECONDS
    [server] = await start_replicas(*flags, count=1)
    games, megabytes = 0, []
    while games < GAMES:
        plan = Plan(
            targets=server.target, tables=TABLES, seconds=None, games=2 * TABLES, seed=games
        )
        report = await run_load(plan)
        assert (report.faults(), report.errors) == ([], 0)
        assert report.audited_moves > 0
        games += report.games_finished
        megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        print(
            f"{games:,} games: {megabytes[-1]:.1f} MB, {redis.client.dbsize():,} keys", flush=True
        )
    assert redis.client.keys("*:doc:record:*")

    if scale.SOAK:
        assert megabytes[-1] < 1.05 * megabytes[len(megabytes) // 3]
        await check_that_every_key_expires(redis, server, 3 * RETENTION_SECONDS + 60)
    else:
        # The short form does not wait for minutes. A server whose clock runs fast takes over.
        assert server.stop() == 0
        command = sys.executable, "-P", "-c", LANDLORD_WITH_A_FAST_CLOCK, "serve", "--port", 0
        with Process(tmp_path, *command, *no_bots, *flags) as successor:
            successor.await_output("Play in a browser")
            await check_that_every_key_expires(redis, successor, 60)
    assert "Traceback" not in server.log


async def check_that_every_key_expires(redis, server, patience):
    def keys_left():
        return [key for key in redis.client.scan_iter(count=1000) if not PERMANENT_KEYS.search(key)]

    # The assertion below names the keys, which a failure of `eventually` would not.
    with suppress(AssertionError):
        await eventually(lambda: redis.client.dbsize() < 100 and not keys_left(), patience=patience)
    assert keys_left() == []
    assert "Traceback" not in server.log

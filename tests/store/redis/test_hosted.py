"""Hosted services, imitated by a real Redis without the commands that each is known to lack."""

import re
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from harness.redis import RedisServer
from harness.waiting import eventually, wait_until
from landlord.store import StoreError, open_store
from tests.store.writes import listening, put

MANUAL = Path(__file__).parents[3] / "docs" / "redis.md"
SHARDED = "SPUBLISH SSUBSCRIBE SUNSUBSCRIBE"
# By the name in the manual's table: the missing commands, and whether there is a replica.
SERVICES = {
    "Amazon ElastiCache, with a replica": ("CONFIG WAITAOF", True),
    "Amazon ElastiCache Serverless": ("CONFIG WAIT WAITAOF", True),
    "Google Memorystore, Standard Tier": ("CONFIG CLIENT COMMAND WAITAOF", True),
    "Tencent Cloud, with a replica": (f"CONFIG WAITAOF {SHARDED}", True),
    "Alibaba Cloud, standard or direct connection": ("CONFIG WAITAOF", True),
    "Any of these without a replica": ("CONFIG WAITAOF", False),
}


@contextmanager
def hosted(directory, missing, *config, replica=False, aof=False):
    with RedisServer(directory) as stock:
        present = [name for name in missing.split() if stock.run("COMMAND", "INFO", name)[0]]
    removals = [f'rename-command {name} ""' for name in present]
    with ExitStack() as running:
        master = running.enter_context(RedisServer(directory, *removals, *config, aof=aof))
        if replica:
            follow = f"replicaof 127.0.0.1 {master.port}"
            running.enter_context(RedisServer(directory, follow, aof=False))
            wait_until(master.replicas_online)
        yield master


async def refusal(url, durability="auto"):
    with pytest.raises(StoreError) as raised:
        await open_store(redis=url, durability=durability)
    assert "unknown command" not in str(raised.value)
    return str(raised.value)


async def assert_serves(opened, url, durability, key):
    here, there = [await opened(url, durability=durability) for _ in range(2)]
    heard = await listening(here, key)
    document = await put(there, key, await here.load(key), notify=True)
    await eventually(lambda: any(notice and notice.document == document for notice in heard))


def advised(advice):
    return re.findall(r"--durability ([a-z+]+)", advice)


@pytest.mark.parametrize("service", SERVICES)
async def test_a_renter_is_advised_the_setting_in_the_manual_and_it_works(
    tmp_path, opened, key, service
):
    missing, replica = SERVICES[service]
    setting = re.search(rf"\| {service} \|.*?\| `([a-z+]+)`", MANUAL.read_text())[1]
    with hosted(tmp_path, missing, replica=replica) as redis:
        advice = await refusal(redis.url)
        assert "redis-server" not in advice
        assert "provider's console" in advice
        assert advised(advice)[0] == setting
        await assert_serves(opened, redis.url, setting, key)


@pytest.mark.parametrize("missing", [SHARDED, "WAIT", "WAITAOF", f"WAIT WAITAOF {SHARDED}"])
async def test_a_redis_that_syncs_serves_by_default_without_these(tmp_path, opened, key, missing):
    with hosted(tmp_path, missing, replica=True, aof=True) as redis:
        await assert_serves(opened, redis.url, "auto", key)


async def test_a_setting_that_needs_a_missing_command_is_refused_and_not_advised(tmp_path):
    with hosted(tmp_path, "WAIT WAITAOF", "appendfsync everysec", replica=True, aof=True) as redis:
        assert "has no WAIT command" in await refusal(redis.url, "replica")
        for durability in ("auto", "aof", "replica", "aof+replica"):
            assert advised(await refusal(redis.url, durability)) == ["none"]


async def test_a_sync_that_cannot_be_seen_is_taken_on_the_operators_word(tmp_path, opened, key):
    with hosted(tmp_path, "CONFIG WAITAOF", aof=True) as redis:
        assert advised(await refusal(redis.url)) == ["aof", "none"]
        await assert_serves(opened, redis.url, "aof", key)


async def test_a_redis_without_scripts_is_refused_with_that_cause(tmp_path):
    with hosted(tmp_path, "EVAL", aof=True) as redis, pytest.raises(StoreError) as raised:
        await open_store(redis=redis.url)
    assert "needs 7.0 or later, with EVAL allowed" in str(raised.value)

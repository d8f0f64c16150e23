"""The alert rules and the dashboard, against what a running engine reports."""

import asyncio
import json
import re

import yaml
from prometheus_client.parser import text_string_to_metric_families

from harness.redis import RedisServer
from landlord.rpc.process.metrics import Metrics
from landlord.store import open_store
from tests.support.stores import on_redis


def reported(metrics):
    families = text_string_to_metric_families(metrics.report().decode())
    return [sample for family in families for sample in family.samples]


async def measure(metrics, store):
    watching = asyncio.create_task(metrics.watch_memory(store))
    while b"landlord_redis_full_ratio" not in metrics.report():
        await asyncio.sleep(0.01)
    watching.cancel()


async def test_a_metric_says_how_full_redis_is(tmp_path):
    with RedisServer(tmp_path, "maxmemory 20mb") as redis:
        # In pieces, since Redis 7.0 keeps a buffer as large as the largest write.
        for piece in range(110):
            redis.client.set(f"ballast {piece}", bytes(100_000))
        store, metrics = await open_store(redis=redis.url), Metrics()
        await measure(metrics, store)
        await store.close()

    values = {sample.name: sample.value for sample in reported(metrics)}
    assert 0.5 < values["landlord_redis_full_ratio"] < 1
    assert values["landlord_redis_used_bytes"] == values["landlord_redis_full_ratio"] * (20 << 20)


@on_redis
async def test_alerts_and_panels_ask_only_for_what_is_reported_and_miss_nothing(engine, deploy):
    metrics = engine.services.metrics
    await engine.sign_in()
    metrics.bots_up.labels("novice").set(1)
    metrics.count_bot_call("novice", "answered")
    await engine.services.take_census()
    await measure(metrics, engine.store)
    labels = {one.name: {"instance", *one.labels} for one in reported(metrics)}

    (rule_file,) = yaml.safe_load((deploy / "prometheus.yml").read_text())["rule_files"]
    rules = yaml.safe_load((deploy / rule_file).read_text())["groups"][0]["rules"]
    panels = json.loads((deploy / "dashboard.json").read_text())["panels"]
    drawn = [target["expr"] for panel in panels for target in panel["targets"]]
    for query in (*drawn, *(rule["expr"] for rule in rules)):
        for name in re.findall(r"landlord_\w+", query):
            asked = re.findall(r"(\w+)=", query) + re.findall(r"by \((.*?)\)", query)
            assert set(", ".join(asked).split(", ")) - {""} <= labels[name], query
    families = {re.sub("_(bucket|count|sum|created|total)$", "", name) for name in labels}
    assert all(name in str(drawn) for name in families if name.startswith("landlord_"))
    assert f"./{rule_file}:/etc/prometheus/{rule_file}" in (deploy / "compose.yaml").read_text()

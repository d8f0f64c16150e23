"""A Redis that cannot serve is refused at once, with advice and without the password."""

import pytest

from landlord.store import StoreError, open_store
from landlord.store.redis.url import Node, parse_url
from tests.store.changes import put
from tests.support.ports import free_port
from tests.support.redis import RedisServer, has_waitaof


async def refusal(url, **options):
    with pytest.raises(StoreError) as raised:
        await open_store(redis=url, **options)
    assert "hunter2" not in str(raised.value)
    return str(raised.value)


def test_a_url_gives_its_nodes_logins_and_database():
    url = parse_url("redis+sentinel://ann:p%40ss+@w@a,[::1]:7/my%20master/3?sentinel_password=s%26")
    assert url.nodes == (Node("a", 26379), Node("::1", 7))
    assert (url.master_name, url.database) == ("my master", 3)
    assert (url.login, url.sentinel_login) == ((b"ann", b"p@ss+@w"), (b"s&",))
    assert "p@ss" not in repr(url)
    assert parse_url("redis://secret@a/").login == parse_url("redis://:secret@a").login


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:6379",
        "http://:hunter2@localhost",
        "redis://",
        "redis://:hunter2",
        "redis://hunter2:1/2@localhost",
        "redis://:hunter2#@localhost",
        "redis://:hunter2@localhost:99999",
        "redis://localhost/hunter2",
        "redis://localhost,localhost",
        "redis://localhost?password=hunter2",
        "redis://localhost?ssl_ca_certs=ca.pem",
        "redis+sentinel://:hunter2@localhost",
        "redis+cluster://localhost/1",
    ],
)
def test_a_malformed_url_is_shown_the_right_form(url):
    with pytest.raises(StoreError, match=r"malformed.*Write redis") as raised:
        parse_url(url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("form", ["redis://{}", "redis+sentinel://{}/m", "redis+cluster://{}"])
async def test_a_redis_that_is_down_is_named(form):
    address = f"127.0.0.1:{free_port()}"
    assert f"cannot reach Redis at {address}" in await refusal(form.format(f":hunter2@{address}"))


async def test_a_wrong_missing_or_needless_password_is_told_apart(server, opened, key):
    assert "asks for none" in await refusal(f"redis://:hunter2@{server.address}")
    server.run("ACL", "SETUSER", "ann", "on", ">right", "~lw:*", "&lw:*", "+@all", "-@dangerous")
    server.run("CONFIG", "SET", "requirepass", "other")
    assert "needs a password" in await refusal(server.url)
    assert "refused the password" in await refusal(f"redis://:hunter2@{server.address}")
    assert "refused the password" in await refusal(f"redis://ann:hunter2@{server.address}")
    await put(await opened(f"redis://ann:right@{server.address}"), key, notify=True)


async def test_the_wrong_kind_of_url_is_corrected(servers):
    plain, sentinel, cluster = map(servers, ("standalone", "sentinel", "cluster"))
    assert "write redis://" in await refusal(f"redis+cluster://{plain.address}")
    assert "write redis://" in await refusal(f"redis+sentinel://{plain.address}/m")
    assert "no database 99" in await refusal(f"{plain.url}/99")
    assert "write redis+cluster://" in await refusal(cluster.servers[0].url)
    assert "write redis+sentinel://" in await refusal(sentinel.sentinels[0].url)
    assert "is a replica" in await refusal(sentinel.servers[1].url)
    assert "no master called 'x'" in await refusal(sentinel.url.replace("/landlord?", "/x?"))


async def test_tls_is_verified(servers):
    url = servers("sentinel").servers[0].url
    bare = url.partition("?")[0]
    assert "is not trusted" in await refusal(bare)
    assert "PEM files" in await refusal(f"{bare}?ssl_ca_certs=absent.pem")
    assert "TLS (rediss)" in await refusal(bare.replace("rediss", "redis"))


async def test_one_live_seed_is_enough(servers, opened, key):
    for kind in ("sentinel", "cluster"):
        await put(await opened(servers(kind).url.replace("@", f"@127.0.0.1:{free_port()},")), key)


async def test_a_durability_that_redis_cannot_give_is_refused(server, tmp_path):
    assert "needs a replica" in await refusal(server.url, durability="replica")
    advice = "appendonly yes" if has_waitaof() else "needs WAITAOF"
    assert advice in await refusal(server.url, durability="aof")
    hidden = ['rename-command WAITAOF ""'] if has_waitaof() else []
    with RedisServer(tmp_path, *hidden, aof=True) as without:
        assert "WAITAOF" in await refusal(without.url, durability="aof")


@pytest.mark.parametrize(
    ("policy", "warns"), [("allkeys-lru", True), ("volatile-lru", False), ("noeviction", False)]
)
async def test_an_eviction_policy_that_can_drop_games_is_warned_of(
    server, opened, caplog, policy, warns
):
    server.run("CONFIG", "SET", "maxmemory-policy", policy)
    await opened(server.url)
    assert (f"eviction policy {policy}" in caplog.text) == warns

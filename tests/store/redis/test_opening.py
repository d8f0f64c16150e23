"""A Redis that cannot serve is refused at once, with advice and without the password."""

import re
import tempfile
from pathlib import Path

import pytest

from harness.ports import free_port
from harness.redis import RedisSentinel, RedisServer, has_waitaof
from harness.waiting import eventually
from landlord.store import StoreError, open_store
from landlord.store.redis.url import Node, parse_url
from tests.store.writes import listening, put

MANUAL = Path(__file__).parents[3] / "docs" / "redis.md"


def documented_acl(sentinel=False):
    rules = re.search("An ACL user needs `(.*?)`", MANUAL.read_text())[1].split()
    return rules if sentinel or has_waitaof() else [*rules, "+config|get"]


async def refusal(url, **options):
    with pytest.raises(StoreError) as raised:
        await open_store(redis=url, **options)
    assert "hunter2" not in str(raised.value)
    return str(raised.value)


def test_a_url_gives_its_nodes_logins_and_database():
    url = parse_url(
        "redis+sentinel://ann:p%40ss+@w@a,[::1]:7/my%20master/3?sentinel_password=s%26+"
    )
    assert url.nodes == (Node("a", 26379), Node("::1", 7))
    assert (url.master_name, url.options["db"]) == ("my master", 3)
    assert (url.options["username"], url.options["password"]) == ("ann", "p@ss+@w")
    assert url.sentinel_login == {"password": "s&+"}
    assert "p@ss" not in repr(url)
    assert parse_url("redis://:[a]：b@c").options["password"] == "[a]：b"


async def test_the_urls_of_redis_py_work(tmp_path, opened, key):
    # A socket's path has to be short.
    with (
        tempfile.TemporaryDirectory() as short,
        RedisServer(tmp_path, f"unixsocket {short}/r.sock", password="p@ss") as server,
    ):
        options = "protocol=3&decode_responses=true&socket_timeout=0.001&max_connections=1"
        here = await opened(f"unix://:p%40ss@{short}/r.sock?db=2")
        there = await opened(f"redis://{server.address}?db=2&password=p@ss&{options}")
        heard = await listening(here, key)
        document = await put(there, key, body=b"\xff", notify=True)
        assert await there.load(key) == (await eventually(lambda: heard))[0].document == document
        assert f"cannot reach Redis at {short}/no" in await refusal(f"unix://{short}/no")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:6379",
        "http://:hunter2@localhost",
        "unix://",
        "redis://ann:1?hunter2@localhost",
        "redis://:hunter2",
        "redis://hunter2:1/2@localhost",
        "redis://:hunter2#@localhost",
        "redis://:hunter2@localhost:99999",
        "redis://localhost/hunter2",
        "redis://localhost,localhost",
        "redis://localhost?passwd=hunter2",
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
    assert "asks for no password" in await refusal(f"redis://:hunter2@{server.address}")
    server.run("ACL", "SETUSER", "ann", "on", ">right", *documented_acl())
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


@pytest.mark.parametrize("lack", ["resetchannels", "-@pubsub", "-@scripting", "resetkeys", "-info"])
async def test_a_user_who_lacks_a_right_is_refused_at_the_start(server, lack):
    server.run("ACL", "SETUSER", "ann", "on", ">hunter2", *documented_acl(), lack)
    advice = "+info +config|get" if lack == "-info" else "needs `~lw:* &lw:* +@all"
    assert advice in await refusal(f"redis://ann:hunter2@{server.address}")


async def test_the_documented_user_works_behind_sentinel(tmp_path, opened, key):
    with RedisSentinel(tmp_path, replicas=0) as redis:
        [master], [sentinel] = redis.servers, redis.sentinels
        url = redis.url.replace("://", "://ann:hunter2@")
        master.run("ACL", "SETUSER", "ann", "on", ">hunter2", *documented_acl())
        # At first the Sentinel knows no such user, and asks for none.
        first = await put(await opened(url), key)
        sentinel.run("ACL", "SETUSER", "ann", "on", ">hunter2", *documented_acl(sentinel=True))
        sentinel.run("ACL", "SETUSER", "default", "resetpass", ">other")
        assert await (await opened(url)).load(key) == first
        sentinel.run("ACL", "SETUSER", "ann", "-info")
        assert "+sentinel|get-master-addr-by-name" in await refusal(url)

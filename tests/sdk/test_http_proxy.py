import socket

import pytest

from landlord_clients.sdk import Client
from landlord_clients.sdk._replica import _is_local


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_call_to_this_machine_does_not_go_to_the_proxy(engine, monkeypatch, host):
    port = (await engine.listen()).partition(":")[2]
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        for name in ("grpc_proxy", "https_proxy", "http_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{shut.getsockname()[1]}")
        for name in ("no_grpc_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        async with Client(f"{host}:{port}") as client:
            assert (await client.create_table()).id


def test_only_this_machine_is_local():
    for host in ("127.1.2.3", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0", "LocalHost", "a.localhost"):
        assert _is_local(f"{host}:1")
    for host in ("192.0.2.1", "[2001:db8::1]", "localhost.example", "notlocalhost"):
        assert not _is_local(f"{host}:1")

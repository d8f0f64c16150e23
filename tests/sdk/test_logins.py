import os
import stat

import pytest

from landlord_clients.sdk import SavedLogin


async def test_a_saved_login_is_the_same_player_next_time(connect, target, tmp_path):
    first = await connect(target, name="Ann", login=SavedLogin(target, tmp_path))
    second = await connect(target, login=SavedLogin(target, tmp_path))
    assert (second.player.player_id, second.player.name) == (first.player.player_id, "Ann")


async def test_a_login_that_the_server_has_forgotten_is_replaced(connect, target, tmp_path):
    login = SavedLogin(target, tmp_path)
    login.save("expired")
    client = await connect(target, login=login)
    assert login.load() == client.token != "expired"


def test_each_server_has_a_private_file_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("LANDLORD_LOGINS", str(tmp_path / "logins"))
    servers = ["a:1,b:2", "a-1,b-2", "../../服务器"]
    for number, server in enumerate(servers):
        SavedLogin(server).save(f"token{number}")
    assert [SavedLogin(server).load() for server in servers] == ["token0", "token1", "token2"]
    assert SavedLogin("b:2, a:1").load() == "token0"
    assert SavedLogin("c:3").load() is None
    modes = [stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "logins").iterdir()]
    assert modes == [0o600] * 3


def test_a_write_that_fails_leaves_the_old_login(tmp_path, monkeypatch):
    login = SavedLogin("a:1", tmp_path)
    login.save("old")

    def full(_):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space"):
        login.save("new")
    assert (login.load(), list(tmp_path.iterdir())) == ("old", [login.path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_reads_however_an_editor_saved_it(tmp_path, encoding):
    login = SavedLogin("a:1", tmp_path)
    login.path.write_bytes('{\r\n "token": "t0k",\r\n "version": 1\r\n}\r\n'.encode(encoding))
    assert login.load() == "t0k"


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "Delete it"),
        (b"\xff\x00\x01", "Delete it"),
        (b"[" * 100_000, "Delete it"),
        (b'{"version": 1, "token": 7}', "needs a version and a token"),
        (b'{"version": 1, "token": "a\\nb"}', "needs a version and a token"),
        (b'{"version": 2}', "later release"),
    ],
    ids=["empty", "binary", "nested", "number", "line break", "newer"],
)
def test_a_damaged_or_newer_file_is_named_and_kept(tmp_path, content, advice):
    login = SavedLogin("a:1", tmp_path)
    login.path.write_bytes(content)
    with pytest.raises(ValueError, match=advice) as failed:
        login.load()
    assert str(login.path) in str(failed.value)
    assert login.path.read_bytes() == content

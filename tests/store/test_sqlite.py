import asyncio
import sqlite3
import stat
import sys
import threading
from contextlib import closing

import pytest

from harness.processes import Process
from harness.waiting import eventually
from landlord.store import Key, StoreError, StoreInUseError, open_store
from landlord.store.sqlite.file import FILE_NAME
from tests.store.writes import history, logged, put

COMMITTER = """
import asyncio, pathlib, sys
from landlord.store import Write, Key, open_store

async def main():
    store = await open_store(data=pathlib.Path(sys.argv[1]))
    document = None
    for version in range(1, 1_000_000):
        mark = b"%d" % version
        [document] = await store.commit(Write(Key("table", "t"), document, mark, entry=mark))
        print(version, flush=True)

asyncio.run(main())
"""


async def test_a_second_process_is_refused_until_the_first_dies_and_then_finds_all(
    opened, tmp_path
):
    with Process(tmp_path, sys.executable, "-c", COMMITTER, tmp_path) as committer:
        committer.await_output(r"\b300\n")
        with pytest.raises(StoreInUseError, match=r"another process .* --redis"):
            await open_store(data=tmp_path)
    acknowledged = int(committer.output.split()[-1])

    store, key = await opened(data=tmp_path), Key("table", "t")
    version = (await store.load(key)).version
    assert version >= acknowledged
    entries = await store.read_log(key, 1, version + 1)
    assert [int(entry.body) for entry in entries] == list(range(1, version + 1))


async def test_a_refused_opening_leaves_the_holder_its_lock(opened, tmp_path):
    await opened(data=tmp_path)
    with pytest.raises(StoreInUseError):
        await open_store(data=tmp_path)
    with Process(tmp_path, sys.executable, "-c", COMMITTER, tmp_path) as committer:
        committer.await_output("StoreInUseError")


async def test_the_files_are_private_to_their_user(opened, tmp_path, key):
    data = tmp_path / "new" / "数据 ?#"
    await put(await opened(data=data), key)
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in data.iterdir()} == {0o600}


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def overwrite_a_page(file):
    content = file.read_bytes()
    file.write_bytes(content[:4096] + b"\xff" * 4096 + content[8192:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_bytes(b"not a database" * 99), "corrupt: restore it"),
        (lambda file: file.write_bytes(file.read_bytes()[:10_000]), "corrupt: restore it"),
        (overwrite_a_page, "corrupt: restore it"),
        (lambda file: run_sql(file, "PRAGMA user_version = 2"), "format 2.*upgrade"),
        (lambda file: run_sql(file, "PRAGMA application_id = 0"), "another program"),
    ],
)
async def test_a_file_that_cannot_be_read_is_refused_and_left_alone(tmp_path, key, spoil, message):
    store = await open_store(data=tmp_path)
    await history(store, key, 3)
    await store.close()
    spoil(file := tmp_path / FILE_NAME)
    content = file.read_bytes()
    with pytest.raises(StoreError, match=message):
        await open_store(data=tmp_path)
    assert file.read_bytes() == content


async def test_a_file_is_not_a_data_directory(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"it is a file.*--data"):
        await open_store(data=file)


async def test_a_commit_that_fills_the_disk_is_not_half_applied(opened, tmp_path, key):
    store = await opened(data=tmp_path)
    [first] = await history(store, key, 1)
    store._database.execute("PRAGMA max_page_count = 20")
    with pytest.raises(StoreError, match="full"):
        await put(store, key, first, entry=bytes(200_000))
    assert (await store.load(key), await logged(store, key)) == (first, [b"1"])
    await put(store, key, first, entry=b"2")


class Disk:
    """Stands between a store and its database, and holds each commit until it is let through."""

    def __init__(self, store):
        self._database, store._batches._database = store._database, self
        self.commits, self.open, self.failure = 0, threading.Event(), None

    def __getattr__(self, name):
        return getattr(self._database, name)

    def commit(self):
        self.commits += 1
        assert self.open.wait(60)
        if self.failure:
            raise self.failure
        self._database.commit()


@pytest.mark.parametrize(("durability", "level"), [("auto", 2), ("none", 1)])
async def test_every_commit_is_synced_unless_the_data_is_throwaway(
    opened, tmp_path, durability, level
):
    store = await opened(data=tmp_path, durability=durability)
    assert store._database.execute("PRAGMA synchronous").fetchone() == (level,)


async def test_nobody_learns_of_a_commit_before_its_sync_and_those_that_wait_share_the_next(
    opened, tmp_path, key
):
    store = await opened(data=tmp_path)
    disk = Disk(store)
    calls = [asyncio.create_task(call) for call in (put(store, key), store.load(key))]
    await eventually(lambda: disk.commits)
    calls += [asyncio.create_task(put(store, Key("table", str(n)))) for n in range(50)]
    done, _ = await asyncio.wait(calls, timeout=0.05)
    disk.open.set()
    assert not done
    committed, loaded, *_ = await asyncio.gather(*calls)
    assert (loaded, disk.commits) == (committed, 2)


async def test_a_sync_that_fails_acknowledges_nothing(opened, tmp_path, key):
    store = await opened(data=tmp_path)
    disk = Disk(store)
    disk.failure = sqlite3.OperationalError("disk I/O error")
    disk.open.set()
    errors = await asyncio.gather(put(store, key), store.load(key), return_exceptions=True)
    assert [type(error) for error in errors] == [StoreError, StoreError]
    assert await store.load(key) is None


async def test_a_commit_that_fails_does_not_take_its_neighbours_with_it(opened, tmp_path):
    store, keys = await opened(data=tmp_path), [Key("table", name) for name in "abc"]
    store._database.execute("PRAGMA max_page_count = 20")
    sizes = zip(keys, (1, 200_000, 1), strict=True)
    before, failed, after = await asyncio.gather(
        *(put(store, key, entry=bytes(size)) for key, size in sizes), return_exceptions=True
    )
    assert isinstance(failed, StoreError)
    assert [await store.load(key) for key in keys] == [before, None, after]

import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from landlord.store import Key, StoreError, StoreInUseError, open_store
from landlord.store.sqlite.file import FILE_NAME
from tests.store.changes import history, logged, put
from tests.support.processes import Process

COMMITTER = """
import asyncio, pathlib, sys
from landlord.store import Change, Key, open_store

async def main():
    store = await open_store(data=pathlib.Path(sys.argv[1]))
    document = None
    for version in range(1, 1_000_000):
        mark = b"%d" % version
        [document] = await store.commit(Change(Key("table", "t"), document, mark, entry=mark))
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

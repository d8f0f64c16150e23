import asyncio
import gzip
import stat
import tracemalloc

import pytest
import redis

from harness.redis import RedisCluster, RedisServer
from landlord.backup import BackupError, back_up, copying, file, restore
from landlord.formats import FORMAT_VERSION
from landlord.rules import Choice
from landlord.store import Document, Entry, Key, Ranking, StoreError, open_store
from landlord.store.contents import DocumentItem, IdempotencyItem, LogItem
from landlord.store.redis.contents import Contents
from landlord.v1 import game_pb2
from tests.formats.samples import answer, read_json, running
from tests.formats.test_samples import SAMPLES, narrowed
from tests.formats.test_samples import restore as unpack_sample
from tests.support.games import fill_table, make_move, on_turn, play_out, view_of
from tests.support.scenarios import passing_bot
from tests.support.stores import on_both_stores


@pytest.fixture(autouse=True)
def short_silence(monkeypatch):
    monkeypatch.setattr(copying, "ENGINE_CHECK_SECONDS", 0.01)


@pytest.fixture
def empty(store_url, tmp_path):
    return store_url or tmp_path / "restored"


def options(store):
    return {"redis": store} if isinstance(store, str) else {"data": store}


def made_up(path, tables):
    """A backup of that many tables, with one log and one ranked set of the same length."""
    with file.writing(path) as write:
        write(DocumentItem(Key("feed", "0"), Document(tables + 7, b"12345678", b""), None))
        for n in range(tables):
            write(LogItem(Key("feed", "0"), Entry(n + 8, b"%8d" % n, bytes(500))))
        for n in range(tables):
            write(
                DocumentItem(
                    key := Key("table", f"{n}.a:b"), Document(1, b"12345678", bytes(500)), n
                )
            )
            write(IdempotencyItem(key, b"\0\xff", 1))
            write(Ranking(Key("leaders", "all"), f"m {n}", n // 7 / 3))
    return path


def contents(path):
    return sorted(map(repr, file.read(path)))


async def test_a_game_in_play_moves_to_redis_and_back_with_a_new_clock(redis_url, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    async with running(data=tmp_path / "old") as engine:
        table_id, players = await fill_table(engine)
        caller, view = await on_turn(table_id, players)
        called = await make_move(caller, view, Choice.CALL, request_id="once")
        await back_up(first, tmp_path / "old")
        await play_out(engine, table_id, players, passing_bot)
    await restore(first, redis_url)
    await back_up(second, redis_url)
    await restore(second, tmp_path / "new")
    assert contents(first) == contents(second)
    assert stat.S_IMODE(first.stat().st_mode) == 0o600

    for store in (redis_url, tmp_path / "new"):
        async with running(**options(store)) as engine:
            there = [player.on(engine) for player in players]
            engine.clock.now += 3_600_000
            await engine.settle()
            now = await view_of(there[0], table_id)
            assert now.game.history == called.view.game.history
            assert now.deadline.seconds - now.view_time.seconds == 15
            again = await make_move(caller.on(engine), view, Choice.CALL, request_id="once")
            assert again.receipt == called.receipt
            ended = await play_out(engine, table_id, there, passing_bot)
            assert ended.ending == game_pb2.ENDING_PLAYED_OUT


@on_both_stores
async def test_what_the_first_release_stored_moves_to_the_other_store(
    store_kind, store_url, redis_url, tmp_path
):
    (source,) = unpack_sample(SAMPLES[0], store_url, tmp_path).values()
    other = tmp_path / "other" if store_url else redis_url
    await back_up(tmp_path / "backup", source)
    await restore(tmp_path / "backup", other)

    state = read_json(SAMPLES[0] / f"{store_kind}-answers.json.gz")
    async with running(**options(other)) as engine:
        engine.clock.now = state["now"]
        for *question, then in state["answers"]:
            assert narrowed(await answer(engine, *question), then) == then, question[1]


async def test_a_cluster_is_filled_and_read_whole(tmp_path):
    with RedisCluster(tmp_path) as cluster:
        await restore(made_up(tmp_path / "in", 450), cluster.url)
        await back_up(tmp_path / "out", cluster.url)
    assert contents(tmp_path / "in") == contents(tmp_path / "out")


async def test_a_redis_that_an_engine_is_using_is_refused(redis_url, tmp_path, monkeypatch):
    async with running(redis=redis_url) as engine:
        await engine.advance(1)
        monkeypatch.setattr(copying.asyncio, "sleep", beating(engine, asyncio.sleep))
        with pytest.raises(BackupError, match="stop every engine"):
            await back_up(tmp_path / "out", redis_url)
        assert not list(tmp_path.iterdir())
        with pytest.raises(BackupError, match="stop every engine"):
            await restore(made_up(tmp_path / "in", 1), redis_url)
        monkeypatch.undo()


def beating(engine, sleep):
    async def wait(seconds):
        await (engine.advance(1) if seconds == copying.ENGINE_CHECK_SECONDS else sleep(seconds))

    return wait


@on_both_stores
async def test_a_store_that_holds_anything_is_refused_and_left_alone(empty, tmp_path):
    await restore(made_up(tmp_path / "first", 2), empty)
    with pytest.raises(BackupError, match="not empty"):
        await restore(made_up(tmp_path / "second", 5), empty)

    await back_up(tmp_path / "second", empty)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


async def test_no_cut_and_no_flipped_bit_restores_anything(tmp_path):
    whole = made_up(path := tmp_path / "backup", 3).read_bytes()
    # gzip's first ten bytes hold a time and flags, and the last byte of its data has padding.
    flipped = (whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :] for n in range(10, len(whole)))
    cut = (whole[:n] for n in range(len(whole)))
    plain = gzip.decompress(whole)
    for damaged in (*cut, *flipped, whole * 2, plain, gzip.compress(plain[:-4])):
        path.write_bytes(damaged)
        try:
            await restore(path, tmp_path / "data")
        except BackupError:
            assert not (tmp_path / "data").exists()
        else:
            assert gzip.decompress(damaged) == plain
            (tmp_path / "data").rename(tmp_path / f"harmless-{hash(damaged)}")


async def test_a_later_format_a_missing_store_and_another_file_are_named(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(gzip.compress(b"Landlord War backup %d\n" % (FORMAT_VERSION + 1)))
    with pytest.raises(BackupError, match="upgrade"):
        await restore(path, tmp_path / "data")
    with pytest.raises(StoreError, match="no store"):
        await back_up(path, tmp_path / "data")
    path.write_text("my notes")
    with pytest.raises(BackupError, match="is not a backup"):
        await back_up(path, tmp_path / "data")
    assert [(one, one.read_text()) for one in tmp_path.iterdir()] == [(path, "my notes")]


@on_both_stores
async def test_an_empty_store_does_not_replace_a_good_backup(empty, tmp_path):
    good = made_up(path := tmp_path / "nightly", 3).read_bytes()
    for _ in ("never used", "used only by an idle engine"):
        with pytest.raises((BackupError, StoreError), match=r"nothing to back up|no store"):
            await back_up(path, empty)
        async with running(**options(empty)) as engine:
            await engine.advance(1)
    assert [one.read_bytes() for one in tmp_path.glob("nightly*")] == [good]


def test_a_backup_clears_dead_drafts_but_not_a_live_one_or_another_programs(tmp_path):
    (dead := tmp_path / "monday.abcd1234.landlord.part").write_bytes(b"half")
    (download := tmp_path / "film.abcd1234.part").write_bytes(b"half")
    with file.writing(live := tmp_path / "tuesday"):
        assert not dead.exists()
        made_up(tmp_path / "wednesday", 1)
    assert {*tmp_path.iterdir()} == {download, live, tmp_path / "wednesday"}


async def test_a_redis_that_fills_up_is_left_empty(tmp_path):
    with RedisServer(tmp_path, "maxmemory 3mb", aof=False) as small:
        with pytest.raises(StoreError, match="out of memory"):
            await restore(made_up(tmp_path / "backup", 4000), small.url)
        assert small.client.dbsize() == 0


async def test_no_engine_starts_on_a_killed_restore_and_the_next_starts_afresh(
    redis_url, tmp_path, monkeypatch
):
    def die(self):
        self._store.load = None
        raise SystemError

    with monkeypatch.context() as patched, pytest.raises(TypeError):
        patched.setattr(Contents, "_require_no_reconnection", die)
        await restore(made_up(tmp_path / "large", 20), redis_url)
    with redis.Redis.from_url(redis_url) as client:
        assert client.dbsize() > 20
    with pytest.raises(StoreError, match="not finished"):
        await open_store(redis=redis_url)

    await restore(made_up(tmp_path / "small", 2), redis_url)
    await back_up(tmp_path / "out", redis_url)
    assert contents(tmp_path / "small") == contents(tmp_path / "out")


async def test_ten_times_the_data_takes_no_more_memory(tmp_path):
    peaks = []
    for tables in (200, 2000):
        path = made_up(tmp_path / "backup", tables)
        tracemalloc.start()
        await restore(path, tmp_path / str(tables))
        await back_up(path, tmp_path / str(tables))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]

"""What every store does, whatever it is built on."""

import asyncio
import math
import random

import pytest

from landlord.store import (
    Committed,
    Conflict,
    Creation,
    Entry,
    Key,
    Ranking,
    Repeated,
    StoreError,
    Write,
)
from tests.store.writes import history, logged, put

EVERY_BYTE = bytes(range(256))


async def test_a_document_reads_back_as_committed(store, key):
    assert await store.load(key) is None
    document = None
    for version, body in enumerate([EVERY_BYTE, b"", EVERY_BYTE * 2000], 1):
        base, document = document, await put(store, key, document, body)
        assert (document.version, document.body) == (version, body)
        assert base is None or base.commit_id != document.commit_id
        assert await store.load(key) == document
    assert await store.load(Key("record", key.id)) is None


async def test_a_change_on_a_stale_base_changes_nothing(store, key):
    first, second = await history(store, key, 2)
    record, board = Key("record", f"{key.id}.1"), Key("board", key.id)
    same_version = second._replace(commit_id=b"failover")
    for base in (None, first, same_version):
        for body in (b"late", None):
            change = Write(
                key,
                base,
                body,
                due=1,
                entry=b"late",
                idempotency_key=b"late",
                creations=(Creation(record, b""),),
                rankings=(Ranking(board, "ann", 1),),
            )
            assert await store.commit(change) == Conflict(second)
    assert await logged(store, key) == [b"1", b"2"]
    assert await store.find_request(key, b"late") is None
    assert (await store.load(record), await store.count(board)) == (None, 0)
    assert await store.lease_due(9, 10, 10) == []


async def test_of_racing_changes_exactly_one_lands(store, key):
    base = await put(store, key, entry=b"start")
    racers = (Write(key, base, b"%d" % n, entry=b"%d" % n) for n in range(20))
    outcomes = await asyncio.gather(*map(store.commit, racers))
    [winner] = [each.document for each in outcomes if isinstance(each, Committed)]
    assert all(each.document == winner for each in outcomes)
    assert await logged(store, key) == [b"start", winner.body]


async def test_a_repeated_idempotency_key_gets_its_first_version_whatever_the_base(store, key):
    first, _, third = await history(store, key, 3)
    for base in (None, first, third):
        outcome = await store.commit(
            Write(key, base, b"again", entry=b"again", idempotency_key=b"2")
        )
        assert (type(outcome), outcome.version) == (Repeated, 2)
    assert await store.load(key) == third
    assert await store.find_request(key, b"2") == 2
    assert await store.find_request(Key("table", "other"), b"2") is None


async def test_the_log_is_read_in_pages(store, key):
    assert await store.read_log(key, 1, 10) == []
    entries = [Entry(*document) for document in await history(store, key, 5)]
    for start in range(8):
        for limit in (0, 1, 2, 99):
            assert await store.read_log(key, start, limit) == entries[max(start - 1, 0) :][:limit]


async def test_an_entry_is_amended_only_if_it_is_the_one_that_was_read(store, key):
    await store.amend_log(key, Entry(1, bytes(8), b"no log"))
    first, second, third = (Entry(*document) for document in await history(store, key, 3))
    for entry in (second, first._replace(commit_id=bytes(8)), first._replace(version=4)):
        await store.amend_log(key, entry._replace(body=b"amended"))
    assert await store.read_log(key, 1, 9) == [first, second._replace(body=b"amended"), third]


async def test_an_empty_entry_is_logged_and_none_is_not(store, key):
    await put(store, key, entry=b"")
    await put(store, unlogged := Key("player", key.id))
    assert (await logged(store, key), await logged(store, unlogged)) == ([b""], [])


async def test_trimming_drops_earlier_entries_and_idempotency_keys(store, key):
    *_, last = await history(store, key, 5)
    last = await put(store, key, last, entry=b"6", idempotency_key=b"6", keep_from=4)
    last = await put(store, key, last, entry=b"7", keep_from=2)
    assert [each.version for each in await store.read_log(key, 1, 2)] == [4, 5]
    assert await logged(store, key) == [b"4", b"5", b"6", b"7"]
    idempotency_keys = [await store.find_request(key, mark) for mark in (b"3", b"4", b"6", b"")]
    assert idempotency_keys == [None, 4, 6, None]

    last = await put(store, key, last, entry=b"8", idempotency_key=b"3", keep_from=99)
    await put(store, key, last, entry=b"9")
    assert [(each.version, each.body) for each in await store.read_log(key, 0, 9)] == [(9, b"9")]


async def test_a_deletion_takes_the_log_the_idempotency_keys_and_the_due_time(store, key):
    *_, last = await history(store, key, 2)
    last = await put(store, key, last, entry=b"3", due=5)
    assert await put(store, key, last, None) is None
    assert await store.commit(Write(key, last, b"late")) == Conflict(None)
    assert await store.lease_due(9, 10, 10) == []
    assert (await put(store, key, entry=b"anew", idempotency_key=b"1")).version == 1
    assert await logged(store, key) == [b"anew"]


async def test_a_commit_creates_documents_unless_they_exist_and_changes_rankings(store, key):
    old, new, board = (Key("record", f"{key.id}.{n}") for n in range(3))
    kept = await put(store, old, body=b"kept")
    await store.rank([Ranking(board, "gone", 1)])
    await put(
        store,
        key,
        creations=(Creation(old, b"lost", due=1), Creation(new, b"made", due=2)),
        rankings=(Ranking(board, "gone", None), Ranking(board, "ann", 2.5)),
    )
    made = await store.load(new)
    assert (await store.load(old), made.version, made.body) == (kept, 1, b"made")
    assert await store.ranked(board, 9) == [("ann", 2.5)]
    assert await store.lease_due(9, 10, 10) == [new]
    await put(store, new, made, entry=b"first logged")
    assert [each.version for each in await store.read_log(new, 0, 9)] == [2]


async def test_a_change_that_could_not_be_atomic_is_refused(store, key):
    with pytest.raises(ValueError, match="not in the shard"):
        await put(store, key, creations=(Creation(Key("record", "elsewhere"), b""),))
    with pytest.raises(ValueError, match="must be a number"):
        await put(store, key, rankings=(Ranking(key, "ann", math.nan),))
    assert await store.load(key) is None


async def test_a_due_key_is_offered_again_until_its_next_due_time_is_committed(store, key):
    due = 1_800_000_000_123
    document = await put(store, key, due=due)
    assert await store.lease_due(due - 1, due + 50, 10) == []
    assert await store.lease_due(due, due + 50, 10) == [key]
    assert await store.lease_due(due + 49, due + 99, 10) == []
    assert await store.lease_due(due + 50, due + 99, 10) == [key]
    document = await put(store, key, document, due=0)
    assert await store.lease_due(0, 1, 10) == [key]
    await put(store, key, document)
    assert await store.lease_due(due * 2, due * 3, 10) == []


async def test_leases_fill_their_limit_and_never_overlap(store):
    keys = [Key("table", str(n)) for n in range(90)] + [Key("game", f"a.{n}") for n in range(60)]
    await asyncio.gather(*(put(store, key, due=5) for key in keys))
    assert await store.lease_due(5, 9, 0) == []
    leased = await store.lease_due(5, 9, 3) + await store.lease_due(5, 9, 100)
    assert len(leased) == 103
    for batch in await asyncio.gather(*(store.lease_due(5, 9, 100) for _ in range(3))):
        leased += batch
    assert sorted(leased) == sorted(keys)


async def test_a_ranked_set_lists_by_falling_score_and_then_falling_member(store, key):
    rng = random.Random(1)
    names = ["a", "B", "ab", "a b", "é", "地主", "😀", "\uffee", "z", "", "10", "9"]
    scores = {name: rng.choice([-1.5, 0.1 + 0.2, 1_800_000_000_123.0]) for name in names}
    scores["top"] = math.inf
    await store.rank([Ranking(key, name, 7) for name in names])
    await store.rank([Ranking(key, name, score) for name, score in scores.items()])

    def order(place):
        return place[1], place[0].encode()

    listed = sorted(scores.items(), key=order, reverse=True)
    assert await store.ranked(key, 99) == listed
    assert await store.ranked(key, 0) == []
    assert await store.count(key) == len(listed)
    assert [await store.rank_of(key, name) for name, _ in listed] == list(range(len(listed)))
    assert await store.rank_of(key, "absent") is None
    for after in [*listed, *((name + "!", score) for name, score in listed), ("a", 0.0)]:
        rest = [place for place in listed if order(place) < order(after)]
        assert await store.ranked(key, 3, after) == rest[:3]


async def test_rankings_change_in_order_and_in_any_shards(store):
    boards = [Key("board", str(n)) for n in range(9)]
    await store.rank(
        [Ranking(board, "ann", score) for score in (1, None, 3) for board in boards]
        + [Ranking(boards[0], "ann", None)]
    )
    assert [await store.ranked(board, 9) for board in boards] == [[]] + [[("ann", 3)]] * 8


async def test_a_cancelled_call_harms_no_other(store):
    keys = [Key("table", str(n)) for n in range(40)]
    calls = [asyncio.create_task(put(store, key, body=key.id.encode())) for key in keys]
    await asyncio.sleep(0)
    for call in calls[::2]:
        call.cancel()
    for key, call in list(zip(keys, calls, strict=True))[1::2]:
        assert (await call).body == (await store.load(key)).body == key.id.encode()


async def test_a_closed_store_says_so(store, key):
    await store.close()
    with pytest.raises(StoreError, match="closed"):
        await store.load(key)

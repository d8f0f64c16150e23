import gzip
from contextlib import aclosing
from pathlib import Path

import pytest
import redis

from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.table_pb2 import StoredTable
from landlord.store import Key, Write
from landlord.v1 import records
from landlord_clients.sdk import SavedLogin
from tests.formats.samples import DATABASE, SERVER, answer, read_json, running
from tests.support.engine import User, refused
from tests.support.games import fill_table, play_out, view_of
from tests.support.rooms import audited
from tests.support.stores import on_both_stores
from tests.support.tournaments import play_to_the_end, seeds_by_deal

SAMPLES = [Path(__file__).with_name(f"version-{n}") for n in range(1, FORMAT_VERSION + 1)]
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)


def narrowed(now, then):
    """An answer without the fields that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: narrowed(now.get(name), value) for name, value in then.items()}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


def restore(sample, url, directory):
    if url is None:
        (directory / DATABASE).write_bytes(
            gzip.decompress((sample / f"{DATABASE}.gz").read_bytes())
        )
        return {"data": directory}
    with redis.Redis.from_url(url) as client:
        for command in read_json(sample / "redis.json.gz"):
            client.execute_command(*map(bytes.fromhex, command))
    return {"redis": url}


@on_both_stores
@every_sample
async def test_a_store_gives_the_same_answers_and_its_game_goes_on(
    sample, store_kind, store_url, tmp_path
):
    state = read_json(sample / f"{store_kind}-answers.json.gz")
    async with running(**restore(sample, store_url, tmp_path)) as engine:
        engine.clock.now = state["now"]
        for *question, then in state["answers"]:
            assert narrowed(await answer(engine, *question), then) == then, question[1]
        players = [User(engine, token) for token, *_ in state["answers"][:3]]
        table_id = state["answers"][0][2]["table_id"]
        async with aclosing(players[0].Watch(table_id=table_id, cursor=state["cursor"])) as stream:
            assert (await anext(stream)).update.events
        assert (await play_out(engine, table_id, players)).table.games_played == 2


@on_both_stores
@every_sample
async def test_a_tournament_goes_on_with_the_same_cards_at_every_table(
    sample, store_kind, store_url, tmp_path
):
    state = read_json(sample / f"{store_kind}-answers.json.gz")
    token, _, cup, _ = next(asked for asked in state["answers"] if asked[1] == "GetStandings")
    async with running(**restore(sample, store_url, tmp_path)) as engine:
        engine.clock.now = state["now"]
        await play_to_the_end(engine, [ann := User(engine, token)], **cup)
        seeds = await seeds_by_deal(ann, **cup)
    assert [(len(deal) > 1, len({*deal})) for deal in seeds] == [(True, 1)] * 2


@on_both_stores
@pytest.mark.parametrize("sample", SAMPLES[2:], ids=lambda sample: sample.name)
async def test_coins_that_a_table_and_a_knockout_hold_are_settled(
    sample, store_kind, store_url, tmp_path
):
    state = read_json(sample / f"{store_kind}-answers.json.gz")
    *_, cup = (fields for _, method, fields, _ in state["answers"] if method == "GetStandings")
    async with running(**restore(sample, store_url, tmp_path)) as engine:
        engine.clock.now = state["now"]
        assert (
            await engine.operator.AddCoins(user_id="u0", amount=1000, transfer_id="u0")
        ).repeated
        for _ in range(2):
            for table in (await engine.operator.ListLiveTables()).tables:
                await engine.operator.VoidTable(table_id=table.table_id)
            await engine.settle()
        coins = (await audited(engine)).coins
        assert (await engine.operator.GetStandings(**cup)).standings[0].prize == 300
    assert (coins.held, coins.fees, coins.deleted) == (0, 2 * 5 + 4 * 100 - 300, 1000)


@every_sample
def test_saved_records_and_logins_open(sample):
    text, as_json = (
        records.read_record((sample / f).read_bytes()) for f in ("game.ddz", "game.json")
    )
    assert records.replay(text)[-1].outcome.scores == tuple(as_json.outcome.scores)
    assert text.steps == as_json.steps
    assert SavedLogin(SERVER, sample).load() == "a-sample.token"


@on_both_stores
async def test_a_later_releases_document_is_refused_and_left_alone(start_engine):
    engine = await start_engine()
    table_id, (ann, *_) = await fill_table(engine)
    key = Key("table", table_id)
    document = await engine.store.load(key)
    stored = StoredTable.FromString(document.body)
    stored.format_version += 1
    written = await engine.store.commit(Write(key, document, stored.SerializeToString(), entry=b""))
    with refused("NEWER_FORMAT", "upgrade"):
        await view_of(ann, table_id)
    with refused("NEWER_FORMAT"):
        await ann.LeaveTable(table_id=table_id)
    assert await engine.store.load(key) == written.document

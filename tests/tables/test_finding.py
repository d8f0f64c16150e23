import asyncio

from landlord.rules import Rules
from landlord.store import Key, Ranking
from landlord.v1 import convert
from tests.support.games import fill_table, play_out, view_of
from tests.support.stores import on_both_stores


async def open_ids(player):
    return [table.table_id for table in (await player.ListOpenTables()).tables]


@on_both_stores
async def test_those_who_look_for_a_table_at_once_are_seated_in_threes(start_engine):
    engines = [await start_engine(), await start_engine()]
    players = [await engines[number % 2].sign_in() for number in range(9)]
    found = await asyncio.gather(*(player.FindTable() for player in players))
    ids = [response.view.table.table_id for response in found]
    assert sorted(map(ids.count, set(ids))) == [3, 3, 3]


async def test_a_table_is_found_by_its_rules_once_and_never_ones_own(engine):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    rules = convert.rules_to_proto(Rules(base_stake=5))
    standard, again, second = [
        (await ann.FindTable(request_id=name)).view.table.table_id for name in "aab"
    ]
    staked = (await bo.FindTable(rules=rules)).view.table
    assert standard == again != second
    assert (staked.rules, staked.table_id in (standard, second)) == (rules, False)
    assert (await ann.FindTable(rules=rules)).view.table.table_id == staked.table_id


async def test_a_removal_that_lands_late_does_not_hide_an_open_table(start_engine, monkeypatch):
    engine = await start_engine()
    ann, bo, cy = [await engine.sign_in() for _ in range(3)]
    table_id = (await ann.CreateTable()).view.table.table_id
    await bo.JoinTable(table_id=table_id)
    rank, held, go = engine.store.rank, asyncio.Event(), asyncio.Event()

    async def slow_to_remove(rankings):
        if rankings[0].score is None and not held.is_set():
            held.set()
            await go.wait()
        await rank(rankings)

    monkeypatch.setattr(engine.store, "rank", slow_to_remove)
    filling = asyncio.create_task(cy.JoinTable(table_id=table_id))
    await held.wait()
    await play_out(engine, table_id, [ann, bo, cy])
    await bo.LeaveTable(table_id=table_id)
    go.set()
    await filling
    assert await open_ids(ann) == [table_id]


async def test_a_waiting_table_that_the_list_has_lost_puts_itself_back(engine):
    table_id, players = await fill_table(engine)
    await play_out(engine, table_id, players)
    await players[2].LeaveTable(table_id=table_id)
    await engine.store.rank([Ranking(Key("open-tables", "all"), table_id, None)])
    assert await open_ids(players[0]) == []
    await engine.advance(5)
    await view_of(players[0], table_id)
    assert await open_ids(players[0]) == [table_id]

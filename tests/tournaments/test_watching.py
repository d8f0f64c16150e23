import asyncio

import pytest

from landlord.tournaments import watching
from tests.support.engine import refused
from tests.support.games import play_out
from tests.support.scenarios import guests, passing_bot, poll_subscriptions_often
from tests.support.stores import on_both_stores, on_redis
from tests.support.tournaments import (
    CANCELLED,
    FINISHED,
    KNOCKOUT,
    NO_CLOCKS,
    Watch,
    play_to_the_end,
    start_tournament,
    tables_now,
    terms,
)


@pytest.fixture(autouse=True)
def sooner(monkeypatch):
    for name in ("_BATCH_SECONDS", "_REGISTRATION_SECONDS", "AWAITED_SECONDS"):
        monkeypatch.setattr(watching, name, 0.001)


@on_both_stores
async def test_a_watch_on_another_replica_leads_to_each_table(start_engine, store_url, monkeypatch):
    if not store_url:
        poll_subscriptions_often(monkeypatch)
    one, two = await start_engine(), await start_engine()
    tournament_id, players = await start_tournament(one, rounds=2)
    watch = Watch(players[0].on(two), tournament_id=tournament_id)
    for deal in (1, 2):
        news = await watch.until(
            lambda news, deal=deal: (
                news.tournament.entry.table_id and news.tournament.entry.deal_number == deal
            )
        )
        tables = await tables_now(players, tournament_id)
        assert players[0] in tables[news.tournament.entry.table_id]
        for table_id, seated in tables.items():
            await play_out(one, table_id, seated, passing_bot)
    await watch.ended
    assert watch.heard[-1].tournament.status == FINISHED
    assert not any(news.standings for news in watch.heard)


async def test_others_registering_is_news_only_to_those_who_watch_the_standings(engine):
    olga, *others = await guests(engine, 5)
    made = (await olga.CreateTournament(join=True)).tournament
    plain = Watch(olga, tournament_id=made.tournament_id)
    whole = Watch(olga, tournament_id=made.tournament_id, standings=True)
    await plain.until()
    for player in others:
        await player.JoinTournament(invite_code=made.invite_code)
    await whole.until(lambda news: len(news.standings) == 5)
    await olga.CancelTournament(tournament_id=made.tournament_id)
    await plain.ended, await whole.ended
    assert [news.tournament.entrant_count for news in plain.heard] == [1, 5]
    assert whole.heard[-1].tournament.status == CANCELLED
    assert not whole.heard[-1].standings_changed


async def test_another_tables_game_is_no_news_until_the_deal_is_scored(engine):
    tournament_id, players = await start_tournament(engine, 9)
    (_, mine), (other, theirs), _ = (await tables_now(players, tournament_id)).items()
    watch = Watch(mine[0], tournament_id=tournament_id, standings=True)
    witness = Watch(theirs[0], tournament_id=tournament_id)
    await watch.until()
    await play_out(engine, other, theirs, passing_bot)
    await witness.until(lambda news: not news.tournament.entry.table_id)
    assert len(watch.heard) == 1
    final = await play_to_the_end(engine, players, tournament_id)
    await watch.ended, await witness.ended
    assert watch.heard[-1].standings == final.standings


@on_redis
async def test_a_replica_reads_a_change_once_for_all_its_watchers(start_engine, monkeypatch):
    one, two = await start_engine(), await start_engine()
    olga, *others = await guests(one, 20)
    made = (await olga.CreateTournament(terms=terms())).tournament
    watches = [Watch(player.on(two), tournament_id=made.tournament_id) for player in others]
    for watch in watches:
        await watch.until()
    reads, load = [], two.store.load
    monkeypatch.setattr(two.store, "load", lambda key: reads.append(key.kind) or load(key))
    await olga.CancelTournament(tournament_id=made.tournament_id)
    await asyncio.gather(*(watch.ended for watch in watches))
    assert reads.count("tournament") <= 2


@pytest.mark.parametrize("format", [0, KNOCKOUT])
async def test_a_private_tournament_is_watched_only_by_those_with_a_part_in_it(engine, format):
    olga, ann = await guests(engine, 2)
    made = (await olga.CreateTournament(private=True, terms={"format": format})).tournament
    for tournament_id in (made.tournament_id, "0" * 20):
        with refused("NOT_FOUND", detail="NO_SUCH_TOURNAMENT"):
            await anext(ann.WatchTournament(tournament_id=tournament_id))
    await ann.JoinTournament(invite_code=made.invite_code)
    watch = Watch(ann, tournament_id=made.tournament_id)
    await watch.until()
    await olga.RemoveEntrant(tournament_id=made.tournament_id, player_id=ann.player_id)
    assert not (await watch.until(lambda news: news.tournament.removed)).tournament.HasField(
        "entry"
    )
    await olga.CancelTournament(tournament_id=made.tournament_id)
    await watch.ended


async def test_the_organisers_watch_tells_of_a_no_show_and_ends_when_the_replica_stops(engine):
    tournament_id, players = await start_tournament(engine, 6, True, rules=NO_CLOCKS)
    watch = Watch(players[0], tournament_id=tournament_id)
    assert not (await watch.until()).tournament.awaited
    await engine.advance(10)
    await watch.until(lambda news: news.tournament.awaited)
    engine.services.streams.drain()
    with refused("DRAINING"):
        await watch.ended

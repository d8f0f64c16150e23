from contextlib import aclosing

from landlord.v1 import convert, table_pb2
from landlord.v1.table_pb2 import TABLE_STATUS_BETWEEN_GAMES, TABLE_STATUS_PLAYING
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused
from tests.support.games import fill_table, make_move, on_turn, play_out, view_of
from tests.support.scenarios import account, guests, passing_bot, start_match
from tests.support.store_contents import stored_kinds
from tests.support.stores import on_both_stores


async def again(table_id, players):
    for player in players:
        await player.PlayAgain(table_id=table_id)


async def feed(engine, cursor=""):
    """Games and ends of series, as a reader who takes one at a time meets them."""
    await engine.settle()
    items = []
    while True:
        page = await engine.operator.ListResults(cursor=cursor, page_size=1)
        items, cursor = [*items, *page.series, *page.results], page.cursor
        if not page.results:
            return items, cursor


async def test_a_private_series_keeps_a_sheet_and_closes_after_its_last_game(engine):
    table_id, players = await fill_table(engine, private=True, games=2)
    first = await play_out(engine, table_id, players, passing_bot)
    await again(table_id, players)
    last = await play_out(engine, table_id, players, passing_bot)

    series = last.table.series
    assert (series.ending, last.may_play_again) == (table_pb2.SERIES_ENDING_COMPLETED, False)
    assert [(line.game_id, line.scores) for line in series.sheet] == [
        (view.game_id, view.game.outcome.scores) for view in (first, last)
    ]
    (one, two, end), _ = await feed(engine)
    assert (one.game_number, two.game_number, end.series) == (1, 2, series)
    totals = [a.score + b.score for a, b in zip(one.seats, two.seats, strict=True)]
    assert [place.score for place in end.seats] == totals == [s.score for s in last.table.seats]
    assert [place.occupant.name for place in end.seats] == ["Ann", "Bo", "Cy"]


async def test_only_a_private_table_is_a_series_and_only_a_begun_series_is_ended(engine):
    ann = await engine.sign_in()
    with refused("INVALID_ARGUMENT", "private"):
        await ann.CreateTable(games=6)
    with refused("INVALID_ARGUMENT", "100"):
        await ann.CreateTable(private=True, games=101)
    with refused("INVALID_ARGUMENT", "not a series"):
        await ann.EndSeries(table_id=(await ann.CreateTable()).view.table.table_id)
    with refused("NO_GAME"):
        await ann.EndSeries(
            table_id=(await ann.CreateTable(private=True, games=6)).view.table.table_id
        )


async def test_agreeing_ends_a_series_but_only_after_the_game_in_hand(engine):
    table_id, players = await fill_table(engine, private=True, games=6)
    for player in players:
        view = (await player.EndSeries(table_id=table_id)).view
    assert view.table.status == TABLE_STATUS_PLAYING
    await players[0].EndSeries(table_id=table_id, withdraw=True)

    view = await play_out(engine, table_id, players, passing_bot)
    assert [place.agrees_to_end for place in view.table.seats] == [False, True, True]
    assert not view.table.series.ending
    view = (await players[0].EndSeries(table_id=table_id)).view

    assert view.table.series.ending == table_pb2.SERIES_ENDING_AGREED
    (game, end), _ = await feed(engine)
    assert [place.score for place in end.seats] == list(game.outcome.scores)


async def test_a_seat_and_its_score_stay_with_a_player_who_leaves(engine):
    table_id, (ann, bo, cy) = await fill_table(engine, private=True, games=6)
    first = await play_out(engine, table_id, [ann, bo, cy], passing_bot)
    await cy.LeaveTable(table_id=table_id)
    with refused("TABLE_FULL"):
        await (await engine.sign_in()).JoinTable(invite_code=first.invite_code)
    await again(table_id, [ann, bo])

    assert [table.table_id for table in (await cy.ListMyTables()).tables] == [table_id]
    view = (await cy.JoinTable(table_id=table_id)).view
    assert (view.table.status, len(view.game.hand)) == (TABLE_STATUS_PLAYING, 17)
    assert view.table.seats[2].score == first.game.outcome.scores[2]


async def test_a_vanished_player_is_waited_for_but_cannot_hold_the_others(engine):
    table_id, (ann, bo, cy) = await fill_table(engine, private=True, games=6)
    await play_out(engine, table_id, [ann, bo, cy], passing_bot)
    for _ in range(5):
        await engine.advance(10)
        await again(table_id, [ann, bo])
    assert (await view_of(ann, table_id)).table.status == table_pb2.TABLE_STATUS_WAITING

    view = (await ann.AddBot(table_id=table_id)).view
    assert view.table.status == TABLE_STATUS_PLAYING
    assert view.table.seats[2].occupant.player_id == cy.player_id
    for player in (ann, bo):
        await player.EndSeries(table_id=table_id)
    view = await play_out(engine, table_id, [ann, bo], passing_bot)
    assert view.table.series.ending == table_pb2.SERIES_ENDING_AGREED


async def test_an_operators_series_deals_again_after_a_break_that_a_stream_shows(engine):
    players = await guests(engine)
    table_id = await start_match(engine, players, (900, 900, None), games=3)
    await play_out(engine, table_id, players, passing_bot)
    async with aclosing(players[1].Watch(table_id=table_id, changes=True)) as stream:
        view = (await anext(stream)).update.view
        assert view.deadline.seconds - view.view_time.seconds == 10
        await engine.advance(9)
        for call in (players[0].PlayAgain, players[2].EndSeries):
            await call(table_id=table_id)
            convert.apply_change(view, (await anext(stream)).update)
            assert view == await view_of(players[1], table_id)
    assert view.table.status == TABLE_STATUS_BETWEEN_GAMES

    await engine.advance(1)
    assert (await view_of(players[1], table_id)).table.status == TABLE_STATUS_PLAYING


async def test_a_series_that_everyone_has_left_deals_no_more(engine):
    ann = await engine.sign_in()
    table_id = await start_match(engine, [ann], games=9)
    await ann.LeaveTable(table_id=table_id)

    (_, end), _ = await feed(engine)
    assert end.series.ending == table_pb2.SERIES_ENDING_ABANDONED


@on_both_stores
async def test_a_series_reaches_the_feed_once_and_in_order_through_a_crash(start_engine):
    engine, cursor = await start_engine(), ""
    players = [await account(engine, name) for name in ("u0", "u1", "u2")]
    for crash in crash_points():
        match_id = str(crash.writes)
        table_id = await start_match(engine, players, games=3, match_id=match_id)
        while (turn := await on_turn(table_id, players))[0]:
            await make_move(*turn, passing_bot(convert.view_from_proto(turn[1].game)))
        await again(table_id, players)
        await engine.operator.VoidTable(match_id=match_id)
        crash.writes_left *= 4
        with crashing(engine, crash):
            await poll_timers_once(engine)
        await engine.advance(3)

        (played, void, end), cursor = await feed(engine, cursor)
        assert (played.game_number, void.game_number, end.match_id) == (1, 2, match_id)
        assert end.series.ending == table_pb2.SERIES_ENDING_VOIDED
        assert [(place.user_id, place.score) for place in end.seats] == [
            (place.user_id, place.score) for place in played.seats
        ]


@on_both_stores
async def test_a_series_leaves_nothing_behind_its_retention(start_engine, store_url):
    engine = await start_engine(record_retention=100, table_retention=100)
    ann = await account(engine, "ann")
    await start_match(engine, [ann], (5, None, None), games=2, match_id="m")
    await engine.operator.VoidTable(match_id="m")
    await engine.settle()
    new = {"series", "purse", "match-games", "feed-games"}
    assert new <= stored_kinds(engine, store_url)

    for _ in range(4):
        await engine.advance(101)
    assert not new & stored_kinds(engine, store_url)

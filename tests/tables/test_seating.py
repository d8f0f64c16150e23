import asyncio

from landlord.rules import Choice, Rules
from landlord.store import StoreError
from landlord.v1 import bot_pb2, convert, game_pb2, table_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.support.stores import on_both_stores

SKILLED = bot_pb2.BOT_LEVEL_SKILLED


async def open_ids(player, **fields):
    return [table.table_id for table in (await player.ListOpenTables(**fields)).tables]


async def my_ids(player):
    return [table.table_id for table in (await player.ListMyTables()).tables]


async def test_three_players_finish_a_game_and_play_again_with_a_running_score(engine):
    table_id, players = await fill_table(engine)
    first = await play_out(engine, table_id, players)
    assert (first.table.status, first.may_play_again) == (
        table_pb2.TABLE_STATUS_BETWEEN_GAMES,
        True,
    )
    for player in players:
        await player.PlayAgain(table_id=table_id)
    second = await play_out(engine, table_id, players)
    assert second.game_id != first.game_id
    assert second.table.games_played == 2
    assert [seat.score for seat in second.table.seats] == [
        one + two
        for one, two in zip(first.game.outcome.scores, second.game.outcome.scores, strict=True)
    ]


async def test_house_bots_fill_a_table_and_play(engine):
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable(bots=[SKILLED])).view.table.table_id
    await ann.AddBot(table_id=table_id)
    with refused("TABLE_FULL"):
        await ann.AddBot(table_id=table_id)
    view = await play_out(engine, table_id, [ann])
    record = (await ann.GetRecord(game_id=view.game_id)).record
    assert {(s.seat, actor) for s, actor in zip(record.steps, record.actors, strict=True)} == {
        (0, game_pb2.ACTOR_PLAYER),
        (1, game_pb2.ACTOR_HOUSE),
        (2, game_pb2.ACTOR_HOUSE),
    }


async def test_a_table_is_listed_as_open_while_it_has_a_free_seat(engine):
    table_id, players = await fill_table(engine)
    assert await open_ids(players[0]) == []
    await play_out(engine, table_id, players)
    await players[2].LeaveTable(table_id=table_id)
    assert await open_ids(players[0]) == await my_ids(players[0]) == [table_id]
    assert await my_ids(players[2]) == []
    for player in players[:2]:
        await player.LeaveTable(table_id=table_id)
    assert await open_ids(players[0]) == []
    with refused("TABLE_CLOSED"):
        await players[0].JoinTable(table_id=table_id)


@on_both_stores
async def test_open_tables_come_in_pages_newest_first(engine):
    ann, made = await engine.sign_in(), []
    for _ in range(5):
        made.insert(0, (await ann.CreateTable()).view.table.table_id)
        engine.clock.now += 1
    first = await ann.ListOpenTables(page_size=3)
    rest = await ann.ListOpenTables(page_size=3, page_token=first.next_page_token)
    assert [table.table_id for table in (*first.tables, *rest.tables)] == made
    assert rest.next_page_token == ""


async def test_a_private_table_looks_like_no_table_without_its_code(engine):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    view = (await ann.CreateTable(private=True)).view
    table_id = view.table.table_id
    assert await open_ids(bo) == []
    calls = (bo.GetView, bo.JoinTable, bo.LeaveTable, bo.AddBot, bo.GetHint, bo.PlayAgain)
    for call in (*calls, lambda **fields: anext(bo.Watch(**fields))):
        with refused("TABLE_NOT_FOUND") as real:
            await call(table_id=table_id)
        with refused("TABLE_NOT_FOUND") as imagined:
            await call(table_id="0" * 20)
        assert str(real.value) == str(imagined.value)
    other = (await bo.CreateTable()).view.invite_code
    with refused("TABLE_NOT_FOUND"):
        await bo.GetView(table_id=table_id, invite_code=other)
    typed = f"{view.invite_code[:6]}-{view.invite_code[6:]} ".lower()
    assert (await bo.GetView(invite_code=typed)).view.invite_code == ""
    assert (await bo.JoinTable(invite_code=typed)).view.seat == 1


async def test_a_private_games_record_needs_a_seat_or_the_code(engine):
    table_id, players = await fill_table(engine, private=True)
    view, stranger = await play_out(engine, table_id, players), await engine.sign_in()
    with refused("RECORD_NOT_FOUND"):
        await stranger.GetRecord(game_id=view.game_id)
    shared = await stranger.GetRecord(game_id=view.game_id, invite_code=view.invite_code)
    assert shared.record == (await players[0].GetRecord(game_id=view.game_id)).record


async def test_only_a_private_table_may_have_no_clock(engine):
    ann, rules = await engine.sign_in(), convert.rules_to_proto(Rules(play_time=None))
    with refused("INVALID_ARGUMENT", "only a private table"):
        await ann.CreateTable(rules=rules)
    assert (await ann.CreateTable(rules=rules, private=True)).view.table.rules == rules


async def test_a_leavers_seat_is_played_by_the_house_and_kept_for_them(engine):
    table_id, (ann, bo, cy) = await fill_table(engine)
    await make_moves(table_id, [ann, bo, cy], Choice.CALL)
    await cy.LeaveTable(table_id=table_id)
    stranger = await engine.sign_in()
    with refused("TABLE_FULL"):
        await stranger.JoinTable(table_id=table_id)
    assert not (await cy.JoinTable(table_id=table_id)).view.table.seats[2].away
    await cy.LeaveTable(table_id=table_id)
    assert (await play_out(engine, table_id, [ann, bo])).game.HasField("outcome")
    view = (await stranger.JoinTable(table_id=table_id)).view
    assert (view.seat, view.table.seats[2].score, view.game.HasField("seat")) == (2, 0, False)


@on_both_stores
async def test_of_many_who_join_at_once_two_get_seats(start_engine):
    engines = [await start_engine(), await start_engine()]
    table_id = (await (await engines[0].sign_in()).CreateTable()).view.table.table_id
    players = [await engines[number % 2].sign_in() for number in range(8)]
    joins = (player.JoinTable(table_id=table_id) for player in players)
    results = await asyncio.gather(*joins, return_exceptions=True)
    assert sorted(r.view.seat for r in results if not isinstance(r, Exception)) == [1, 2]


async def test_a_repeated_request_makes_one_table_and_seats_one_bot(engine):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    made = [(await one.CreateTable(request_id="1")).view.table.table_id for one in (ann, ann, bo)]
    assert made[0] == made[1] != made[2]
    for _ in range(2):
        view = (await ann.AddBot(table_id=made[0], request_id="2")).view
    assert [seat.HasField("occupant") for seat in view.table.seats] == [True, True, False]
    for _ in range(2):
        await ann.LeaveTable(table_id=made[0], request_id="3")


async def test_autoplay_plays_the_seat_until_the_game_ends(engine):
    table_id, players = await fill_table(engine)
    await make_moves(table_id, players, Choice.CALL)
    for player in players:
        await player.SetAutoplay(table_id=table_id, enabled=True)
    await engine.settle()
    view = await view_of(players[0], table_id)
    assert view.ending == game_pb2.ENDING_PLAYED_OUT
    assert not any(seat.autoplay for seat in view.table.seats)


async def test_an_index_entry_that_the_store_missed_is_added_by_the_retry(engine, monkeypatch):
    table_id, players = await fill_table(engine)
    await play_out(engine, table_id, players)

    async def fail(_):
        raise StoreError("the connection broke")

    with monkeypatch.context() as patch, refused("STORE_UNAVAILABLE"):
        patch.setattr(engine.store, "rank", fail)
        await players[2].LeaveTable(table_id=table_id, request_id="a")
    await players[2].LeaveTable(table_id=table_id, request_id="a")
    assert (await open_ids(players[0]), await my_ids(players[2])) == ([table_id], [])


async def test_a_watch_code_shows_a_private_table_and_its_record_but_takes_no_seat(engine):
    ann, bo, cy, spectator = [await engine.sign_in() for _ in range(4)]
    view = (await ann.CreateTable(private=True)).view
    code = view.watch_code
    watched = (await spectator.GetView(invite_code=f" {code.lower()} ")).view
    assert (watched.table, watched.invite_code) == (view.table, "")
    assert view.invite_code not in code
    with refused("NOT_PERMITTED", "for watching"):
        await spectator.JoinTable(invite_code=code)
    for guess in (code[:20] + "0" * 12, code[20:], code[:20]):
        with refused("TABLE_NOT_FOUND"):
            await spectator.GetView(invite_code=guess)
    for player in (bo, cy):
        await player.JoinTable(invite_code=view.invite_code)
    game_id = (await play_out(engine, view.table.table_id, [ann, bo, cy])).game_id
    assert (await spectator.GetRecord(game_id=game_id, invite_code=code)).record.steps
    with refused("RECORD_NOT_FOUND"):
        await spectator.GetRecord(game_id=game_id, invite_code=code[:20] + "0" * 12)

from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.scenarios import QUICK, RATED, account, guests, profile, rated_game, void_match
from tests.support.store_contents import stored_kinds
from tests.support.stores import on_both_stores

DAY = 86_400
LASTING = {"pulse", "feed-marks", "revocations"}


async def pass_days(engine, days):
    for _ in range(days // 10):
        await engine.advance(10 * DAY)


@on_both_stores
async def test_an_idle_guest_expires_and_an_active_one_stays(engine):
    idle, active = await guests(engine, 2)
    await profile(idle)
    await engine.advance(90 * DAY)
    assert (await active.GetPlayer(player_id=idle.player_id)).player.name
    await engine.advance(DAY)
    with refused("TOKEN_INVALID"):
        await profile(idle)
    assert (await profile(active)).name


@on_both_stores
async def test_a_guest_who_sits_at_a_table_does_not_expire(start_engine):
    engine = await start_engine(guest_retention=10)
    ann = await engine.sign_in()
    await ann.CreateTable(private=True)
    for _ in range(3):
        await engine.advance(20)
    assert (await profile(ann)).name == "Ann"


@on_both_stores
async def test_an_operators_account_outlasts_every_retention(engine):
    ann = await account(engine, "u1")
    await rated_game(engine, [ann, *await guests(engine, 2)])
    await pass_days(engine, 200)
    assert (await profile(ann)).rating.games == 1
    assert not (await ann.ListGames()).games
    assert (await ann.ListLeaders()).total_size == 1


@on_both_stores
async def test_nothing_is_left_once_retention_has_passed(engine, store_url):
    players = [await account(engine, "u1"), *await guests(engine, 2)]
    await rated_game(engine, players)
    await void_match(engine, players[1], "m")
    await players[1].JoinQueue(queue=RATED)
    await players[2].JoinQueue(queue=QUICK)
    await engine.operator.DeletePlayer(user_id="u1")
    assert {"history", "ticket", "match", "account"} <= stored_kinds(engine, store_url)
    await pass_days(engine, 150)
    assert stored_kinds(engine, store_url) == LASTING


@on_both_stores
async def test_a_deletion_that_a_crash_interrupts_is_finished(engine, store_url):
    for crash in crash_points():
        ann = await account(engine, f"u{crash.writes}")
        await void_match(engine, ann)
        with crashing(engine, crash):
            await engine.operator.DeletePlayer(player_id=ann.player_id)
        if not crash.writes:
            await engine.operator.DeletePlayer(player_id=ann.player_id)
        await engine.advance(3)
        assert "history" not in stored_kinds(engine, store_url)
    await engine.advance(30 * DAY)
    assert not {"player", "account"} & stored_kinds(engine, store_url)

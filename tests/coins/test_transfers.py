import asyncio

from landlord.coins import wallets
from landlord.coins.wallets import Wallets
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.rooms import audited, funded, ledger, wallet
from tests.support.scenarios import account
from tests.support.stores import on_both_stores


@on_both_stores
async def test_a_transfer_applies_once_through_races_and_crashes(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await account(one, "ann")
    order = {"user_id": "ann", "amount": 7, "transfer_id": "order"}
    answers = await asyncio.gather(*(each.operator.AddCoins(**order) for each in (one, two) * 3))
    assert sorted(answer.repeated for answer in answers) == [False] + [True] * 5
    for crash in crash_points():
        order["transfer_id"] = f"crash {crash.writes}"
        with crashing(one, crash):
            await one.operator.AddCoins(**order)
        assert (await two.operator.AddCoins(**order)).wallet.balance == 14 + 7 * crash.writes
    assert (await audited(two)).coins.put_in == (await wallet(ann)).balance


async def test_a_transfer_id_keeps_its_meaning_even_for_a_user_who_is_created_again(engine):
    await funded(engine, 50, 50)
    for other in ({"user_id": "u1", "amount": 50}, {"user_id": "u0", "amount": 51}):
        with refused("ALREADY_EXISTS"):
            await engine.operator.AddCoins(transfer_id="u0", **other)
    await engine.operator.DeletePlayer(user_id="u0")
    await account(engine, "u0")
    again = await engine.operator.AddCoins(user_id="u0", amount=50, transfer_id="u0")
    assert (again.repeated, again.wallet.balance) == (True, 0)


async def test_a_refused_transfer_changes_nothing_and_leaves_its_id_free(engine):
    (ann,) = await funded(engine, 50)
    with refused("NOT_ENOUGH_COINS", "51") as caught:
        await engine.operator.AddCoins(user_id="u0", amount=-51, transfer_id="t")
    assert (caught.value.shortfall.needed, caught.value.shortfall.available) == (51, 50)
    for bad in ({"amount": 0}, {"amount": 10**15}, {"transfer_id": ""}, {"note": "a\nb"}):
        with refused("INVALID_ARGUMENT"):
            await engine.operator.AddCoins(
                **{"user_id": "u0", "amount": 1, "transfer_id": "t"} | bad
            )
    with refused("NOT_FOUND"):
        await engine.operator.AddCoins(user_id="nobody", amount=1, transfer_id="t")
    await engine.operator.AddCoins(user_id="u0", amount=-50, transfer_id="t")
    assert await ledger(ann) == [("TRANSFER", 50), ("TRANSFER", -50)]


@on_both_stores
async def test_a_ledger_comes_in_pages_and_only_the_operator_sees_transfer_ids(engine):
    ann, bo = await funded(engine, 1, 1)
    for amount in range(2, 61):
        await engine.operator.AddCoins(user_id="u0", amount=amount, transfer_id=str(amount))
    first = await ann.ListLedger(page_size=55)
    rest = await ann.ListLedger(page_token=first.next_page_token)
    assert [one.amount for one in (*first.entries, *rest.entries)] == list(range(60, 0, -1))
    assert (first.entries[0].balance, first.entries[0].transfer_id) == (1830, "")
    assert not rest.next_page_token
    assert (await engine.operator.ListLedger(player_id=ann.player_id)).entries[
        0
    ].transfer_id == "60"
    for call in (bo.ListLedger, bo.GetWallet):
        with refused("NOT_PERMITTED"):
            await call(player_id=ann.player_id)


@on_both_stores
async def test_a_deleted_players_coins_stay_accounted_for_after_the_wallet_is_gone(engine):
    ann, _ = await funded(engine, 70, 30)
    await engine.operator.DeletePlayer(user_id="u0")
    for _ in range(2):
        coins = (await audited(engine)).coins
        assert (coins.put_in, coins.balances, coins.deleted, coins.players) == (30, 30, 70, 1)
        await engine.advance(3601)
    assert not (await Wallets(engine.runtime).read(ann.player_id)).base


@on_both_stores
async def test_old_changes_leave_the_ledger_but_their_transfer_ids_stay(start_engine, monkeypatch):
    monkeypatch.setattr(wallets, "_MIN_LOG_ENTRIES", 1)
    engine = await start_engine(record_retention=10)
    (ann,) = await funded(engine, 1)
    for amount in range(2, 8):
        await engine.advance(6)
        await engine.operator.AddCoins(user_id="u0", amount=amount, transfer_id=str(amount))
    assert [amount for _, amount in await ledger(ann)] == [4, 5, 6, 7]
    again = await engine.operator.AddCoins(user_id="u0", amount=1, transfer_id="u0")
    assert (again.repeated, again.wallet.balance) == (True, 28)


async def test_the_audit_finds_a_balance_that_was_tampered_with(engine):
    (ann,) = await funded(engine, 70)
    damaged = await (stored := Wallets(engine.runtime)).read(ann.player_id)
    damaged.stored.totals.balances = -1
    await stored.commit(damaged)
    audit = await engine.operator.AuditCoins()
    assert (audit.adds_up, audit.coins.discrepancy) == (False, -71)
    assert audit.overdrawn_player_ids == [ann.player_id]


async def test_a_guest_gets_a_starting_sum_and_one_top_up_a_day_when_broke(engine):
    ann = await engine.sign_in()
    for number, amount in enumerate((-4600, -2000)):
        await engine.operator.AddCoins(
            player_id=ann.player_id, amount=amount, transfer_id=str(number)
        )
        found = await wallet(ann)
    assert (found.balance, found.top_up_time.ToMilliseconds()) == (400, engine.clock() + 86_400_000)
    await engine.advance(86_400)
    causes = [cause for cause, _ in await ledger(ann)]
    assert causes == ["STARTING_COINS", "TRANSFER", "TOP_UP", "TRANSFER", "TOP_UP"]
    audit = await audited(engine)
    assert (audit.play_coins.put_in, audit.coins.put_in) == (2400, 0)

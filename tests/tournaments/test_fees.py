from itertools import count

import pytest

from landlord.coins import Coins
from landlord_clients.cli import reports, tournament_admin
from landlord_clients.sdk import Admin
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import ADMIN_KEY, refused
from tests.support.scenarios import account
from tests.support.tournaments import FINISHED, KNOCKOUT, state, terms, void_tables

in_both_formats = pytest.mark.parametrize("format", [0, KNOCKOUT], ids=["duplicate", "knockout"])
PRIZES = [{"coins": 301}, {"coins": 50, "places": 2}]
_transfers = count()


async def accounts(engine, number, coins=1000):
    """Returns accounts whose user ids are "0", "1" and so on."""
    users = [await account(engine, str(n), name=f"User {n}") for n in range(number)]
    for n in range(number):
        transfer = {"transfer_id": str(next(_transfers)), "amount": coins}
        await engine.operator.AddCoins(user_id=str(n), **transfer)
    return users


async def paid_tournament(engine, entrants=(), **fields):
    asked = terms(**{"entry_fee": 100, "prizes": PRIZES, "rules": {"players": 2}} | fields)
    tournament_id = (await engine.operator.CreateTournament(terms=asked)).tournament.tournament_id
    for n in entrants:
        await engine.operator.JoinTournament(tournament_id=tournament_id, user_id=str(n))
    return tournament_id


async def wallets(engine, users):
    """Returns each user's balance and held coins, after checking that all the coins add up."""
    assert (await engine.operator.AuditCoins()).adds_up
    found = [await engine.operator.LookUpPlayer(player_id=user.player_id) for user in users]
    return [(one.wallet.balance, one.wallet.held) for one in found]


async def void_every_game(engine, users, tournament_id):
    await engine.settle()
    while await void_tables(engine, users, tournament_id):
        await engine.settle()
    assert (await state(engine.operator, tournament_id)).status == FINISHED


@pytest.mark.parametrize(
    ("format", "prizes"), [(0, [100, 100, 100, 100]), (KNOCKOUT, [301, 50, 50, 0])]
)
async def test_a_tie_shares_the_prizes_or_in_a_knockout_goes_to_the_earlier_entry(
    engine, format, prizes
):
    users = await accounts(engine, 4)
    tournament_id = await paid_tournament(engine, range(4), format=format, max_players=4)
    assert await wallets(engine, users) == [(1000, 100)] * 4
    await void_every_game(engine, users, tournament_id)
    assert await wallets(engine, users) == [(900 + prize, 0) for prize in prizes]
    assert [(await state(user, tournament_id)).entry.prize for user in users] == prizes


async def test_those_who_leave_a_running_tournament_pay_their_fee_and_win_nothing(engine):
    ann, quitter, banned, deleted = users = await accounts(engine, 4)
    which = {
        "tournament_id": await paid_tournament(engine, range(4), format=KNOCKOUT, max_players=4)
    }
    await engine.settle()
    await quitter.LeaveTournament(**which)
    await engine.operator.BanPlayer(player_id=banned.player_id, ban={"reason": "Cheating"})
    await engine.operator.DeletePlayer(player_id=deleted.player_id)
    await void_every_game(engine, [ann], **which)
    assert await wallets(engine, users[:3]) == [(1201, 0), (900, 0), (900, 0)]
    totals = (await engine.operator.AuditCoins()).coins
    assert (totals.held, totals.prizes) == (0, 301)


async def test_a_house_bots_prize_is_not_paid_to_anyone(engine):
    (ann,) = await accounts(engine, 1)
    prizes = [{"coins": 7, "places": 4}]
    tournament_id = await paid_tournament(
        engine, [0], format=KNOCKOUT, max_players=1, prizes=prizes
    )
    await void_every_game(engine, [ann], tournament_id)
    assert (await engine.operator.AuditCoins()).coins.prizes == 7


@in_both_formats
async def test_the_fee_comes_back_before_the_start_or_when_the_operator_cancels(engine, format):
    left, removed, banned, *_ = users = await accounts(engine, 5)
    which = {"tournament_id": await paid_tournament(engine, range(1, 5), format=format)}
    for _ in range(2):
        await left.JoinTournament(**which, request_id="A late retry must hold nothing")
        await left.LeaveTournament(**which)
    await engine.operator.RemoveEntrant(**which, player_id=removed.player_id)
    await engine.operator.BanPlayer(player_id=banned.player_id, ban={"reason": "Cheating"})
    for user_id, reason in [("1", "NOT_PERMITTED"), ("2", "BANNED")]:
        with refused(reason):
            await engine.operator.JoinTournament(**which, user_id=user_id)
    await engine.operator.StartTournament(**which)
    await engine.advance(31)
    assert await wallets(engine, users) == [(1000, 0)] * 3 + [(1000, 100)] * 2
    await engine.operator.CancelTournament(**which)
    await engine.settle()
    assert await wallets(engine, users) == [(1000, 0)] * 5


async def test_only_the_operator_sets_coins_and_only_accounts_with_enough_enter(start_engine):
    engine = await start_engine(player_tables=False)
    (poor,), guest = await accounts(engine, 1, coins=99), await engine.sign_in()
    which = {"tournament_id": await paid_tournament(engine)}
    for call, fields, reason, cause in [
        (poor.JoinTournament, which, "NOT_ENOUGH_COINS", "100"),
        (guest.JoinTournament, which, "NOT_PERMITTED", "guest"),
        (poor.LeaveTournament, which | {"user_id": "0"}, "NOT_PERMITTED", "admin key"),
        (poor.CancelTournament, which, "NOT_PERMITTED", "organiser"),
        (engine.operator.JoinTournament, which, "INVALID_ARGUMENT", "user_id"),
        (engine.operator.JoinTournament, which | {"user_id": "x"}, "NOT_FOUND", "user_id"),
        (engine.operator.CreateTournament, {"join": True}, "INVALID_ARGUMENT", "cannot play"),
    ]:
        with refused(reason, cause):
            await call(**fields)
    for fields in ({"entry_fee": -1}, {"prizes": [{}]}, {"prizes": [{"coins": 1, "places": 301}]}):
        with refused("INVALID_ARGUMENT"):
            await paid_tournament(engine, **fields)
    with refused("NOT_PERMITTED", "only the operator"):
        await poor.on(await start_engine()).CreateTournament(terms=terms(prizes=PRIZES))
    assert (await state(poor, **which)).entrant_count == 0


@in_both_formats
async def test_a_crash_while_entering_or_leaving_holds_the_fee_only_of_an_entrant(engine, format):
    (ann,) = await accounts(engine, 1)
    which = {"tournament_id": await paid_tournament(engine, format=format)}
    for crash in crash_points():
        with crashing(engine, crash):
            await ann.JoinTournament(**which)
            await ann.LeaveTournament(**which)
        await engine.advance(120)
        now = await state(ann, **which)
        assert now.entrant_count == now.HasField("entry")
        assert await wallets(engine, [ann]) == [(1000, 100 * now.entrant_count)]
        await ann.LeaveTournament(**which)


async def test_an_entry_that_starts_the_tournament_keeps_its_fee_despite_a_late_refund(
    engine, monkeypatch
):
    users, hold = await accounts(engine, 1), Coins.hold_entry_fee

    async def hold_and_lose(coins, player_id, tournament_id, fee):
        monkeypatch.undo()
        await hold(coins, player_id, tournament_id, fee)
        await coins.release(player_id, tournament_id)

    monkeypatch.setattr(Coins, "hold_entry_fee", hold_and_lose)
    await paid_tournament(engine, [0], format=KNOCKOUT, max_players=1)
    assert await wallets(engine, users) == [(1000, 100)]


async def test_a_crash_while_paying_out_pays_each_prize_once(engine):
    users = await accounts(engine, 4, coins=100_000)
    for played, crash in enumerate(crash_points(), 1):
        tournament_id = await paid_tournament(engine, range(4), format=KNOCKOUT, max_players=4)
        for _ in range(2):
            await engine.settle()
            await void_tables(engine, users, tournament_id)
        await poll_timers_once(engine)
        with crashing(engine, crash):
            for _ in range(3):
                await poll_timers_once(engine)
        await engine.advance(3)
        gains = [(100_000 + played * (prize - 100), 0) for prize in (301, 50, 50, 0)]
        assert await wallets(engine, users) == gains


async def test_the_operator_runs_a_private_knockout_from_the_shell(engine, capsys):
    async def shown(command, *arguments, **options):
        reports.print_tables(await command(admin, *arguments, **options))
        return " ".join(capsys.readouterr().out.split())

    users = await accounts(engine, 5)
    async with Admin(await engine.listen(), key=ADMIN_KEY) as admin:
        with pytest.raises(ValueError, match="--prizes"):
            await tournament_admin.create_tournament(admin, "Cup", prizes="1,,2")
        options = {"knockout": True, "fee": 10, "prizes": "30, 5x2", "rules": "players=2"}
        text = await shown(
            tournament_admin.create_tournament, "Cup", **options, max_players=4, private=True
        )
        assert "fee 10 prizes 30x1, 5x2" in text
        cup = text.split()[1]
        await shown(tournament_admin.enter, cup, "4")
        await shown(tournament_admin.withdraw, cup, "4")
        for user_id in "0123":
            await shown(tournament_admin.enter, cup, user_id)
        assert not (await state(users[0], cup)).invite_code
        await engine.settle()
        assert "round 1 of 2 cut 2 of 4" in await shown(tournament_admin.tournament, cup)
        for _ in range(4):
            await engine.advance(10)
            await void_tables(engine, users[:4], cup)
            await engine.settle()
        assert f"{cup} Cup knockout finished 4" in await shown(tournament_admin.tournaments)
        best = await shown(tournament_admin.tournament, cup, limit=1)
        assert best.endswith(f"1 User 0 {users[0].player_id} 2 +0 30")

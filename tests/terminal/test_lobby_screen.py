"""Coin rooms, friend rooms and knockouts, on an engine whose clock the test moves."""

import asyncio
import re
from dataclasses import replace

import pytest

from landlord.rules import Rules
from landlord.v1 import tournament_pb2 as api
from landlord_clients.sdk import Admin, Client, LandlordError
from landlord_clients.terminal.modes import standings, tournament_lists
from landlord_clients.terminal.modes.table import is_in_play
from landlord_clients.terminal.pages import NO_CLOCKS
from tests.sdk.network import serve
from tests.support.engine import ADMIN_KEY
from tests.terminal.screen_player import at_screen

__all__ = ["serve"]


@pytest.fixture
async def engine(serve):
    return await serve(quick_match_wait=0)


@pytest.fixture
async def admin(engine):
    async with Admin(engine.target, key=ADMIN_KEY) as admin:
        yield admin


async def account(admin, user_id, coins):
    token = (await admin.issue_token(user_id, name=user_id)).token
    await admin.add_coins(user_id, coins, transfer_id=user_id, note="[b]Welcome")
    return token


async def is_drawn(player, engine):
    """Moves the clock until the player has a seat in a new game."""
    while not any(map(is_in_play, await player.client.my_tables())):
        await engine.advance(1)
        await asyncio.sleep(0.02)
    await player.until(lambda: player.view and player.view.game.to_act)
    return player.view


async def void_every_table(engine, admin):
    await engine.settle()
    for table in await admin.live_tables():
        await admin.void_table(table.table_id)
    await engine.advance(1)


async def test_a_guest_plays_for_coins_is_topped_up_and_queues_again(serve):
    engine = await serve(quick_match_wait=0, top_up_below=5000)
    async with (
        at_screen(engine.target, menu=True) as player,
        Admin(engine.target, key=ADMIN_KEY) as admin,
    ):
        await player.opens("Coin rooms")
        await player.sees(r"(?s)Play coins: 5,000.*Beginner +20 +20 +500\+ +0.*needs 15,000 more")
        await player.opens("Advanced")
        await player.sees("That needs 20,000 coins, and you have 5,000")

        await player.opens("Beginner")
        await admin.void_table((await is_drawn(player, engine)).table.table_id)
        await player.sees("The fee of 20 is returned · Play coins: 5,000")

        # With this fee, even the winner ends below the top-up's limit.
        capped = Rules(max_multiplier=1)
        await admin.set_room("play-beginner", rules=capped, fee=9, bots="novice", play_coins=True)
        await engine.advance(5)
        await player.clicks("Play again")
        await is_drawn(player, engine)
        view = await player.hands_over()
        score = view.game.outcome.scores[view.seat]
        balance = f"{5000 + score - 9 + 2000:,}"
        changes = f"Game {score:+}, fee -9, daily top-up +2,000 · Play coins: {balance}"
        await player.sees(re.escape(changes))
        player.press("escape")
        await player.clicks("Ledger")
        await player.sees(rf"(?s)daily top-up +\+2,000 +{balance}.*fee +-9 .*starting coins")


async def test_a_room_has_the_operators_names_and_aids_and_its_game_resumes(engine, admin):
    await admin.set_room(
        "four",
        name="[red]茶馆",
        rules=Rules(players=4, base_stake=10),
        max_coins=2000,
        fee=5,
        aids=["emotes"],
        bots="novice",
        bot_names=["[b]老王", "Lee", "欧阳锋与东方不败" * 2],
    )
    token = await account(admin, "Ann", 1000)
    async with at_screen(engine.target, token=token, menu=True) as player:
        await player.opens("Coin rooms")
        await player.sees(r"(?s)Coins: 1,000.*\[red\]茶馆 +10 +5 +6–2,000 +0 +Four players")
        await player.clicks("Ledger")
        await player.sees(r"transfer +\+1,000 +1,000 +\[b\]Welcome")
        player.press("escape", "1")
        await is_drawn(player, engine)
    async with at_screen(engine.target, token=token) as player:
        await player.sees(r"\[red\]茶馆 · fee 5")
        await player.sees(r"(?s)\[b\]老王 \(bot\).*purse 995")
        assert player.text.count("(bot) ") == 3
        await player.sees("F4 Emote")
        assert re.findall("Hint|Count|Emote|Unseen", player.text) == ["Emote"]
        assert not player.app.screen.query_one("#counter").text
        player.press("f2")
        await player.sees("no card counter")
        await admin.update_account("Ann", card_counter=True)
        await player.sees("(?s)Unseen.*F2 Count")


async def test_a_friend_joins_by_room_number_and_is_told_when_the_host_removes_them(engine):
    async with at_screen(engine.target, menu=True) as host, Client(engine.target, name="Bo") as bo:
        await host.opens("Leisure", "New table")
        await host.clicks("with a room number")
        await bo.join_table((await host.sees(r"Room number (\d{6})"))[1])
        await host.clicks("Remove player")
        await host.sees("╭─ Remove player")
        host.press("enter")
        await host.sees("1 of 3 seats")
        assert not await bo.my_tables()

        table = await bo.create_table(room_number=True)
        host.press("escape")
        await host.sees("this table closes")
        host.press("down", "enter")
        await host.sees("Choose a line")
        host.press("escape")
        await host.opens("Join")
        await host.sees("room number:")
        host.types(table.view.room_number)
        await host.sees("2 of 3 seats")
        assert "Remove player" not in host.text
        await table.remove_player(host.client.player.player_id)
        await host.sees("The host has removed you")


async def test_a_crowded_heading_leaves_the_whole_invite_code_on_the_screen(engine):
    rules = replace(NO_CLOCKS, players=4, no_shuffle=True, show_hands=True, base_stake=1000)
    async with Client(engine.target) as host:
        table = await host.create_table(rules, private=True, bots=["novice"] * 2)
        async with at_screen(engine.target, join=table.view.invite_code) as player:
            await player.sees(f"(?s)Kitty.*Invite code {table.view.invite_code} ")


async def test_only_what_the_server_allows_is_offered_and_a_guest_deletes_themselves(serve):
    engine = await serve(player_tables=False, friend_rooms=True, puzzles=True)
    async with at_screen(engine.target) as player:
        for menu, expected in {
            "Leisure": ["Play the bots", "New table", "Join", "Watch", "Level of the bots", "Game"],
            "Competition": ["Tournaments"],
            "Master": ["Puzzles", "Reviews"],
        }.items():
            await player.opens(menu)
            await player.sees(f"(?s)╭─ {menu}.*{expected[-1]}")
            assert re.findall(r"│ +\d  (.+?)  ", player.text) == expected
            player.press("escape")
        await player.opens("Profile")
        await player.clicks("Delete this player")
        await player.sees("deleted for good")
        player.press("y")
        await player.sees("This player is deleted")
        with pytest.raises(LandlordError, match="token"):
            await player.client.profile()


async def test_a_knockout_is_made_from_the_form(engine):
    async with at_screen(engine.target, menu=True) as player:
        await player.opens("Competition", "Tournaments")
        await player.clicks("Create")
        await player.opens("Format", "Percentage who go through")
        await player.sees("from 10 to 75")
        player.types("30")
        await player.sees("go through +30")
        player.press("c")
        await player.sees("Knockout · Open for registration")
        (made,) = await player.client.tournaments(mine=True)
        assert (made.terms.format, made.terms.advance_percent) == (
            api.TOURNAMENT_FORMAT_KNOCKOUT,
            30,
        )


async def test_an_entrant_is_seated_at_the_final_table_and_wins_the_prize(
    engine, admin, monkeypatch
):
    monkeypatch.setattr(standings, "LAST_RESULT_SECONDS", 0)
    chosen = api.TournamentTerms(
        format=api.TOURNAMENT_FORMAT_KNOCKOUT,
        rules={"players": 2},
        min_entrants=4,
        deals_per_round=1,
        break_time={},
        prizes=[{"coins": 900}],
    )
    cup, tokens = await admin.create_tournament("Cup", chosen), []
    for name in "Ann", "Bo", "Cy", "Di":
        tokens.append(await account(admin, name, 1))
        await admin.enter_tournament(cup.id, name)
    await cup.start()
    await engine.advance(1)
    async with at_screen(engine.target, token=tokens[0]) as ann:
        # Every game is void, so the first to register is first.
        for progress in "top 2 of 4", "final table":
            await ann.until(lambda: ann.view and not ann.view.ending)
            await ann.sees(progress)
            await void_every_table(engine, admin)
            await ann.until(lambda old=progress: old not in ann.text)
        await ann.sees(
            "(?s)You have won the knockout!.*Your prize is 900 coins.*• +1 +Ann +2 +0 +900"
        )


async def test_an_entrant_pays_sees_the_cut_and_is_knocked_out(engine, admin, monkeypatch):
    monkeypatch.setattr(standings, "LAST_RESULT_SECONDS", 0)
    monkeypatch.setattr(tournament_lists, "_STANDINGS_PAGE_SIZE", 21)
    chosen = api.TournamentTerms(
        format=api.TOURNAMENT_FORMAT_KNOCKOUT,
        deals_per_round=1,
        entry_fee=100,
        prizes=[{"coins": 1500}, {"coins": 200, "places": 2}],
    )
    cup = await admin.create_tournament("Cup", chosen)
    for number in range(23):
        await account(admin, f"u{number}", 100)
        await admin.enter_tournament(cup.id, f"u{number}")
    async with at_screen(engine.target, token=await account(admin, "Ann", 150), menu=True) as ann:
        await ann.opens("Competition", "Tournaments")
        await ann.sees("Cup +23 +Open for registration +Knockout +100")
        await ann.opens("Cup")
        await ann.sees("Entry fee: 100 · Prizes: #1 1,500, #2–3 200")
        ann.press("j")
        await ann.sees("It costs 100 coins")
        ann.press("y")
        await ann.clicks("All places")
        await ann.clicks("Next page")
        await ann.sees(r"• +\d+ +Ann ")

        # Every game is void, so the last to register is last.
        await cup.start()
        await is_drawn(ann, engine)
        await ann.sees("Round 1 of 4 · top 12 of 24 go through · your place: 24")
        await admin.void_table(ann.view.table.table_id)
        await ann.sees("Your total is 0, and your place is 24")
        await void_every_table(engine, admin)
        await ann.sees("(?s)Round 2 of 4.*You are out, in place 24 of 24")

import pytest

from landlord.v1 import tournament_pb2
from landlord.v1.convert import rules_to_proto
from landlord_clients.sdk import Client
from landlord_clients.terminal.pages import NO_CLOCKS
from landlord_clients.terminal.startup import sign_in
from tests.terminal.screen_player import at_screen, timeout_move


def _terms_without_clocks():
    rules = rules_to_proto(NO_CLOCKS)
    return tournament_pb2.TournamentTerms(
        rules=rules, rounds=1, deals_per_round=1, house_level="BOT_LEVEL_NOVICE"
    )


@pytest.fixture(autouse=True)
def quick_reminders(monkeypatch):
    monkeypatch.setattr("landlord_clients.terminal.modes.reminders.POLL_SECONDS", 0.1)


async def test_an_entrant_on_another_page_is_called_to_the_table_and_told_of_a_removal(server):
    async with Client(server, name="Bo") as host, at_screen(server, menu=True) as player:
        cup = await host.create_tournament("[b]Cup", _terms_without_clocks(), private=True)
        await player.client.join_tournament(cup.state.invite_code)
        await player.opens("Master")
        await cup.start()
        await player.sees(r"\[b\]Cup: your table is ready")
        player.press("escape")
        await player.opens("(?:Tournament|Resume)")
        await player.has_turn()
        await cup.remove(player.client.player.player_id)
        await player.sees("(?s)Game over.*The host has removed you")
        assert "Continue" not in player.text
        player.press("escape")
        await player.sees(r"(?s)Host: Bo.*has removed you.*rank last.*Ann \(removed\)")
        assert "Join" not in player.text


async def test_a_cancelled_tournament_says_who_cancelled_it(server):
    async with Client(server, name="Bo") as host, at_screen(server, menu=True) as player:
        cup = await host.create_tournament("Cup", _terms_without_clocks(), private=True)
        await player.client.join_tournament(cup.state.invite_code)
        player.press("f5", "f5")
        await player.opens("Tournament")
        await player.sees("Withdraw")
        cancel = tournament_pb2.CancelTournamentRequest(tournament_id=cup.id)
        await host.call(cancel, tournament_pb2.CancelTournamentResponse)
        await player.sees("The host cancelled this tournament")


async def test_a_player_whose_seat_went_to_a_bot_watches_and_then_gets_it_back(server):
    async with Client(server, name="Bo") as bo:
        table = await bo.create_table(NO_CLOCKS, private=True)
        code = table.view.invite_code
        async with sign_in(server, name="Ann") as ann:
            own = await ann.join_table(code)
            await anext(own)
            await own.close()
        async for update in table:
            if update.view.table.seats[1].disconnected:
                break
        for seat in 1, 2:
            await table.add_bot("novice", seat=seat)
        async with at_screen(server, join=code) as player:
            await player.sees("A bot has your seat")
            await table.play_game(timeout_move)
            await player.until(lambda: player.view.seat == 1)
            await table.play_again()
            await player.until(lambda: player.view.game.hand and player.view.game.to_act)


@pytest.mark.long
async def test_a_friend_who_vanishes_without_clocks_has_a_stand_in_until_they_return(server):
    async with Client(server, name="Bo") as bo:
        table = await bo.create_table(NO_CLOCKS, private=True, bots=["novice"])
        async with at_screen(server, join=table.view.invite_code) as player:
            await player.sees("17 cards")
            await table.close()
            await player.until(lambda: player.view.table.seats[0].disconnected)
            player.types("bot")
            await player.until(lambda: not player.view.table.seats[0].disconnected)
            await player.has_turn()
            assert player.view.table.seats[0].away
            await bo.watch_table(table_id=table.id)
            await player.until(lambda: not player.view.table.seats[0].away)


@pytest.mark.long
async def test_a_host_hands_a_no_shows_seat_to_a_bot_without_leaving_the_table(server):
    async with Client(server, name="Bo") as bo, at_screen(server, menu=True) as player:
        terms = _terms_without_clocks()
        cup = await player.client.create_tournament("Cup", terms, private=True, join=True)
        entered = await bo.join_tournament(cup.state.invite_code)
        player.press("f5", "f5")
        await player.opens("Tournament")
        await player.clicks("Start")
        await player.sees("17 cards|20 cards")
        player.press("f3")
        await player.clicks("Hand Bo's seat to a bot")
        async for _standings in entered.watch():
            if entered.state.entry.absent or entered.state.deals_scored:
                break

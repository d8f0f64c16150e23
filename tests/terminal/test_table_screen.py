import re
from pathlib import Path

from rich.cells import cell_len
from textual import events
from textual.drivers.headless_driver import HeadlessDriver

from landlord.rules import Choice, Rules
from landlord.v1 import game_pb2, records
from landlord_clients.sdk import Client
from landlord_clients.terminal.pages import NO_CLOCKS
from landlord_clients.terminal.screen.hand import Hand
from landlord_clients.terminal.words import terms
from tests.terminal.screen_player import (
    answering,
    at_screen,
    on_the_lead,
    timeout_move,
    with_friends,
)
from tests.terminal.typed_moves import skilled_move

WIDE = "欧阳锋与东方不败" * 4


async def test_a_whole_game_is_typed_itemised_saved_reviewed_and_played_again(server):
    async with at_screen(server, bots="skilled") as player:
        await player.plays_on(skilled_move)
        view = player.view
        scores = view.game.outcome.scores
        await player.sees("You win!" if scores[view.seat] > 0 else "You lose")
        await player.sees(re.escape(f"You: {scores[view.seat]:+,}"))
        await player.sees("(?s)= stake 1.*= stake 1.*as the landlord.*passed its fairness check")

        await player.clicks("Save")
        await player.sees("Saved")
        (saved,) = Path().glob("*.ddz")
        assert records.read_record(saved.read_bytes()).outcome == view.game.outcome

        await player.clicks("Review")
        await player.sees(r"(?s)100% │.*You played +Win chance.*\d+%")
        player.press("escape")
        await player.sees("Play again")
        player.press("enter")
        await player.until(lambda: player.view.game_id != view.game_id)
        await player.sees(re.escape(f"You · total {scores[view.seat]:+,}"))


async def test_the_hint_key_and_enter_bid_and_play_and_the_game_is_shared_and_a_bot_removed(server):
    async with at_screen(server, bots="novice") as player, Client(server) as visitor:
        turn = None
        while await player.has_turn(turn) and len(player.view.game.hand) >= 17:
            turn = player.view.turn
            player.press("tab")
            await player.sees("Hint: ")
            player.press("enter")
        if not player.view.ending:
            await player.hands_over()
        await player.sees("Game over")
        player.types("share")
        code = (await player.sees(r"#/shared/(\S+)"))[1]
        assert (await visitor.shared_record(code)).game_id == player.view.game_id
        player.types("remove")
        await player.sees("Free seat")


async def test_cards_are_picked_by_keys_by_mouse_and_by_typing(server):
    async with on_the_lead(server) as player:
        hand = player.app.screen.query_one(Hand)

        async def has_played(card):
            await player.until(lambda: card not in hand.cards and player.view.my_turn)
            assert list(player.view.game.history[-3].play.cards) == [card]

        second = hand.cards[1]
        player.press("right", "right", "space")
        await player.sees("Play solo")
        player.press("enter")
        await has_played(second)

        last = hand.cards[-1]
        await player.pilot.click(hand, offset=(hand.column_of(18) + 2, 3))
        await player.clicks("Play solo")
        await has_played(last)

        await player.pilot.mouse_down(hand, offset=(hand.column_of(2) + 2, 3))
        x, y = hand.content_region.x + hand.column_of(5), hand.content_region.y + 2
        player.app.post_message(events.MouseMove(None, x, y, 1, 0, 1, False, False, False))
        await player.until(lambda: hand.picked == hand.cards[2:6])
        player.press("down")
        await player.until(lambda: not hand.picked)

        player.press(*terms.rank(hand.cards[7].rank).lower())
        await player.until(lambda: [card.rank for card in hand.picked] == [hand.cards[7].rank])


async def test_the_table_shows_suits_roles_the_kitty_and_the_counter(server):
    async with on_the_lead(server) as player:
        game = player.view.game
        await player.sees("You · ♛ Landlord.* 20 cards")
        assert len(re.findall("Peasant +17 cards", player.text)) == 2
        assert re.search(r"Kitty( +(10|\w)[♣♦♥♠☆★]){3} +Stake 1 ×\d", player.lines[0])
        suits = "".join(re.findall("▏([♣♦♥♠])", player.text))
        assert suits == "".join(" ♣♦♥♠"[card.suit] for card in game.hand if card.suit)
        counts = re.search("Unseen(.*)", player.text)[1].replace("·", "0").split()
        unseen = [card.rank for card in game.unseen]
        assert counts == [str(unseen.count(rank)) for rank in terms.RANKS]
        player.press("f2")
        await player.until(lambda: "Unseen" not in player.text)


async def test_refusals_are_explained_in_either_language(server):
    async with on_the_lead(server) as player:
        ranks = terms.cards(player.view.game.hand).split()
        mixed = f"{ranks[0]} {ranks[8]}"
        for line, english, chinese in [
            ("pass", "You lead, so you may not pass", "必须出牌"),
            (mixed, f"{mixed} is not a play", "不成牌型"),
            ("3z", "'z' is not a card", "'z' 不是一张牌"),
            ("x", "could be either joker", "分不清大小王"),
        ]:
            for words in (english, chinese):
                player.types(line)
                await player.sees(words)
                player.press("f5")
        await player.sees("20 cards")


async def test_autoplay_is_switched_on_and_off_and_emotes_and_the_clock_show(server):
    slow = Rules(bid_time=3600, double_time=3600, play_time=3600)
    async with with_friends(server, rules=slow) as (player, friends):
        await player.sees(r" 3\d\d\d s ")
        await friends[0].emote("hurry_up")
        await player.sees("Hurry up!")
        player.press("f4")
        await player.sees("Thumbs up")
        player.press("down", "enter")
        async for update in friends[1]:
            if any(e.emoted.seat == 2 and e.emoted.emote == terms.EMOTES[1] for e in update.events):
                break
        player.press("f3")
        await player.sees("You · autoplay")
        await player.clicks("Take back your seat")
        await player.until(lambda: "autoplay" not in player.text)


async def test_names_are_plain_text_and_wide_ones_keep_the_frames_in_place(server):
    async with with_friends(server, "[bold red]x", WIDE, name="<img src=x>") as (player, _):
        await player.sees(re.escape(" [bold red]x "))
        await player.sees(f"{WIDE[:12]}.*…")
        assert {cell_len(line) for line in player.lines} == {80}
        top = player.lines[1]
        corners = [cell_len(top[: found.start()]) for found in re.finditer("[╭╮┏┓]", top)]
        assert corners == [0, 39, 40, 79]
        player.press("escape")
        await player.sees(re.escape("<img src=x> · "))
        await player.sees(re.escape("Leisure · [bold red]x, 欧阳锋"))
        assert {cell_len(line) for line in player.lines} == {80}


async def test_without_colour_none_is_drawn_and_the_lit_button_still_stands_out(
    server, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", "1")
    async with on_the_lead(server) as player:
        await player.sees(re.escape("[ Play ] [ Hint ]"))
        drawn = [part for strip in player.app.screen._compositor.render_strips() for part in strip]
        colours = {colour for part in drawn for colour in (part.style.color, part.style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)
        reversed_text = "".join(part.text for part in drawn if part.style.reverse)
        assert "[ Play ]" in reversed_text
        assert "Hint" not in reversed_text


async def test_an_interrupted_game_resumes_with_the_same_cards(server):
    async with at_screen(server, bots="novice") as player:
        await player.has_turn()
        before = player.view
        player.press("ctrl+c")
        await player.until(lambda: player.app._exit)
    async with at_screen(server, name="") as player:
        await player.has_turn()
        assert (player.view.game_id, player.view.game) == (before.game_id, before.game)


async def test_the_windows_title_says_when_it_is_the_players_turn(server, monkeypatch):
    written = []
    monkeypatch.setattr(HeadlessDriver, "write", lambda _, codes: written.append(codes))

    def title():
        return re.findall("\x1b]2;(.*?)\a", "".join(written))[-1]

    async with at_screen(server, bots="novice") as player:
        await player.has_turn()
        await player.until(lambda: title() == "Your turn · Landlord War")
        player.press("f5")
        await player.until(lambda: title() == "轮到你了 · 斗地主")
        player.press("escape")
        await player.until(lambda: title() == "斗地主")
    assert title() == ""


async def test_a_double_click_chooses_one_line_and_adds_one_bot(server):
    async with at_screen(server, menu=True) as player:
        await player.opens("Leisure", "New table")
        await player.clicks("Bidding", times=2)
        player.press("c")
        await player.sees("points bidding")
        await player.clicks("Add a bot", times=2)
        player.types("remove")
        player.types("remove")
        await player.sees("No house bot sits here")


async def test_a_spectator_sees_the_plays_but_no_hand(server):
    async with Client(server, name="Bo") as host:
        table = await host.create_table(NO_CLOCKS, private=True, bots=["novice"] * 2)
        async with at_screen(server, watch=table.view.invite_code) as spectator:
            await spectator.sees(r"(?s)Watching.*Bo · .*\d\d cards")
            assert not spectator.app.screen.query_one(Hand).cards
            spectator.types("pass")
            await spectator.sees("You have no seat")
            async with answering([table], timeout_move):
                await spectator.sees(r"Game over: the \w+ wins?\.")


async def test_earlier_tricks_are_listed_one_to_a_line(server):
    async with on_the_lead(server) as player:
        leads = []
        for left in (19, 18):
            leads.append(terms.rank(player.view.game.hand[0].rank))
            player.types(leads[-1])
            await player.until(
                lambda n=left: len(player.view.game.hand) == n and player.view.my_turn
            )
        player.press("f6")
        for lead in leads:
            await player.sees(rf"│ +You: {lead} \(solo\) · \w+: pass · \w+: pass +│")


async def test_a_forced_pass_is_made_for_a_player_who_asked(server, monkeypatch):
    monkeypatch.setattr("landlord_clients.terminal.table_session.FORCED_PASS_SECONDS", 0)

    def unless_forced(view):
        if game_pb2.CHOICE_PASS not in view.game.choices:
            return skilled_move(view)
        return "pass" if view.game.legal_plays else "table"

    async with at_screen(server, bots="skilled") as player:
        await player.has_turn()
        player.types("autopass")
        await player.sees("legal: on")
        # A few games have no forced pass, and those show nothing.
        for _game in range(20):
            await player.plays_on(unless_forced)
            view = player.view
            assert view.ending == game_pb2.ENDING_PLAYED_OUT
            games = records.replay(await player.client.record(view.game_id))
            own_turns = (game.view(view.seat) for game in games if game.to_act == (view.seat,))
            if any(turn.legal_moves() == [Choice.PASS] for turn in own_turns):
                return
            player.types("again")
            await player.until(lambda ended=view: player.view.game_id != ended.game_id)
    raise AssertionError("no game had a forced pass")

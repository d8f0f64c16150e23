import re
from dataclasses import replace

import pytest

from landlord.rules import Rank, parse_cards, readings
from landlord.v1 import game_pb2
from landlord.v1.convert import cards_to_proto, play_to_proto
from landlord_clients.terminal.commands import parse_command, resolve_move
from landlord_clients.terminal.pages import NO_CLOCKS
from landlord_clients.terminal.screen import cards
from landlord_clients.terminal.screen.hand import Hand
from landlord_clients.terminal.words import language, narration, terms
from tests.support.games import listed_twice
from tests.terminal.screen_player import (
    answering,
    at_screen,
    on_the_lead,
    timeout_move,
    with_friends,
)
from tests.terminal.typed_moves import skilled_move

WILD = replace(NO_CLOCKS, wild_cards=True)


def test_a_wild_card_is_marked_comes_first_and_is_played_as_what_it_stands_for():
    hand = cards_to_proto(parse_cards("♠4 ♠5 ♠6 ♠7 ♥7"))
    assert terms.cards(hand, Rank.SEVEN) == "7* 7* 4 5 6"
    assert cards.fan(terms.hand_faces(hand, Rank.SEVEN), 2)[1].plain.startswith("▏*♠▏*♥▏♠ ")
    chains = [terms.play(play_to_proto(play)) for play in readings("45677", WILD, Rank.SEVEN)]
    assert chains == ["3* 4 5 6 7* (chain)", "4 5 6 7* 8* (chain)"]
    language.set_language("zh")
    assert "3 3 3 3*（软炸弹）" in [
        terms.play(play_to_proto(play)) for play in readings("3337", WILD, Rank.SEVEN)
    ]


def test_a_reading_can_be_typed_with_the_cards():
    game = game_pb2.GameView(phase=game_pb2.PHASE_PLAYING)
    assert resolve_move(parse_command("45677 as 45678"), game).reading.rank == Rank.EIGHT


async def test_one_key_in_leisure_chooses_a_variant(server):
    async with at_screen(server, menu=True, bots="master") as player:
        await player.opens("Leisure", "Level of the bots")
        for key, option, way in [
            ("w", "wild_cards", "Play the bots"),
            ("n", "no_shuffle", "Quick match"),
            ("s", "show_hands", "Quick match"),
            ("d", "super_double", "Quick match"),
        ]:
            await player.sees("Level of the bots +Novice")
            player.press(key)
            await player.sees(f"Leisure · {terms.variant(option)} ─")
            await player.opens(way)
            await player.until(lambda: player.view and player.view.game.to_act)
            assert getattr(player.view.table.rules, option)
            player.press("escape")


async def test_a_game_of_every_variant_at_once_is_played_and_itemised(server):
    rules = replace(WILD, no_shuffle=True, show_hands=True, super_double=True)

    def boldly(view):
        offers = {game_pb2.CHOICE_SHOW: "show", game_pb2.CHOICE_SUPER_DOUBLE: "super"}
        return next((offers[c] for c in view.game.choices if c in offers), None) or skilled_move(
            view
        )

    async with (
        with_friends(server, rules=rules) as (player, friends),
        answering(friends, timeout_move),
    ):
        await player.plays_on(boldly, until=lambda view: view.game.phase == game_pb2.PHASE_PLAYING)
        game = player.view.game
        await player.sees(re.escape(f"Wild: {terms.rank(game.wild)}*"))
        await player.sees("You · ♛ Landlord · ×4 · face up")
        hand = player.app.screen.query_one(Hand).cards
        assert hand == sorted(game.hand, key=lambda card: card.rank != game.wild)
        await player.hands_over()
        await player.sees(r"shown\s+hand\s+×2")
        await player.sees(r"landlord\s+super\s+doubled\s+×4")
        await player.sees("Review")


async def test_a_hand_shown_before_the_deal_lies_face_up(server):
    rules = replace(NO_CLOCKS, show_hands=True)
    async with with_friends(server, rules=rules) as (player, friends):
        async with answering(friends, timeout_move):
            await player.hands_over()
        await player.clicks("Show ×5")
        await player.sees("You · total.*face up")
        await friends[0].show_hand()
        for friend in friends:
            await friend.play_again()
        player.types("again")
        await player.until(
            lambda: len(player.view.game.shown_hands) == 2 and not player.view.ending
        )
        theirs = narration.face_up(player.view.game)[friends[0].view.seat]
        await player.until(
            lambda: terms.cards(theirs).replace(" ", "") in player.text.replace(" ", "")
        )
        await player.sees("Stake 1 ×5")


async def test_cards_that_can_be_two_plays_ask_which(server):
    # Five hands in six have such cards, and a player may sit at 20 tables.
    for _deal in range(20):
        async with on_the_lead(server, rules=WILD) as player:
            game, session = player.view.game, player.app.screen.session
            if not (text := listed_twice(play.text for play in game.legal_plays)):
                continue
            second = readings(text, WILD, Rank(game.wild))[1]
            player.types(text)
            await player.sees("Which play do you mean")
            await player.sees(re.escape(terms.play(play_to_proto(second))))
            player.press("down", "enter")
            await player.until(lambda seat=session: len(seat.view.game.hand) < 20)
            made = next(step.play for step in session.view.game.history if step.HasField("play"))
            assert (made.kind, made.rank) == (second.kind, second.rank)
            return
    pytest.fail("no deal had an ambiguous play")

"""The games for two and four players in the terminal."""

import re
from dataclasses import replace

import pytest
from rich.cells import cell_len

from landlord.rules import LARGEST, Choice, Game, Phase, Rules, classify, parse_cards
from landlord.v1 import game_pb2, table_pb2
from landlord.v1.convert import cards_to_proto, play_to_proto, view_to_proto
from landlord_clients.sdk import Client
from landlord_clients.terminal.pages import NO_CLOCKS
from landlord_clients.terminal.screen import cards, seats
from landlord_clients.terminal.screen.hand import Hand
from landlord_clients.terminal.words import language, narration, terms
from tests.terminal.screen_player import answering, at_screen, on_the_lead, with_friends
from tests.terminal.typed_moves import skilled_move

TWO, FOUR = replace(NO_CLOCKS, players=2), replace(NO_CLOCKS, players=4)
WIDEST_HAND = "3344556677889TTTTTTTTJJQQKKA2BBRR"


def table_view(game, *moves):
    for move in moves:
        game = game.apply(game.to_act[0], move)
    taken = [{"occupant": {"name": name}} for name in "ABCD"[: game.rules.players]]
    return table_pb2.TableView(table={"seats": taken}, game=view_to_proto(game.view(None)))


def test_the_log_starts_a_trick_after_one_pass_or_three():
    two = table_view(Game.from_position(["567", "89"], rules=TWO), "5", Choice.PASS, "6", "8")
    passes = [Choice.PASS] * 2
    four = Game.from_position(["567", "8", "9", "TJ"], rules=FOUR)
    four = table_view(four, "5", *passes, "T", *passes, Choice.PASS, "J")
    assert [line.count(":") for line in narration.trick_log(two)] == [2, 2]
    assert [line.count(":") for line in narration.trick_log(four)] == [7, 1]


@pytest.mark.parametrize("spoken", ["en", "zh"])
def test_the_largest_hand_and_play_fit_in_80_columns(spoken):
    language.set_language(spoken)
    faces = terms.hand_faces(cards_to_proto(parse_cards(WIDEST_HAND)), 0)
    ranks = cards.fan(faces, 2, cards.NARROW_PITCH)[0].plain
    assert (ranks.count("10"), cell_len(ranks.rstrip()) <= 78) == (8, True)

    airplane = "333444555666777888999TTTJJJQQQKKK"
    for hand, moves in (WIDEST_HAND, []), (airplane, [airplane[:30]]):
        view = table_view(Game.from_position([hand, "A", "A", "A"], rules=FOUR), *moves)
        lines = [line.plain for line in seats.opponent(view, 0, 22, 6)]
        assert len(lines) <= 6 and max(map(cell_len, lines)) <= 22
        assert sorted(parse_cards("".join(lines[1:5]))) == sorted(parse_cards(hand))


def test_a_large_bomb_is_named_with_its_size():
    names = [terms.kind_of(play_to_proto(classify("7" * size, FOUR))) for size in (4, 6)]
    assert names == ["bomb", "bomb of 6"]


async def test_33_cards_are_picked_by_mouse_and_by_rank_and_a_played_cards_twin_is_not(server):
    async with on_the_lead(server, rules=FOUR) as player:
        await player.sees("(?s)Di .*Cy .*Bo .*(25 cards.*){3}33 cards")
        hand = player.app.screen.query_one(Hand)
        await player.pilot.click(hand, offset=(hand.column_of(32) + 2, 3))
        await player.until(lambda: hand.picked == hand.cards[32:])
        player.press("down", "shift+right", "shift+right", "space")
        second_rank = sorted({card.rank for card in hand.cards})[1]
        await player.until(lambda: [card.rank for card in hand.picked] == [second_rank])

        twins = terms.hand_faces(cards_to_proto(LARGEST.deck[:3]), 0)
        hand.set_cards(twins)
        hand.pick([twins[0].card])
        hand.set_cards(twins[1:])
        assert (twins[0], hand.picked) == (twins[1], [])


async def test_the_handicap_is_shown_and_the_cards_set_aside_come_with_the_result(server):
    def robbing(view):
        return view.choices()[-1] if view.phase is Phase.BIDDING else view.timeout_move()

    def eagerly(view):
        return "y" if view.game.phase == game_pb2.PHASE_BIDDING else skilled_move(view)

    async with with_friends(server, rules=TWO) as (player, friends), answering(friends, robbing):
        await player.plays_on(eagerly, until=lambda view: view.game.HasField("landlord"))
        await player.sees("Handicap 4: the peasant wins with 4 cards left")
        await player.sees("17 cards, 13 to win")
        await player.hands_over()
        await player.sees(re.escape(narration.set_aside(player.view.game.aside)))
        assert len(player.view.game.aside) == 9


async def test_a_game_is_chosen_in_leisure_and_its_refused_options_are_not_offered(server):
    async with at_screen(server, menu=True) as player:
        await player.opens("Leisure")
        await player.sees("Wild cards")
        player.press("w")
        await player.opens("Game")
        await player.sees("Leisure · Four players ─")
        assert "Wild cards" not in player.text
        await player.opens("New table")
        await player.sees("(?s)Game +Four players.*rob back.*No shuffle")
        assert "carry a pair" not in player.text
        player.press("escape")
        await player.opens("Quick match")
        await player.until(lambda: player.view and len(player.view.game.cards_left) == 4)


async def test_an_open_table_for_two_is_labelled(server):
    async with Client(server, name="Eve") as host, at_screen(server, menu=True) as player:
        table = await host.create_table(Rules(players=2))
        await player.opens("Leisure", "Open tables")
        await player.sees("Eve +Two players")
        await table.leave()

import random
import subprocess
import sys
from dataclasses import replace

import pytest

from landlord.rules import Choice, Deal, Game, Phase, Rules, classify, deal_cards, parse_cards
from landlord_clients.ai import LEVELS, load_bot
from landlord_clients.ai.learned import master
from tests.ai.positions import seeded_turns, view_to_act

SENSIBLE = LEVELS[1:]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """On a loaded machine the clock could cut a search short, and change its answer."""
    monkeypatch.setattr(master, "SEARCH_SECONDS", 3600)


def position(hands, *moves, **options):
    game = Game.from_position(hands, **options)
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return view_to_act(game)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_finishes_games_under_any_rules(level):
    for seed in range(1 if level == "master" else 15):
        last = seeded_turns(seed, level)[-1]
        assert last.apply(last.to_act[0], load_bot(level)(view_to_act(last))).outcome


def rearranged(game, chance):
    """The same game so far, but for the cards that the seat to move cannot see."""
    view, deal = view_to_act(game), game.deal
    hidden = [card for card in view.unseen() if card not in view.kitty]
    swap = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
    *hands, kitty = (tuple(swap.get(c, c) for c in cards) for cards in (*deal.hands, deal.kitty))
    other = Game.from_deal(Deal(tuple(hands), kitty, deal.first_bidder), game.rules)
    for step in game.history:
        other = other.apply(step.seat, step.cards or step.move)
    return other


@pytest.mark.parametrize("level", LEVELS)
def test_no_move_changes_when_the_unseen_cards_are_rearranged(level):
    bot, chance, changed = load_bot(level), random.Random(0), 0
    games = next(games for seed in range(9) if not (games := seeded_turns(seed))[-1].redeals)
    for game in games[:6] + games[6::3]:
        other = rearranged(game, chance)
        changed += other.hands != game.hands
        assert bot(view_to_act(other)) == bot(view_to_act(game))
    assert changed > 10


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_refuses_a_view_in_which_it_has_no_move(level):
    game = Game.from_seed(b"")
    for seat in None, (game.to_act[0] + 1) % 3:
        with pytest.raises(ValueError, match="whose turn it is"):
            load_bot(level)(game.view(seat))


@pytest.mark.parametrize("level", SENSIBLE)
def test_a_bot_goes_out_when_it_can(level):
    assert load_bot(level)(position(["444459", "3R", "6"])) == classify("444459")


@pytest.mark.parametrize("level", SENSIBLE)
def test_a_bot_plays_a_set_position_that_is_not_face_up(level):
    view = position(["3459KK", "667", "88A"], face_up=False)
    assert load_bot(level)(view) in view.legal_moves()


@pytest.mark.parametrize("level", ["novice", "skilled"])
def test_a_rule_bot_leaves_its_partners_high_card_alone(level):
    assert load_bot(level)(position(["34589", "67A", "45J2"], "3", "A")) is Choice.PASS


@pytest.mark.parametrize("level", ["novice", "skilled"])
def test_a_rule_bot_keeps_its_bomb_until_the_landlord_is_nearly_out(level):
    bot, peasants = load_bot(level), ["3466669TQ", "457"]
    assert bot(position(["3355778899JJKK2", *peasants], "2")) is Choice.PASS
    assert bot(position(["K2", "6666TT", "457"], "2")) == classify("6666")


@pytest.mark.parametrize("level", ["novice", "skilled"])
def test_a_rule_bot_leads_a_chain_whole(level):
    assert load_bot(level)(position(["3456789QK", "8822", "AAQR"])) == classify("3456789")


@pytest.mark.parametrize("level", SENSIBLE)
@pytest.mark.parametrize(("bidding", "boldest"), [("call_and_rob", "call"), ("points", "bid 3")])
def test_a_bot_bids_a_strong_hand_and_declines_a_weak_one(level, bidding, boldest):
    game = Game.from_deal(deal_cards(b""), Rules(bidding=bidding))
    # The last seat to speak cannot be outbid, so it has nothing to gain by a bluff.
    for _ in range(2):
        game = game.apply(game.to_act[0], Choice.DECLINE)
    view = view_to_act(game)
    strong = replace(view, hand=parse_cards("56789TJKKAAA222BR"))
    weak = replace(view, hand=parse_cards("334467788999JJQK6"))
    assert load_bot(level)(strong) is Choice(boldest)
    assert load_bot(level)(weak) is Choice.DECLINE


@pytest.mark.parametrize("level", SENSIBLE)
def test_a_peasant_doubles_on_a_strong_hand_alone(level):
    games = next(games for seed in range(99) if (games := seeded_turns(seed))[0].rules == Rules())
    view = view_to_act([game for game in games if game.phase is Phase.DOUBLING][-1])
    for hand, choice in ("56789TJKKAAA222BR", "double"), ("334467788999JJQK6", "no double"):
        assert load_bot(level)(replace(view, hand=parse_cards(hand))) is Choice(choice)


def test_the_rule_bots_load_no_numpy_and_the_learned_ones_no_torch():
    script = (
        "import sys; from landlord_clients.ai import load_bot;"
        "load_bot('novice'), load_bot('skilled'); assert 'numpy' not in sys.modules;"
        "load_bot('master'); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

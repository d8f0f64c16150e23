import json
from collections import Counter

import numpy as np
import pytest

from landlord.rules import Choice, Phase, Rules, classify, count_cards, position_view
from landlord_clients.ai.coach import analysis
from landlord_clients.ai.coach.flaws import Flaw, find_flaw
from landlord_clients.ai.coach.plans import hand_after, plan
from landlord_clients.ai.learned import set_positions
from landlord_clients.ai.learned.expert import run_policy
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.hands import rank_counts
from landlord_clients.cli import analyse
from tests.ai.positions import seeded_turns, view_to_act


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(analysis, "SEARCH_SECONDS", 3600)


def as_move(text):
    return Choice.PASS if text == "pass" else classify(text)


@pytest.mark.parametrize(("players", "left"), [(2, [4]), (3, [10, 5]), (4, [5, 3, 4])])
def test_each_unknown_card_is_as_likely_as_any_other_to_be_in_play(players, left, monkeypatch):
    monkeypatch.setitem(set_positions._FAIR_DEALS, players, 200)
    rules = Rules(players=players)
    view = position_view("55K", 0, left, to_beat="Q", played="AAR", rules=rules)
    games = run_policy([view], ["win"])[0].determinizations(200, np.random.default_rng(0))
    everything = games[:, sim.ALL_HANDS].sum(axis=1) + games[:, sim.ALL_PLAYED].sum(axis=1)
    assert (everything == rules.layout.deck_counts).all()
    assert (rank_counts(games[:, sim.HAND + 1]).sum(axis=1) == left[0]).all()
    held = rank_counts(games[:, sim.HAND + 1 : sim.ALL_HANDS.stop].sum(axis=1)).mean(axis=0)
    unseen = rank_counts(np.array(count_cards(view.unseen())))
    assert held == pytest.approx(unseen * held.sum() / unseen.sum(), abs=0.3)


def test_the_landlord_is_guessed_to_hold_more_of_the_high_cards():
    view = position_view("33445566778899TT", 1, [17, 17], played="JJQK")
    games = run_policy([view], ["win"])[0].determinizations(200, np.random.default_rng(0))
    landlord, _, partner = rank_counts(games[:, :3])[:, :, -3:].sum(axis=2).mean(axis=0)
    assert landlord > partner + 0.5


@pytest.mark.parametrize(
    ("played", "chance"),
    # Each peasant has one card, and the landlord wins only if neither can beat the first solo.
    [("", 42 / 48 * 41 / 47), ("222", 42 / 45 * 41 / 44), ("2222BR", 1)],
)
def test_the_cards_that_have_gone_change_the_chance_as_counting_says(played, chance):
    view = position_view("3A", 0, [1, 1], played="4567" + played)
    (best, _), *_ = analysis.analyse(view)
    assert best.move == classify("A")
    assert best.win_chance == pytest.approx(chance, abs=0.09)


@pytest.mark.parametrize(("other", "best"), [("AA", "2"), ("BQ", "KK")])
def test_a_known_hand_changes_the_best_move(other, best):
    view = position_view("KK2", 0, [2, 3], known={1: other})
    assert str(analysis.analyse(view)[0][0].move) == best


@pytest.mark.parametrize(
    ("position", "options", "worse", "better", "flaw"),
    [
        (("3KK", 2, [1, 9]), {}, "3", "KK", Flaw.LETS_OPPONENT_OUT),
        (("39R", 2, [1, 9]), {"to_beat": "5"}, "pass", "R", Flaw.LETS_OPPONENT_OUT),
        (("39R", 2, [1, 9]), {"to_beat": "5", "last_player": 0}, "pass", "9", None),
        (("3KK", 1, [9, 1]), {}, "3", "KK", None),  # The partner plays before the landlord.
        (("3AA", 2, [1, 9]), {"played": "2222BR"}, "A", "AA", None),  # Nothing beats the ace.
        (("34A", 2, [8, 9]), {"to_beat": "K"}, "A", "pass", Flaw.OVERTAKES_PARTNER),
        (("34A", 1, [8, 9]), {"to_beat": "K"}, "A", "pass", None),
        (("A", 2, [8, 9]), {"to_beat": "K"}, "A", "pass", None),
        (("37777K", 1, [8, 9]), {"to_beat": "5"}, "7", "K", Flaw.BREAKS_BOMB),
        (("34KBR", 1, [8, 9]), {"to_beat": "5"}, "B", "K", Flaw.BREAKS_BOMB),
        (("56789K", 1, [8, 9]), {"to_beat": "4"}, "7", "K", Flaw.BREAKS_CHAIN),
        (("556677K", 1, [8, 9]), {"to_beat": "4"}, "6", "K", Flaw.BREAKS_CHAIN),
        (("56789TK", 1, [8, 9]), {"to_beat": "4"}, "T", "K", None),  # The chain is only shorter.
        (("567789K", 1, [8, 9]), {"to_beat": "4"}, "7", "K", None),
        (("35K2", 1, [8, 9]), {"to_beat": "9"}, "2", "K", Flaw.SPENDS_LAST_CONTROL),
        (("35K22", 1, [8, 9]), {"to_beat": "9"}, "2", "K", None),
        (("KK2", 1, [8, 9]), {"to_beat": "9"}, "2", "K", None),  # One more play wins.
    ],
)
def test_a_flaw_is_named_only_where_it_is_a_fact(position, options, worse, better, flaw):
    view = position_view(*position, **options)
    assert find_flaw(view, as_move(worse), as_move(better)) is flaw


@pytest.mark.parametrize(("players", "every"), [(2, 5), (3, 9), (4, 25)])
def test_a_plan_uses_up_the_hand_and_a_forecast_is_legal_and_in_turn(players, every):
    views = [view_to_act(game) for game in seeded_turns(1, players=players)]
    for view in [view for view in views if view.phase is Phase.PLAYING][::every]:
        move = view.legal_moves()[0]
        (why,) = analysis.explain(view, [move])
        assert sum(play.counts for play in why.plan) == hand_after(view, move)
        steps = [(view.seat, move), *((step.seat, step.move) for step in why.forecast)]
        to_beat, last_player, used = view.to_beat, view.last_player, Counter()
        for turn, (seat, made) in enumerate(steps):
            assert seat == (view.seat + turn) % players
            to_beat = None if seat == last_player else to_beat
            if made is Choice.PASS:
                assert to_beat
            else:
                assert to_beat is None or made.beats(to_beat)
                to_beat, last_player = made, seat
                used.update((seat == view.seat, rank) for rank in made.ranks)
        own = Counter((True, card.rank) for card in view.hand)
        assert used <= own + Counter((False, card.rank) for card in view.unseen())


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("3456789999JJJKBR", "345678 JJJK 9999 BR"),
        ("356889TJJQKKA7777", "3 5 6 88 J K 9TJQKA 7777"),
    ],
)
def test_a_plan_keeps_chains_and_bombs_whole(hand, plays):
    view = position_view(hand, 0, [9, 9])
    assert " ".join(map(str, plan(view, count_cards(view.hand)))) == plays


def test_analyse_prints_the_best_moves_as_json_or_in_words(capsys):
    analyse.command("3 k k", "peasant2", "1，9", as_json=True)
    best, *others = json.loads(capsys.readouterr().out)["moves"]
    assert (best["move"], best["plan"], best["flaw"]) == ("KK", ["3"], None)
    assert {other["flaw"] for other in others} == {"lets_opponent_out"}
    analyse.command("3KK", "up", "1,9", moves=2, lang="en")
    said = capsys.readouterr().out
    assert said.startswith("1: K K (pair, ") and "It can let the next player go out." in said

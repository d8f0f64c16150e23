import math
import os
import pickle
import random
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from landlord.rules import Choice, Game, Phase, Play, Rules, classify
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.ai.learned import expert, master, network
from landlord_clients.ai.learned.advice import advise, break_near_ties
from landlord_clients.ai.learned.determinization import UnseenCards
from landlord_clients.ai.rankings import RankedMove, RankingOptions
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import compile_all
from landlord_clients.ai.sim.conversion import game_of, pack_move
from landlord_clients.ai.sim.solver import Solver
from tests.ai.positions import (
    landlord_wins_by_brute_force,
    playing_views,
    seeded_turns,
    small_ending,
    turns,
    view_to_act,
)

NO_HURRY = 1e12
CHANCES = RankingOptions(chances=True)


def test_master_takes_a_move_that_wins_however_the_cards_lie():
    views = [v for seed in range(40) for v in playing_views(seed) if sum(v.cards_left) <= 15]
    solver, mattered = Solver(), 0
    for view in views:
        determinizations = UnseenCards(game_of(view)).every_determinization()
        won = sim.LANDLORD_WON if view.seat == view.landlord else sim.PEASANTS_WON
        afters = {
            m: sim.successors(determinizations, np.array([pack_move(m)]))
            for m in view.legal_moves()
        }
        sure = [move for move in afters if (solver.winners(afters[move], 10**6) == won).all()]
        if 0 < len(sure) < len(afters):
            mattered += 1
            assert master.advise(view, RankingOptions(), NO_HURRY)[0].move in sure
    assert mattered >= 5


def test_master_plays_face_up_endings_perfectly_and_gives_exact_chances():
    chance = random.Random(3)
    for players in [3, 2, 3, 4] * 8:
        game, known = small_ending(chance, 3 if players == 4 else 4, players), {}
        seat = game.to_act[0]
        truth = {
            move: landlord_wins_by_brute_force(game.apply(seat, move), known)
            == (seat == game.landlord)
            for move in game.legal_moves()
        }
        assert {
            one.move: one.win_chance for one in master.advise(game.view(seat), CHANCES, NO_HURRY)
        } == truth
        assert truth[master.advise(game.view(seat), RankingOptions(), NO_HURRY)[0].move] == max(
            truth.values()
        )


def test_master_out_of_time_answers_as_the_policy_does():
    view = playing_views(0)[0]
    assert master.advise(view, RankingOptions(), deadline=0)[0].move == expert.choose(view)
    hands = "334556789TTJQKKA222R", "3445667889TJJQQAB", "345677899TJQKKAA2"
    face_up = Game.from_position(hands).view(0)
    assert (
        master.advise(face_up, RankingOptions(), deadline=0)[0].move
        == expert.run_policy([face_up], ["win"])[0].best()
    )


def test_master_stops_on_time_though_wild_cards_give_the_others_countless_moves(monkeypatch):
    scored, policy_inputs = [], network.policy_inputs

    def counting(games, moves, starts, players):
        scored.append(len(moves))
        return policy_inputs(games, moves, starts, players)

    game = Game.from_seed(b"1", rules=Rules(wild_cards=True))
    views = [view_to_act(g) for g in turns(game, load_bot("skilled")) if g.phase is Phase.PLAYING]
    monkeypatch.setattr(network, "policy_inputs", counting)
    for module in (network, master):  # A clock that ticks once for each move scored.
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: sum(scored)))
    ticks = []
    for view in views[:4]:
        scored.clear()
        master.advise(view, RankingOptions(), deadline=10_000)
        ticks.append(sum(scored))
    assert 10_000 < max(ticks) <= 10_000 + network._MAX_BATCH_MOVES


def test_a_bomb_that_cannot_save_the_game_is_kept_unless_it_costs_nothing(monkeypatch):
    game = Game.from_position(["K2", "3466669", "457"]).apply(0, "2")
    ranking = expert.run_policy([game.view(1)], ["points"])[0]
    bombing = ranking.with_first(int(np.argmax(ranking.moves[:, 0])))
    bomb = classify("6666").counts
    capped = bombing._replace(view=replace(bombing.view, rules=Rules(max_multiplier=1)))
    assert expert.avoid_hopeless_bomb(bombing, chance=0.01).moves[0, 0] == 0
    assert expert.avoid_hopeless_bomb(bombing, chance=0.4).moves[0, 0] == bomb
    assert expert.avoid_hopeless_bomb(capped, chance=0.01).moves[0, 0] == bomb
    monkeypatch.setattr(expert, "HOPELESS_CHANCE", {"points": 1})
    hidden = Game.from_position(["K2", "3466669", "457"], face_up=False).apply(0, "2")
    for level in "expert@points", "master@points":
        assert not isinstance(load_bot(level)(hidden.view(1)), Play)


def test_advice_ranks_every_legal_move_starting_with_the_bots_own():
    games = *seeded_turns(5), *seeded_turns(5, players=2), *seeded_turns(5, players=4)[::5]
    # One batch has views of every layout, in no order.
    views = random.Random(0).sample([view_to_act(game) for game in games], len(games))
    for view, advice in zip(views, advise(views, [CHANCES] * len(views)), strict=True):
        assert sorted(str(one.move) for one in advice) == sorted(map(str, view.legal_moves()))
        assert advice[0].move == expert.choose(view)
        chances = [one.win_chance for one in advice[:96]]
        assert 0 <= min(chances) <= max(chances) <= 1
        assert view.phase is not Phase.PLAYING or chances == sorted(chances, reverse=True)


def test_a_near_tie_in_points_goes_to_the_better_chance():
    view = playing_views(0)[0]
    stake = max(view.multiplier, 2)
    figures = [(0.81, 0.3), (0.88, 0.29), (0.95, 0.1), (0.5, 0.1)]
    moves = [RankedMove(Choice.PASS, chance, points * stake) for chance, points in figures]
    assert [one.win_chance for one in break_near_ties(moves, view)] == [0.88, 0.81, 0.95, 0.5]


def test_a_hint_by_points_never_puts_a_lower_chance_first_at_the_same_points():
    views = [view_to_act(game) for game in seeded_turns(3, "expert")]
    for advice in advise(views, [RankingOptions("points", chances=True)] * len(views)):
        best, *others = advice[:5]
        same = [one for one in others if round(one.points, 1) >= round(best.points, 1)]
        assert all(one.win_chance <= best.win_chance for one in same)


def test_win_chances_foretell_the_winner_far_better_than_a_coin():
    errors = []
    for seed in range(40):
        games = seeded_turns(seed, "expert")
        last = games[-1]
        outcome = last.apply(last.to_act[0], expert.choose(view_to_act(last))).outcome
        views = [view_to_act(game) for game in games[-14::5]]
        for view, advice in zip(views, advise(views, [CHANCES] * len(views)), strict=True):
            errors.append(advice[0].win_chance - outcome.won(view.seat))
    assert math.fsum(error**2 for error in errors) / len(errors) < 0.2


@pytest.mark.parametrize(
    "change",
    [
        {"cards_left": (20, 21, 17)},
        {"cards_left": (20, 20, 20)},
        {"landlord": None},
        {"to_beat": classify("3")},
        {"hand": ()},
        {"open_hands": ((), (), ())},
    ],
)
def test_an_impossible_view_never_reaches_compiled_code(change):
    with pytest.raises(ValueError, match="view"):
        expert.choose(replace(playing_views(0)[0], **change))


def test_expert_makes_its_own_moves_before_anything_is_compiled(tmp_path):
    wild = Game.from_seed(b"", rules=Rules(wild_cards=True, show_hands=True), shown=[0])
    games = [*seeded_turns(2), *turns(wild, load_bot("skilled"))][::9]
    games += seeded_turns(2, players=2)[::9] + seeded_turns(2, players=4)[::25]
    views = [view_to_act(game) for game in games]
    script = (
        "import pickle, sys; from landlord_clients.ai import load_bot;"
        "from landlord_clients.ai.sim import compiler;"
        "print(*map(load_bot('expert@points'), pickle.load(sys.stdin.buffer)));"
        "assert not compiler.is_compiled()"
    )
    said = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
        input=pickle.dumps(views),
        stdout=subprocess.PIPE,
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        check=True,
    )
    compile_all()
    assert said.stdout.decode().strip() == " ".join(str(expert.choose(v, "points")) for v in views)


@pytest.mark.long
def test_playing_for_points_earns_more_than_playing_to_win():
    match = Match("expert@points", "expert@win", rules=Rules(no_shuffle=True, max_multiplier=32))
    assert sum(sum(pair.points) for pair in play_pairs(match, 100)) > 0


@pytest.mark.parametrize("rules", [Rules(), Rules(base_stake=5, max_multiplier=3)])
def test_the_points_of_a_sure_win_are_what_it_pays(rules):
    game = Game.from_position(["3BR", "4", "5"], rules=rules, face_up=False)
    advice = advise([game.view(0)], [RankingOptions("win", chances=True)])[0]
    best = next(one for one in advice if one.move == classify("BR"))
    for move in "BR", Choice.PASS, Choice.PASS, "3":
        game = game.apply(game.to_act[0], move)
    assert (best.win_chance, best.points) == pytest.approx((1, game.outcome.scores[0]))

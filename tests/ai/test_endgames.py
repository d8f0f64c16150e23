import json
import math
import random
from importlib.resources import files

import pytest

from harness.processes import landlord
from landlord.rules import Game, Rules
from landlord_clients.ai import load_bot, puzzles
from landlord_clients.ai.endgames import is_winning_move, solve
from landlord_clients.ai.sim.solver import Solver
from landlord_clients.cli.solve import command as solve_command
from tests.ai.positions import landlord_wins_by_brute_force, small_ending

PUZZLES = json.loads((files("landlord.challenges") / "puzzles.json").read_text())


def test_the_solver_agrees_with_brute_force_on_every_move_of_small_endings():
    # One tiny table for all of them, so that any confusion of positions would show.
    chance, solver, verdicts = random.Random(1), Solver(slot_bits=8), set()
    for players, most_cards in [(3, 5), (2, 7), (3, 5), (4, 3)] * 50:
        game, known = small_ending(chance, most_cards, players), {}
        seat = game.to_act[0]
        for move in game.legal_moves():
            landlord_wins = landlord_wins_by_brute_force(game.apply(seat, move), known)
            expected = landlord_wins == (seat == game.landlord)
            assert is_winning_move(game.view(seat), move, solver, math.inf) == expected, (
                game.hands,
                move,
            )
            verdicts.add(expected)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("chained", "broken"),
    [("34567", "34568"), ("334455", "334466"), ("333444", "333555"), ("TJQKA", "9JQKA")],
)
def test_a_chain_is_not_confused_with_the_same_order_of_cards_and_a_gap(chained, broken):
    solver = Solver()
    for hand, landlord_wins in (chained, True), (broken, False):
        game = Game.from_position([hand, "2222", "R"])
        assert solve(game, math.inf, solver).landlord_wins == landlord_wins


@pytest.mark.parametrize(
    ("hands", "landlord_wins"),
    [
        (["333334", "2222", "5", "5"], True),
        (["33334", "2222", "5", "5"], False),
        (["BBRR4", "22222222", "5", "5"], True),
        (["BBR4", "2222", "5", "5"], False),
    ],
)
def test_the_solver_ranks_the_bombs_of_two_decks(hands, landlord_wins):
    game = Game.from_position(hands, rules=Rules(players=4))
    assert solve(game, math.inf, Solver(slot_bits=8)).landlord_wins == landlord_wins


def test_the_winning_line_is_legal_and_ends_as_promised():
    chance, solver = random.Random(2), Solver()
    for _ in range(20):
        game = small_ending(chance, most_cards=4)
        solution = solve(game, math.inf, solver)
        assert solution.landlord_wins == landlord_wins_by_brute_force(game, {})
        for step in solution.line:
            game = game.apply(step.seat, step.move)
        assert game.outcome.landlord_won == solution.landlord_wins


def test_solve_prints_the_winner_and_the_line():
    assert landlord("solve", "3 2", "10 j", "a").stdout.splitlines()[:2] == [
        "The landlord wins: seat 0 leads 2.",
        "  seat 0  landlord  2",
    ]
    answer = json.loads(landlord("solve", "32", "TJ", "A", "--leader", 2, "--json").stdout)
    assert answer == {"winner": "peasants", "line": [{"seat": 2, "move": "A"}]}
    assert landlord("solve", "56", "789", "--handicap", 2).stdout.startswith("The peasant wins,")


def test_solve_starts_from_a_play_to_beat(capsys):
    solve_command(["3K", "4", "5"], to_beat="Q")
    solve_command(["3K", "4", "5"], to_beat="A", by=1)
    verdicts = [line for line in capsys.readouterr().out.splitlines() if line.startswith("The")]
    assert verdicts == [
        "The landlord wins: seat 0 plays K.",
        "The peasants win, whatever seat 0 plays.",
    ]


def test_solve_says_so_when_time_runs_out_and_does_not_guess():
    hands = "334556789TTJQKKA222R", "3445667889TJJQQAB", "345677899TJQKKAA2"
    result = landlord("solve", *hands, "--seconds", 0)
    assert (result.returncode, result.stdout) == (1, "")
    assert "not solved within 0 s" in result.stderr


@pytest.mark.parametrize(
    ("hands", "cause"),
    [(("333", "33", "4"), "that many of 3"), (("3X", "4", "5"), "either joker")],
)
def test_solve_names_what_is_wrong_with_the_cards(hands, cause):
    result = landlord("solve", *hands)
    assert result.returncode == 2
    assert cause in result.stderr


def as_puzzle(entry):
    return puzzles.PuzzlePosition(tuple(entry["hands"]), entry["landlord"], entry["seat"])


def test_there_are_over_a_hundred_different_puzzles_in_rising_difficulty():
    entries = PUZZLES["puzzles"]
    difficulties = [entry["difficulty"] for entry in entries]
    assert len(set(map(as_puzzle, entries))) == len({entry["id"] for entry in entries}) >= 100
    assert difficulties == sorted(difficulties)
    assert set(difficulties) == {1, 2, 3, 4, 5}


def test_each_puzzle_has_one_winning_lead_and_it_is_not_the_obvious_one():
    solver = Solver()
    for entry in PUZZLES["puzzles"]:
        view = as_puzzle(entry).game().view(entry["seat"])
        (winning,) = (
            move for move in view.legal_moves() if is_winning_move(view, move, solver, math.inf)
        )
        assert winning not in (load_bot("novice")(view), load_bot("skilled")(view))


def test_the_seed_makes_the_shipped_puzzles_again():
    easiest = [as_puzzle(entry) for entry in PUZZLES["puzzles"] if entry["difficulty"] == 1]
    assert set(puzzles.make_puzzles(PUZZLES["seed"], 1, count=5)) < set(easiest)

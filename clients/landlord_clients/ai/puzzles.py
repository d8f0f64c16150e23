"""Generates endgame puzzles, each with exactly one winning lead that is not the obvious one.

python -m landlord_clients.ai.puzzles > service/landlord/challenges/puzzles.json
"""

import json
import math
import random
from typing import NamedTuple

from landlord.rules import Game, Rank, View, format_cards, parse_cards
from landlord_clients.ai.endgames import is_winning_move, solve
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.conversion import game_of
from landlord_clients.ai.sim.solver import Solver

SEED = 1
PUZZLES_PER_GRADE = 21
_PEASANT_SHARE = 0.25
"""The share of attempts in which the player is a peasant."""
_GROWING_TRIES, _MAX_HAND_SIZE = 150, 14
# A puzzle must be this quick to solve, so that `master` defends it perfectly and at once.
_MAX_NODES = 20_000


class Grade(NamedTuple):
    """The minimum requirements for a puzzle of one difficulty."""

    cards: int
    """How many cards the three hands must have in total."""
    only_moves: int
    """How many of the player's turns must have an *only move*, the single move that wins."""


GRADES = (Grade(10, 1), Grade(13, 2), Grade(16, 3), Grade(19, 3), Grade(23, 4))


class PuzzlePosition(NamedTuple):
    hands: tuple[str, ...]
    landlord: int
    seat: int
    """The player's seat, which leads."""

    def game(self) -> Game:
        return Game.from_position(self.hands, landlord=self.landlord, leader=self.seat)


def make_puzzles(
    seed: int, difficulty: int, count: int = PUZZLES_PER_GRADE
) -> list[PuzzlePosition]:
    """Returns puzzles of one difficulty, from 1 to 5.

    They are sorted by their number of only moves (see `Grade`), and then by their number of cards.
    """
    grade, rng = GRADES[difficulty - 1], random.Random(f"{seed} {difficulty}")
    solver = Solver(slot_bits=20)
    found: dict[PuzzlePosition, int] = {}
    while len(found) < count:
        puzzle = _grow(grade, rng, solver)
        if puzzle and (only_moves := _count_only_moves(puzzle, solver)) >= grade.only_moves:
            found[puzzle] = only_moves
    return sorted(found, key=lambda puzzle: (found[puzzle], len("".join(puzzle.hands))))


def _grow(grade: Grade, rng: random.Random, solver: Solver) -> PuzzlePosition | None:
    """Tries once to make a puzzle of the grade's size, and returns `None` on failure.

    Large random positions are rarely puzzles. So this draws a small position, and adds cards for as
    long as the position remains a puzzle.
    """
    seat = 1 + _random_below(2, rng) if rng.random() < _PEASANT_SHARE else 0
    puzzle: PuzzlePosition | None = PuzzlePosition(("", "", ""), 0, seat)
    for _ in range(2):
        for holder in range(3):
            puzzle = puzzle and _add_cards(puzzle, holder, rng)
    for _ in range(2):
        puzzle = puzzle and _add_cards(puzzle, seat, rng)
    if not puzzle or not _is_puzzle(puzzle, solver):
        return None
    for _ in range(_GROWING_TRIES):
        if len("".join(puzzle.hands)) >= grade.cards:
            return puzzle
        larger = _add_cards(puzzle, (0, 1, 2, seat)[_random_below(4, rng)], rng)
        if larger and _is_puzzle(larger, solver):
            puzzle = larger
    return None


def _random_below(bound: int, rng: random.Random) -> int:
    # Only `random()` is promised to give the same sequence in every version of Python.
    return int(rng.random() * bound)


def _add_cards(puzzle: PuzzlePosition, holder: int, rng: random.Random) -> PuzzlePosition | None:
    """Adds one or two cards of a random rank to a hand. Returns `None` if they do not fit."""
    rank, hands = list(Rank)[_random_below(len(Rank), rng)], list(puzzle.hands)
    hands[holder] = format_cards(
        parse_cards(hands[holder] + rank.letter * (1 + _random_below(4, rng) // 3))
    )
    in_deck = 1 if rank > Rank.TWO else 4
    if "".join(hands).count(rank.letter) > in_deck or len(hands[holder]) > _MAX_HAND_SIZE:
        return None
    return puzzle._replace(hands=tuple(hands))


def _is_puzzle(puzzle: PuzzlePosition, solver: Solver) -> bool:
    """Returns whether exactly one lead wins, and both rule-based bots miss that lead."""
    view = puzzle.game().view(puzzle.seat)
    won = sim.LANDLORD_WON if puzzle.seat == puzzle.landlord else sim.PEASANTS_WON
    return (
        solver.winners(game_of(view)[None], _MAX_NODES)[0] == won
        and not any(
            is_winning_move(view, bot.choose(view), solver, math.inf) for bot in (skilled, novice)
        )
        and _has_only_move(view, solver)
    )


def _has_only_move(view: View, solver: Solver) -> bool:
    moves = view.legal_moves()
    return (
        len(moves) > 1 and sum(is_winning_move(view, move, solver, math.inf) for move in moves) == 1
    )


def _count_only_moves(puzzle: PuzzlePosition, solver: Solver) -> int:
    game, count = puzzle.game(), 0
    for seat, move, _ in solve(game, math.inf, solver).line:
        count += seat == puzzle.seat and _has_only_move(game.view(seat), solver)
        game = game.apply(seat, move)
    return count


def _puzzle_file(seed: int) -> str:
    """Returns the text of puzzles.json."""
    graded = [
        {"difficulty": difficulty, **puzzle._asdict()}
        for difficulty in range(1, len(GRADES) + 1)
        for puzzle in make_puzzles(seed, difficulty)
    ]
    lines = [json.dumps({"id": str(number), **entry}) for number, entry in enumerate(graded, 1)]
    return f'{{"version": 1, "seed": {seed}, "puzzles": [\n' + ",\n".join(lines) + "\n]}"


if __name__ == "__main__":
    print(_puzzle_file(SEED))

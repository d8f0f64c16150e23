"""`master`: the policy, checked by search over the hands that the others may hold.

A clear decision gets little search and a close one much. The clock has no say in that, so a view
always gets the same move unless the time runs out first.
"""

import time
from contextlib import suppress

import numpy as np

from landlord.rules import Move, Phase, View
from landlord_clients.ai.endgames import wins
from landlord_clients.ai.learned import expert
from landlord_clients.ai.learned.advising import as_advice
from landlord_clients.ai.learned.bidding import rank_choices
from landlord_clients.ai.learned.determinization import all_determinizations, roll_out
from landlord_clients.ai.learned.expert import Reading, network
from landlord_clients.ai.learned.inference import infer_determinizations
from landlord_clients.ai.learned.value_estimates import (
    CHANCE,
    expected_gain,
    expected_stake,
    for_role,
)
from landlord_clients.ai.rankings import SEARCH_SECONDS, Objective, RankedMove, RankingOptions
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints, compile_all
from landlord_clients.ai.sim.conversion import unpack_moves
from landlord_clients.ai.sim.solver import Solver
from landlord_clients.ai.views import seed_of

_DETERMINIZATIONS = 384
# Each round of the search: how many of the best moves go into it, and in how many more worlds.
_ROUNDS = (6, 16), (4, 24), (3, 48), (2, 72)
# A playout stops after so many more decisions for the critic's word, which has this weight.
_STOPS = (4, 0.2), (4, 0.25), (6, 0.2), (14, 0.35)
_MIN_LOG_ODDS, _POLICY_WEIGHT = -9.0, 0.004
_OUT_OF_THE_RUNNING = 1.5
"""A move is dropped when it trails the best by this many standard errors."""
_SETTLED = 0.995
_ENDING_CARDS, _ENDING_UNSEEN, _ENDING_NODES = 18, 11, 1000
_SEEN_ENDING_CARDS, _SEEN_ENDING_NODES = 26, 5000
_SOLVER_SHARE = 0.7

# A search would not end in time as plain Python.
compile_all()


def choose(view: View, objective: Objective = "win") -> Move:
    return advise(view, RankingOptions(objective), time.monotonic() + SEARCH_SECONDS)[0].move


def advise(view: View, options: RankingOptions, deadline: float) -> list[RankedMove]:
    """The view's moves, best first, by the time `time.monotonic()` reaches the deadline."""
    if view.phase is not Phase.PLAYING:
        return rank_choices(network, view)
    reading = expert.read([view], [options.objective])[0]
    if view.open_hands is not None:
        with suppress(TimeoutError):
            return _solve_face_up(reading, options.chances, deadline)
    if not reading.has_choice():
        return as_advice(reading, options)
    if not reading.knows_the_cards():
        return as_advice(expert.decide(reading), options)
    if (counted := expert.counted_win(reading)) is not None:
        return as_advice(reading.starting_with(counted), options)

    sure = _sure_wins(reading)
    candidates = sure if len(sure) else expert.guarded(reading)
    log_odds = reading.log_odds[candidates]
    candidates = candidates[log_odds >= log_odds[0] + _MIN_LOG_ODDS]
    determinizations, chance = None, None
    if len(candidates) > 1 and reading.own_estimate()[CHANCE] < _SETTLED:
        random = np.random.default_rng(seed_of(view))
        halfway = (time.monotonic() + deadline) / 2
        determinizations = infer_determinizations(reading, _DETERMINIZATIONS, random, halfway)
        searched = (
            reading.determinizations(_DETERMINIZATIONS, random)
            if determinizations is None
            else determinizations
        )
        candidates, chance = _search(reading, candidates, searched, deadline)
    reading = reading.starting_with(candidates[0])
    return as_advice(
        reading if len(sure) else expert.weigh_stake(reading, chance), options, determinizations
    )


def _solve_face_up(reading: Reading, chances: bool, deadline: float) -> list[RankedMove]:
    """Winning moves first. Raises `TimeoutError` if there may be one and none is found."""
    deadline -= (1 - _SOLVER_SHARE) * (deadline - time.monotonic())
    solver = Solver()
    moves = unpack_moves(reading.view, expert.weigh_stake(reading, chance=0).moves)
    advice = [RankedMove(move) for move in moves]
    for index, move in enumerate(moves):
        has_win = any(entry.win_chance for entry in advice)
        if has_win and not chances:
            break
        try:
            advice[index] = RankedMove(move, float(wins(reading.view, move, solver, deadline)))
        except TimeoutError:
            if not has_win:
                raise
            break
    return sorted(advice, key=lambda entry: not entry.win_chance)


def _sure_wins(reading: Reading) -> Ints:
    """In a small ending, the moves that are proved to win however the unseen cards lie."""
    cards = sum(reading.view.cards_left)
    unseen = cards - len(reading.view.hand)
    if reading.sees_all and cards <= _SEEN_ENDING_CARDS:
        possible, nodes = reading.game[None], _SEEN_ENDING_NODES
    elif cards <= _ENDING_CARDS and unseen <= _ENDING_UNSEEN:
        possible, nodes = all_determinizations(reading.game), _ENDING_NODES
    else:
        return np.empty(0, np.int64)
    won = sim.PEASANTS_WON if reading.game[sim.TURN] else sim.LANDLORD_WON
    solver, sure = Solver(slot_bits=15), np.arange(len(reading.moves))
    # A few layouts refute most moves, so those go first.
    for determinizations in np.split(possible, [4, 24]):
        winners = solver.winners(sim.successors(determinizations, reading.moves[sure]), nodes)
        sure = sure[(winners.reshape(len(sure), len(determinizations)) == won).all(axis=1)]
    return sure


def _search(
    reading: Reading, candidates: Ints, determinizations: Ints, deadline: float
) -> tuple[Ints, float | None]:
    """Race the candidates in the same worlds: those left, best first, and the best's chance."""
    _, firsts, kinds = np.unique(determinizations, axis=0, return_index=True, return_inverse=True)
    rows = np.sort(firsts)
    played, chance = np.empty((len(candidates), 0, 3), np.float32), None
    stake = expected_stake(reading.own_estimate())
    for width, more in _ROUNDS:
        done = played.shape[1]
        if len(candidates) == 1 or done == len(rows):
            break
        try:
            fresh = _play_out(
                reading, candidates[:width], determinizations[rows[done:][:more]], deadline
            )
        except TimeoutError:
            break
        candidates, played = candidates[:width], np.hstack([played[:width], fresh])
        results = expected_gain(played) / stake
        # The worlds up to the first that is not played yet are a fair sample, repeats and all.
        sample = firsts[kinds[: min(rows[done + more :], default=None)]]
        shares = np.unique(sample, return_counts=True)[1] / len(sample)
        values = results @ shares + _POLICY_WEIGHT * reading.log_odds[candidates]
        ranked = np.argsort(-values, kind="stable")
        gaps = results[ranked[0]] - results
        errors = np.sqrt((gaps - (gaps @ shares)[:, None]) ** 2 @ shares**2)
        ranked = ranked[(values.max() - values <= _OUT_OF_THE_RUNNING * errors)[ranked]]
        candidates, played = candidates[ranked], played[ranked]
        chance = float(played[0, :, CHANCE] @ shares)
    return candidates, chance


def _play_out(
    reading: Reading, candidates: Ints, determinizations: Ints, deadline: float
) -> Floats:
    """By move and world, the seat's prospects as the policy plays on from there."""
    games = sim.successors(determinizations, reading.moves[candidates])
    estimates = np.zeros((len(games), 3), np.float32)
    for decisions, weight in _STOPS:
        roll_out(network, games, decisions, deadline=deadline)
        estimates += weight * for_role(reading.game[sim.TURN], network.evaluate(games))
    return estimates.reshape(len(candidates), len(determinizations), 3)

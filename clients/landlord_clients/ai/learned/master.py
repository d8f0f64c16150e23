"""The bot `master`, which checks the policy's best moves by rollouts in determinizations.

A *rollout* lets the policy play a game forward, and asks the critic for the value of the result. A
clear decision gets little search, and a close decision gets more. The amount does not depend on the
clock, so a view always gets the same move unless the time runs out first.
"""

import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from landlord.rules import Move, Phase, View
from landlord_clients.ai.endgames import is_winning_move
from landlord_clients.ai.learned import expert
from landlord_clients.ai.learned.advice import advise_choice, with_estimates
from landlord_clients.ai.learned.determinization import UnseenCards, roll_out
from landlord_clients.ai.learned.expert import PolicyRanking
from landlord_clients.ai.learned.inference import Guess, infer
from landlord_clients.ai.learned.set_positions import is_set_position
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
from landlord_clients.ai.views import seed_of, unplaced_cards


class _SearchPlan(NamedTuple):
    """How much work a search does."""

    infers: bool
    """Whether to weigh the determinizations by the other seats' moves."""
    rounds: tuple[tuple[int, int], ...]
    """For each round, how many moves it compares, and in how many new determinizations."""
    stages: tuple[tuple[int, float], ...]
    """For each stage of a rollout, its decisions, and the weight of the estimate at its end."""


_FULL_SEARCH = _SearchPlan(
    infers=True,
    rounds=((6, 16), (4, 24), (3, 48), (2, 72)),
    stages=((4, 0.2), (4, 0.25), (6, 0.2), (14, 0.35)),
)
_PLANS = {
    2: _FULL_SEARCH,
    3: _FULL_SEARCH,
    # A game for four is much longer, and replaying it for every guess would take seconds.
    4: _SearchPlan(
        infers=False, rounds=((4, 16), (3, 24), (2, 48)), stages=((3, 0.3), (5, 0.3), (8, 0.4))
    ),
}
_DETERMINIZATIONS = 384
_MIN_LOG_ODDS = -9.0
"""A move is not searched if its log-odds against the policy's best candidate are below this."""
_POLICY_WEIGHT = 0.004
"""How much a move's log-odds count when they are added to the result of its rollouts."""
_DROP_MARGIN = 1.5
"""A move is dropped when it is worse than the best move by this many standard errors."""
_SURE_WIN_CHANCE = 0.995
"""Above this chance to win, the policy's move is made without a search."""
_ENDGAME_CARDS, _ENDGAME_UNSEEN, _ENDGAME_NODES = 18, 11, 1000
"""Limits for solving an endgame: cards in all hands, unseen cards, and nodes for each search."""
_MAX_ENDGAME_DEALS = 462
"""The most determinizations to solve: as many as 11 different cards can have in two hands."""
_OPEN_ENDGAME_CARDS, _OPEN_ENDGAME_NODES = 26, 5000
"""The higher limits that apply when the seat knows every hand."""
_SOLVER_SHARE = 0.7
"""The share of the time that the solver may use in a game played face up."""

# Uncompiled code is too slow for a search, so importing this module waits for the compiler.
compile_all()


def choose(view: View, objective: Objective = "win") -> Move:
    return advise(view, RankingOptions(objective), time.monotonic() + SEARCH_SECONDS)[0].move


def advise(view: View, options: RankingOptions, deadline: float) -> list[RankedMove]:
    """Returns the view's moves, best first, before `time.monotonic()` reaches the deadline."""
    if view.phase is not Phase.PLAYING:
        return advise_choice(view, options)
    ranking = expert.run_policy([view], [options.objective])[0]
    if view.open_hands is not None:
        with suppress(TimeoutError):
            return _solve_face_up(ranking, options.chances, deadline)
    if not ranking.has_choice():
        return with_estimates(ranking, options)
    if (forced := expert.forced_win_index(ranking)) is not None:
        return with_estimates(ranking.with_first(forced, is_proven=True), options)

    proven = _proven_wins(ranking)
    candidates = proven if len(proven) else expert.safe_move_indices(ranking)
    log_odds = ranking.log_odds[candidates]
    candidates = candidates[log_odds >= log_odds[0] + _MIN_LOG_ODDS]
    guess, chance = None, None
    if len(candidates) > 1 and ranking.own_estimate()[CHANCE] < _SURE_WIN_CHANCE:
        random = np.random.default_rng(seed_of(view))
        if ranking.sees_all or (_PLANS[view.rules.players].infers and not is_set_position(view)):
            halfway = (time.monotonic() + deadline) / 2
            guess = infer(ranking, _DETERMINIZATIONS, random, halfway)
        searched = guess or Guess.of(ranking.determinizations(_DETERMINIZATIONS, random))
        candidates, chance = _search(ranking, candidates, searched, deadline)
    ranking = ranking.with_first(candidates[0], is_proven=len(proven) > 0)
    return with_estimates(
        ranking if len(proven) else expert.avoid_hopeless_bomb(ranking, chance),
        options,
        guess.determinizations if guess else None,
    )


def _solve_face_up(ranking: PolicyRanking, chances: bool, deadline: float) -> list[RankedMove]:
    """Ranks the moves with the solver, winning moves first.

    Raises `TimeoutError` if the time runs out before the solver knows whether any move wins.
    """
    deadline -= (1 - _SOLVER_SHARE) * (deadline - time.monotonic())
    solver = Solver()
    moves = unpack_moves(ranking.view, expert.avoid_hopeless_bomb(ranking, chance=0).moves)
    advice = [RankedMove(move) for move in moves]
    for index, move in enumerate(moves):
        has_win = any(entry.win_chance for entry in advice)
        if has_win and not chances:
            break
        try:
            advice[index] = RankedMove(
                move, float(is_winning_move(ranking.view, move, solver, deadline))
            )
        except TimeoutError:
            if not has_win:
                raise
            break
    return sorted(advice, key=lambda entry: not entry.win_chance)


def _proven_wins(ranking: PolicyRanking) -> Ints:
    """Returns the indices of the moves that win in every determinization of a small endgame."""
    cards = sum(ranking.view.cards_left)
    unseen = cards - len(ranking.view.hand)
    if ranking.sees_all and cards <= _OPEN_ENDGAME_CARDS:
        possible, nodes = ranking.game[None], _OPEN_ENDGAME_NODES
    elif cards <= _ENDGAME_CARDS and unseen <= _ENDGAME_UNSEEN and not unplaced_cards(ranking.view):
        possible, nodes = UnseenCards(ranking.game).every_determinization(), _ENDGAME_NODES
    else:
        return np.empty(0, np.int64)
    if len(possible) > _MAX_ENDGAME_DEALS:
        return np.empty(0, np.int64)
    won = sim.PEASANTS_WON if ranking.game[sim.TURN] else sim.LANDLORD_WON
    solver, proven = Solver(slot_bits=15), np.arange(len(ranking.moves))
    # A few determinizations refute most moves, so a small batch is solved first.
    for determinizations in np.split(possible, [4, 24]):
        winners = solver.winners(sim.successors(determinizations, ranking.moves[proven]), nodes)
        proven = proven[(winners.reshape(len(proven), len(determinizations)) == won).all(axis=1)]
    return proven


def _search(
    ranking: PolicyRanking, candidates: Ints, guess: Guess, deadline: float
) -> tuple[Ints, float | None]:
    """Compares the candidates in the same determinizations, dropping poor ones after each round.

    Returns the remaining candidates, best first, and the best candidate's chance to win.
    """
    _, firsts, inverse = np.unique(
        np.column_stack(guess), axis=0, return_index=True, return_inverse=True
    )
    rows = np.sort(firsts)
    played, chance = np.empty((len(candidates), 0, 3), np.float32), None
    stake = expected_stake(ranking.own_estimate())
    for width, more in _PLANS[ranking.view.rules.players].rounds:
        done = played.shape[1]
        if len(candidates) == 1 or done == len(rows):
            break
        new = Guess(*(part[rows[done:][:more]] for part in guess))
        try:
            fresh = _roll_out_candidates(ranking, candidates[:width], new, deadline)
        except TimeoutError:
            break
        candidates, played = candidates[:width], np.hstack([played[:width], fresh])
        results = expected_gain(played) / stake
        # Each distinct determinization is played only once. To weight it without bias, count its
        # repeats in the list up to the first determinization that is not played yet.
        sample = firsts[inverse[: min(rows[done + more :], default=None)]]
        shares = np.unique(sample, return_counts=True)[1] / len(sample)
        values = results @ shares + _POLICY_WEIGHT * ranking.log_odds[candidates]
        ranked = np.argsort(-values, kind="stable")
        gaps = results[ranked[0]] - results
        errors = np.sqrt((gaps - (gaps @ shares)[:, None]) ** 2 @ shares**2)
        ranked = ranked[(values.max() - values <= _DROP_MARGIN * errors)[ranked]]
        candidates, played = candidates[ranked], played[ranked]
        chance = float(played[0, :, CHANCE] @ shares)
    return candidates, chance


def _roll_out_candidates(
    ranking: PolicyRanking, candidates: Ints, guess: Guess, deadline: float
) -> Floats:
    """Returns the seat's value estimates after rollouts, indexed by move and determinization."""
    games = sim.successors(guess.determinizations, ranking.moves[candidates])
    lineups = np.tile(guess.lineups, len(candidates))
    network, estimates = ranking.network, np.zeros((len(games), 3), np.float32)
    for decisions, weight in _PLANS[ranking.view.rules.players].stages:
        roll_out(network, games, decisions, deadline=deadline, lineups=lineups)
        estimates += weight * for_role(ranking.game[sim.TURN], network.evaluate(games))
    return estimates.reshape(len(candidates), -1, 3)

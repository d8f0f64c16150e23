"""Hypothesis strategies that the property tests share."""

import random

import pytest
from hypothesis import strategies as st

from landlord.rules import LAYOUTS, VARIANTS, Game, Rules

every_layout = pytest.mark.parametrize("players", LAYOUTS)
"""Runs a test once for each number of `players`."""

clocks = st.none() | st.sampled_from([0.1, 2.5, 30.0, 3600.0])


def rules(players=3):
    """Any rules that the game for this many players allows."""
    switches = "caller_may_rob_back", "doubling", "four_with_pair", "spring", *VARIANTS
    refused = LAYOUTS[players].refused_options
    return st.builds(
        Rules,
        players=st.just(players),
        bidding=st.sampled_from(["call_and_rob", "points"]),
        base_stake=st.integers(1, 1_000_000),
        max_multiplier=st.none() | st.integers(1, 64),
        bid_time=clocks,
        double_time=clocks,
        play_time=clocks,
        **{name: st.booleans() for name in switches if name not in refused},
    )


seeds = st.binary(min_size=32, max_size=32)


def play_randomly(game, rng):
    """Plays random moves to the end of the game, and returns every state, starting with `game`."""
    states = [game]
    while not game.is_over:
        game = game.apply(rng.choice(game.to_act), rng.choice(game.legal_moves()))
        states.append(game)
    return states


@st.composite
def whole_games(draw, players=3):
    options, nonces = draw(rules(players)), st.tuples(*[st.binary(max_size=32)] * players)
    shown = draw(st.sets(st.integers(0, players - 1))) if options.show_hands else ()
    game = Game.from_seed(draw(seeds), draw(nonces), options, shown=shown)
    return play_randomly(game, random.Random(draw(st.integers(0, 2**32))))

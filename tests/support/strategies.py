"""Hypothesis strategies that the property tests share."""

import random

from hypothesis import strategies as st

from landlord.rules import Game, Rules

clocks = st.none() | st.sampled_from([0.1, 2.5, 30.0, 3600.0])

rules = st.builds(
    Rules,
    bidding=st.sampled_from(["call_and_rob", "points"]),
    caller_may_rob_back=st.booleans(),
    doubling=st.booleans(),
    four_with_pair=st.booleans(),
    base_stake=st.integers(1, 1_000_000),
    spring=st.booleans(),
    max_multiplier=st.none() | st.integers(1, 64),
    bid_time=clocks,
    double_time=clocks,
    play_time=clocks,
    wild_cards=st.booleans(),
    no_shuffle=st.booleans(),
    show_hands=st.booleans(),
    super_double=st.booleans(),
)

seeds = st.binary(min_size=32, max_size=32)
nonces = st.tuples(*[st.binary(max_size=32)] * 3)


def play_randomly(game, rng):
    """Plays random moves to the end of the game, and returns every state, starting with `game`."""
    states = [game]
    while not game.is_over:
        game = game.apply(rng.choice(game.to_act), rng.choice(game.legal_moves()))
        states.append(game)
    return states


@st.composite
def whole_games(draw):
    options = draw(rules)
    shown = draw(st.sets(st.integers(0, 2))) if options.show_hands else ()
    game = Game.from_seed(draw(seeds), draw(nonces), options, shown=shown)
    return play_randomly(game, random.Random(draw(st.integers(0, 2**32))))

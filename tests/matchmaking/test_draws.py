from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fair_draws import simulate
from landlord.matchmaking.draws import draw
from landlord.matchmaking.grouping import QueueEntry
from tests.support.scenarios import RATED, guests, ticket


@pytest.mark.parametrize("gap_ms", [0, 300])
def test_two_friends_seldom_share_a_table_and_nobody_waits_long(gap_ms):
    shared, waits = simulate(200, 3, gap_ms)
    assert shared < 0.25
    assert sum(waits) / len(waits) < 1500


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_players_who_have_just_met_are_kept_apart(seats):
    entries = [QueueEntry(0, 200 * n, str(n), "", 0, f"t{n // seats}") for n in range(seats**2)]
    for seed in range(20):
        groups = draw(entries, seats, 9000, Random(seed))
        assert [len({one.last_table for one in group}) for group in groups] == [seats] * seats


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(1200, 1800), st.integers(0, 9000))), st.integers(2, 4))
def test_nobody_is_drawn_twice_or_outside_the_longest_waits_window(fields, seats):
    entries = [QueueEntry(*values, str(number), "", 0) for number, values in enumerate(fields)]
    groups = draw(entries, seats, 9000, Random(0))
    assert len({one for group in groups for one in group}) == seats * len(groups)
    for group in groups:
        ratings = [one.rating for one in group]
        assert max(ratings) - min(ratings) <= group[0].window(9000)


async def test_three_who_are_alone_wait_under_two_seconds_for_the_draw(engine):
    players = await guests(engine)
    for player in players:
        await player.JoinQueue(queue=RATED)
    for _ in range(18):
        assert not (await ticket(players[0])).table_id
        await engine.advance(0.1)
    assert (await ticket(players[0])).table_id

from hypothesis import given
from hypothesis import strategies as st

from landlord.matchmaking.grouping import QueueEntry, form_groups


def entry(name, rating=0, joined_at=0, bot_level=0):
    return QueueEntry(rating, joined_at, name, "word", bot_level)


def names(entries, now, seats=3):
    groups = form_groups(entries, seats, now, fill_after=5000)
    return ["".join(sorted(one.player_id for one in group)) for group in groups]


def test_the_longest_wait_gets_the_nearest_ratings():
    ratings = {"b": 1420, "c": 1490, "d": 1530, "e": 1590}
    others = [entry(name, rating, joined_at=1) for name, rating in ratings.items()]
    assert names([entry("a", 1500), *others], now=1) == ["acd"]


def test_equal_ratings_sit_down_in_order_of_arrival():
    assert names([entry(name, joined_at=at) for at, name in enumerate("gfedcba")], 9) == [
        "efg",
        "bcd",
    ]


def test_house_bots_sit_only_with_those_who_allowed_them():
    entries = [entry("a", bot_level=1), entry("b")]
    assert names(entries, now=4999) == []
    assert names(entries, now=5000) == ["a"]


def test_house_bots_fill_as_few_seats_as_they_can():
    entries = [entry(name, joined_at=at, bot_level=1) for at, name in enumerate("abc")]
    assert names(entries, now=5000, seats=4) == ["abc"]
    assert names(entries, now=5002, seats=2) == ["ab", "c"]


@given(
    st.lists(
        st.tuples(st.integers(800, 2200), st.integers(0, 9000), st.integers(0, 2)), max_size=30
    ),
    st.integers(2, 4),
)
def test_nobody_is_grouped_twice_or_outside_the_longest_waits_window(fields, seats):
    entries = [entry(str(number), *values) for number, values in enumerate(fields)]
    groups = list(form_groups(entries, seats, 9000, fill_after=5000))
    seated = [one for group in groups for one in group]
    assert len(set(seated)) == len(seated)
    for group in groups:
        ratings = [one.rating for one in group]
        assert max(ratings) - min(ratings) <= group[0].window(9000)
        assert len(group) == seats or all(one.bot_level for one in group)
    assert not list(form_groups(set(entries) - set(seated), seats, 9000, fill_after=10**9))

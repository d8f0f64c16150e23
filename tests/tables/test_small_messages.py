from contextlib import aclosing

from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.rules import Choice, Game, Phase, Rules
from landlord.tables.core import turns
from landlord.v1 import convert, table_pb2
from landlord.v1.json_codec import to_json
from tests.support import strategies
from tests.support.games import fill_table, make_move, on_turn, view_of
from tests.support.wild_lead import PLAYS, seat_wild_lead, wild_deals
from tests.tables.table_driver import TableDriver

LIMIT = 64 * 1024
SMALL = {"legal_plays": True, "unseen": True, "small_messages": True}


async def test_the_longest_list_of_plays_is_cut_only_for_those_who_ask(engine):
    with wild_deals():
        table_id, (ann, *_) = await seat_wild_lead(engine)
        whole = await view_of(ann, table_id, options={"legal_plays": True})
        small = await view_of(ann, table_id, options=SMALL)
    assert (len(PLAYS), whole.game.legal_plays, whole.game.omitted_plays) == (2954, PLAYS, 0)
    listed = len(small.game.legal_plays)
    assert small.game.legal_plays == PLAYS[:listed]
    assert listed > 100 and listed + small.game.omitted_plays == len(PLAYS)
    # docs/front-ends.md states the size of the whole view.
    assert len(to_json(small)) < LIMIT and 1_000_000 < len(to_json(whole)) < 1_100_000


async def test_a_change_has_the_same_plays_as_a_view_whether_or_not_they_are_cut(engine):
    with wild_deals(("345677889TTJJQK2222B", "3334445556", "QQQKKKAAA")):
        table_id, players = await seat_wild_lead(engine)
        options = {"legal_plays": True}, SMALL
        streams = [
            players[0].Watch(table_id=table_id, options=one, changes=True) for one in options
        ]
        views = [(await anext(stream)).update.view for stream in streams]
        for move in "B", Choice.PASS, Choice.PASS:
            await make_move(*await on_turn(table_id, players), move)
        for stream, view, one in zip(streams, views, options, strict=True):
            async with aclosing(stream):
                convert.apply_change(view, (await anext(stream)).update)
            assert view == await view_of(players[0], table_id, options=one)
    whole, small = (view.game for view in views)
    assert len(whole.legal_plays) == len(small.legal_plays) + small.omitted_plays > 1000


async def test_a_long_backlog_comes_whole_in_small_parts_and_then_the_view(engine):
    table_id, players = await fill_table(engine)
    first = view = await view_of(players[0], table_id)
    for _ in range(3 * (turns.MAX_DEALS[1] - 1)):
        view = (await make_move(players[view.game.to_act[0]], view, Choice.DECLINE)).view
    updates = []
    watch = {"table_id": table_id, "cursor": first.cursor, "options": SMALL, "changes": True}
    async with aclosing(players[0].Watch(**watch)) as stream:
        while not updates or updates[-1].partial:
            updates.append((await anext(stream)).update)
            # A commit between the parts must be neither lost nor taken for slowness.
            if len(updates) == 1:
                await players[1].SendEmote(table_id=table_id, emote=table_pb2.EMOTE_HELLO)
    *parts, last = updates
    assert len(parts) > 1 and not any(part.HasField("view") for part in parts)
    assert max(len(to_json(update)) for update in updates) < LIMIT
    sequences = [event.sequence for update in updates for event in update.events]
    assert sequences == list(range(first.sequence + 1, last.view.sequence + 1))
    assert last.events[-1].HasField("emoted")


def assert_room_for_events(update):
    """Checks the update's size as if it came late in the longest series, with the longest names."""
    view = update.view
    scores = [-(10**12)] * len(view.table.seats)
    line = table_pb2.Series.Line(game_id="g" * 29, landlord=1, scores=scores)
    view.table.series.sheet.extend([line] * 100)
    for occupant in (*view.played_by, *(seat.occupant for seat in view.table.seats)):
        occupant.player_id, occupant.name = "p" * 20, "🀄" * 32
    del update.events[:]
    assert len(to_json(update)) < LIMIT - 8 * 800


@strategies.every_layout
@settings(max_examples=4)
@given(st.data())
def test_no_update_of_a_game_is_too_large_even_in_the_longest_series(players, data):
    states = data.draw(strategies.whole_games(players))
    driver = TableDriver(states[0])
    watchers = [driver.watch(name, changes=False) for name in driver.players]
    for game in states[1:]:
        driver.move(game.history[-1])
        assert_room_for_events(driver.read(watchers[game.to_act[0] if game.to_act else 0]))


def slowest_move(game):
    """Makes the history long: every allowed redeal, then solos, each after the most passes."""
    seat, layout = game.to_act[0], game.rules.layout
    if game.redeals + 1 < turns.MAX_DEALS[layout.decks]:
        return Choice.DECLINE
    if game.phase is not Phase.PLAYING:
        return Choice.CALL if Choice.CALL in game.choices() else game.choices()[0]
    is_last_to_answer = layout.next_seat(seat) == game.view(None).last_player
    may_play = not game.to_beat or (is_last_to_answer and len(game.hands[seat]) > 1)
    first = game.legal_moves()[0]
    return first if may_play and getattr(first, "size", 0) == 1 else Choice.PASS


@strategies.every_layout
def test_no_update_is_too_large_in_the_longest_game_with_every_hand_shown(players):
    rules = Rules(players=players, show_hands=True)
    driver = TableDriver(game := Game.from_seed(b"seed", rules=rules, shown=range(players)))
    while not game.is_over:
        game = game.apply(seat := game.to_act[0], slowest_move(game))
        driver.move(game.history[-1])
        if game.is_over or (game.phase is Phase.PLAYING and not game.to_beat):
            viewer = driver.players[game.to_act[0] if game.to_act else seat]
            assert_room_for_events(driver.read(driver.watch(viewer, changes=False)))
    assert sum(map(len, game.hands)) < len(rules.layout.deck) / 3

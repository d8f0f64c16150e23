"""The time that a house seat takes to pass does not show whether it could have played."""

from dataclasses import replace

import pytest

from landlord.rules import Choice, Game, Rules, without
from landlord.tables.house.decoys import decoy_for
from landlord.v1 import convert
from landlord_clients.ai.views import check_view
from tests.support.counting import might_have_a_play, unplaced_cards
from tests.support.engine import skilled_bots
from tests.support.games import calling_bot, play_out

VARIANTS = [
    Rules(),
    Rules(wild_cards=True),
    Rules(no_shuffle=True, four_with_pair=True),
    Rules(show_hands=True),
    Rules(players=2, wild_cards=True),
    Rules(players=4, show_hands=True),
]


def replies(rules):
    """The view of each seat that follows a play, through some games."""
    for seed in range(12 // rules.layout.decks**2):
        shown = [seed % rules.players] if rules.show_hands else []
        game = Game.from_seed(bytes([seed]), rules=rules, shown=shown)
        while not game.is_over:
            view = game.view(game.to_act[0])
            if view.to_beat:
                yield view
            game = game.apply(view.seat, calling_bot(view))


@pytest.mark.parametrize(
    "rules", VARIANTS, ids=["classic", "wild", "no shuffle", "shown", "two", "four"]
)
def test_every_pass_that_looks_like_a_choice_has_a_decoy_that_a_game_could_give(rules):
    decoys = 0
    for view in replies(rules):
        decoy, is_forced = decoy_for(view), view.legal_moves() == [Choice.PASS]
        assert bool(decoy) == (is_forced and might_have_a_play(view))
        if decoy:
            decoys += 1
            check_view(decoy)
            assert len(decoy.legal_moves()) > 1
            assert replace(decoy, hand=view.hand) == view
            assert not without(decoy.hand, [*view.hand, *unplaced_cards(view)])
            assert view.seat != view.landlord or not without(view.kitty_held(), decoy.hand)
            assert decoy_for(view) == decoy
    assert decoys > 10


def test_a_hand_that_is_face_up_has_no_decoy():
    for face_up in True, False:
        game = Game.from_position(["3K", "4", "A"], face_up=face_up).apply(0, "K")
        assert bool(decoy_for(game.view(1))) != face_up


class Stopwatch:
    """Notes how long each house pass took, by whether it was forced."""

    def __init__(self):
        self.times = {True: [], False: []}

    def on_commit(self, base, snapshot, entry):
        game, table = base and base.table.game, snapshot.table
        if game and game.to_beat and table.game is not game:
            view = game.view(game.to_act[0])
            is_house_pass = table.game.history[-1].move is Choice.PASS and not (
                table.seats[view.seat].player_id
            )
            if is_house_pass and might_have_a_play(view):
                took = table.changed_at - base.table.turn.started_at
                self.times[view.legal_moves() == [Choice.PASS]].append(took)


@pytest.mark.parametrize("delay", [0, 0.01])
@pytest.mark.parametrize("counts", [False, True], ids=["leisure", "ladder"])
async def test_a_forced_pass_takes_as_long_as_a_chosen_one(start_engine, counts, delay):
    async def busy_bots(request):
        has_choice = len(convert.view_from_proto(request.view).legal_moves()) > 1
        engine.clock.now += 300 if has_choice else 20
        return await skilled_bots(request)

    engine = await start_engine(busy_bots, house_delay=delay)
    engine.tables.repository.observers.append(stopwatch := Stopwatch())
    ann = await engine.sign_in()
    while min(map(len, stopwatch.times.values())) < 5:
        made = await (ann.StartLadderGame() if counts else ann.CreateTable(bots=[1, 1]))
        await play_out(engine, made.view.table.table_id, [ann])
        await ann.LeaveTable(table_id=made.view.table.table_id)
    assert {*stopwatch.times[True]} == {*stopwatch.times[False]} == {300}

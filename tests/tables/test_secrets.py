"""Two games that differ only in what someone cannot see must send them the same bytes."""

import random
from dataclasses import replace
from functools import partial
from itertools import chain, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import DECK, Choice, Game, Rules, Step, deal_cards, without
from landlord.tables import Advisor, Board, TablePlan, games
from landlord.tables.core import lifecycle
from landlord.tables.house.decoys import decoy_for
from landlord.v1 import game_pb2, table_pb2
from tests.support import strategies
from tests.support.engine import refused, skilled_bots
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.tables.table_driver import PLAYERS, TableDriver


def received(game, deal, steps, seat, *, then_void=False, **plan):
    """Every view, change, event and refusal that a viewer gets as this deal is played."""
    driver = TableDriver(Game.from_deal(deal, game.rules, shown=game.shown_before_deal), **plan)
    observer = "spectator" if seat is None else PLAYERS[seat]
    watchers, sent = [driver.watch(observer, changes) for changes in (False, True)], []
    acts = [partial(driver.move, step) for step in steps]
    acts += [partial(driver.run, lifecycle.void, game_pb2.ENDING_VOIDED)] * then_void
    for act in (*acts, None):
        sent += [driver.read(watcher).SerializeToString() for watcher in watchers]
        for probe in DECK[len(sent) % 9 :: 9]:
            try:
                driver.try_move(observer, (probe,))
            except RefusedError as error:
                sent.append(str(error))
        if act:
            act()
    return sent


def rearranged(game, seat, chance):
    """The game's deal, changed wherever this seat has not seen the cards or the wild rank."""
    deal, view = game.deal, game.view(seat)
    face_up = {seat, *(shown.seat for shown in view.shown_hands)}
    seen = []
    for holder, hand in enumerate(deal.hands):
        played = [card for step in game.history if step.seat == holder for card in step.cards]
        from_hand = without(played, deal.kitty if holder == game.landlord else ())
        seen.append(hand if holder in face_up else from_hand)
    seen += [view.kitty, ()]
    piles = *deal.hands, deal.kitty, deal.aside
    hidden = list(without(game.rules.layout.deck, chain(*seen)))
    chance.shuffle(hidden)
    *hands, kitty, aside = (
        (*known, *(hidden.pop() for _ in pile[len(known) :]))
        for known, pile in zip(seen, piles, strict=True)
    )
    wild = game.wild or chance.choice(game.rules.layout.wild_ranks)
    return replace(deal, hands=tuple(hands), kitty=kitty, aside=aside, wild=wild)


def draw_game_and_viewer(data, players):
    """Returns the states of a game's last deal, a seat or `None`, and a source of randomness."""
    states = data.draw(strategies.whole_games(players))
    seat = data.draw(st.sampled_from([*range(players), None]))
    chance = random.Random(data.draw(st.integers(0, 2**32)))
    return [game for game in states if game.redeals == states[-1].redeals], seat, chance


def assert_no_leak(game, seat, chance, **plan):
    steps, other = game.history[game.view(None).deal_start :], rearranged(game, seat, chance)
    real, changed = (received(game, deal, steps, seat, **plan) for deal in (game.deal, other))
    assert real == changed


@strategies.every_layout
@settings(max_examples=10)
@given(st.data())
def test_changing_the_hidden_cards_changes_no_byte_that_anyone_receives(players, data):
    (*states, _), seat, chance = draw_game_and_viewer(data, players)
    for game in (states[1], chance.choice(states), states[-1]):
        assert_no_leak(game, seat, chance)


@strategies.every_layout
@settings(max_examples=3)
@given(st.data())
def test_the_end_of_a_withheld_game_reveals_no_hidden_card(players, data):
    states, seat, chance = draw_game_and_viewer(data, players)
    assert_no_leak(states[-1], seat, chance, withheld=True, counts=True)
    assert_no_leak(states[1], seat, chance, withheld=True, counts=True, then_void=True)


@pytest.mark.parametrize("players", [3, 4])
@settings(max_examples=4)
@given(strategies.seeds, st.data())
def test_a_peasants_double_changes_no_byte_until_all_have_chosen(players, seed, data):
    game = Game.from_seed(seed, rules=replace(data.draw(strategies.rules(players)), doubling=True))
    while len(game.to_act) == 1:
        game = game.apply(game.to_act[0], game.legal_moves()[-1])
    *early, _ = data.draw(st.permutations(game.to_act))
    for seat, varied in product([*range(players), None], early):
        if seat == varied:
            continue
        sent = []
        for choice in game.legal_moves():
            steps = [Step(one, choice if one == varied else Choice.DOUBLE) for one in early]
            sent.append(received(game, game.deal, (*game.history, *steps), seat, then_void=True))
        assert sent == [sent[0]] * len(sent)


@strategies.every_layout
@settings(max_examples=10)
@given(st.data())
def test_a_stored_log_replays_to_the_same_game(players, data):
    states = data.draw(strategies.whole_games(players))
    log = b"".join(games.encode(step, actor=1) for step in states[-1].history)
    assert games.replay(list(games.decode(log)), states[0], StoredGame()) == states[-1]


async def test_the_bots_are_asked_the_same_whichever_cards_are_aside():
    async def requests(game):
        asked = []

        async def bots(request):
            asked.append(request.SerializeToString())
            return await skilled_bots(request)

        seat, advisor, terms = game.to_act[0], Advisor(bots), (1, table_pb2.MODE_LEISURE)
        await advisor.move(game, seat, *terms, 0, exact_level=False, has_players=True)
        await advisor.advise(game, seat, *terms, max_moves=5)
        return asked

    chance, rules = random.Random(1), Rules(players=2)
    start = Game.from_deal(deal_cards(b"seed", rules=rules), rules)
    *states, _ = strategies.play_randomly(start.apply(start.to_act[0], Choice.CALL), chance)
    assert any(decoy_for(game.view(game.to_act[0])) for game in states)
    for game in states:
        other = Game.from_deal(rearranged(game, game.to_act[0], chance), rules)
        assert await requests(game) == await requests(other.fast_forward(game.history))


async def test_a_game_in_progress_has_no_record_and_shows_no_seed(engine):
    table_id, players = await fill_table(engine)
    view = await make_moves(table_id, players, Choice.CALL)
    with refused("RECORD_NOT_FOUND", "has not ended"):
        await players[0].GetRecord(game_id=view.game_id)
    seed = (await play_out(engine, table_id, players)).proof.seed
    assert len(seed) == 32
    assert seed not in view.SerializeToString()


@pytest.mark.parametrize("rules", [Rules(), Rules(players=2)], ids=["classic", "two"])
async def test_a_withheld_game_shows_only_its_winner_until_it_is_released(engine, rules):
    players = [await engine.sign_in() for _ in rules.layout.seats]
    plan = TablePlan(
        invite_code="CODE",
        occupants=[table_pb2.Occupant(player_id=player.player_id) for player in players],
        rules=rules,
        counts=True,
        withheld=True,
        start=Board(b"a shared seed"),
    )
    table_id, spectator = (await engine.tables.open(plan)).id, await engine.sign_in()
    start = await view_of(players[0], table_id)
    view = await play_out(engine, table_id, players)
    (response,) = [one async for one in players[0].Watch(table_id=table_id, cursor=start.cursor)]
    for outcome in (view.game.outcome, response.update.events[-2].game_ended.outcome):
        assert (outcome.HasField("landlord"), outcome.scores, outcome.payments) == (True, [], [])
    assert not (view.HasField("proof") or view.game.open_hands or view.game.aside)
    assert not any(seat.score for seat in view.table.seats)
    with refused("WITHHELD"):
        await players[0].GetRecord(game_id=view.game_id)
    with refused("WITHHELD"):
        await view_of(spectator, table_id)
    for _ in range(2):
        await engine.tables.release(view.game_id)
    opened = await view_of(spectator, table_id)
    assert opened.proof.seed == b"a shared seed"
    assert len(opened.game.aside) == rules.layout.aside_size
    assert [seat.score for seat in opened.table.seats] == opened.game.outcome.scores
    assert (await spectator.GetRecord(game_id=view.game_id)).record.outcome == opened.game.outcome

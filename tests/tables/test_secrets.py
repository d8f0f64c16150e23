"""Two games that differ only in what someone cannot see must send them the same bytes."""

import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import DECK, SEATS, Choice, Game
from landlord.tables import Board, TablePlan, games
from landlord.v1 import table_pb2
from tests.support import strategies
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.tables.table_driver import PLAYERS, TableDriver


def received(game, deal, steps, observer):
    """Every view, change, event and refusal that the observer gets, as this deal is played."""
    driver = TableDriver(Game.from_deal(deal, game.rules, shown=game.shown_before_deal))
    watchers, sent = [driver.watch(observer, changes) for changes in (False, True)], []
    for step in (*steps, None):
        sent += [driver.read(watcher).SerializeToString() for watcher in watchers]
        for probe in DECK[len(sent) % 9 :: 9]:
            try:
                driver.try_move(observer, (probe,))
            except RefusedError as error:
                sent.append(str(error))
        if step:
            driver.move(step)
    return sent


def rearranged(game, seat, chance):
    """The game's deal, changed wherever this seat has not seen the cards or the wild rank."""
    deal, hidden = game.deal, set(game.view(seat).unseen())
    hidden -= {card for shown in game.view(seat).shown_hands for card in shown.cards}
    if game.landlord is not None:
        hidden -= set(deal.kitty)
    if not game.wild:
        deal = replace(deal, wild=chance.choice(game.rules.layout.wild_ranks))
    swap = dict(zip(sorted(hidden), chance.sample(sorted(hidden), len(hidden)), strict=True))
    *hands, kitty = (tuple(swap.get(c, c) for c in cards) for cards in (*deal.hands, deal.kitty))
    return replace(deal, hands=tuple(hands), kitty=kitty)


@settings(max_examples=30)
@given(strategies.whole_games(), st.sampled_from([*SEATS, None]), st.integers(0, 2**32))
def test_changing_the_hidden_cards_changes_no_byte_that_anyone_receives(states, seat, seed):
    chance = random.Random(seed)
    last_deal = [game for game in states[:-1] if game.redeals == states[-1].redeals]
    observer = "spectator" if seat is None else PLAYERS[seat]
    for game in (last_deal[1], chance.choice(last_deal), last_deal[-1]):
        steps, other = game.history[3 * game.redeals :], rearranged(game, seat, chance)
        assert received(game, game.deal, steps, observer) == received(game, other, steps, observer)


@settings(max_examples=20)
@given(strategies.seeds, strategies.rules(), st.sampled_from([0, 1, None]))
def test_a_peasants_double_changes_no_byte_until_the_other_has_chosen(seed, rules, offset):
    game = Game.from_seed(seed, rules=replace(rules, doubling=True))
    while len(game.to_act) == 1:
        game = game.apply(game.to_act[0], game.legal_moves()[-1])
    doubler = game.to_act[0]
    observer = "spectator" if offset is None else PLAYERS[doubler - 1 - offset]
    one, *others = (
        received(game, game.deal, game.apply(doubler, choice).history, observer)
        for choice in game.legal_moves()
    )
    assert others == [one] * len(others)


@settings(max_examples=30)
@given(strategies.whole_games())
def test_a_stored_log_replays_to_the_same_game(states):
    log = b"".join(games.encode(step, actor=1) for step in states[-1].history)
    assert games.replay(list(games.decode(log)), states[0], StoredGame()) == states[-1]


async def test_a_game_in_progress_has_no_record_and_shows_no_seed(engine):
    table_id, players = await fill_table(engine)
    view = await make_moves(table_id, players, Choice.CALL)
    with refused("RECORD_NOT_FOUND", "has not ended"):
        await players[0].GetRecord(game_id=view.game_id)
    seed = (await play_out(engine, table_id, players)).proof.seed
    assert len(seed) == 32
    assert seed not in view.SerializeToString()


async def test_a_withheld_game_shows_only_its_winner_until_it_is_released(engine):
    players = [await engine.sign_in() for _ in SEATS]
    plan = TablePlan(
        invite_code="CODE",
        occupants=[table_pb2.Occupant(player_id=player.player_id) for player in players],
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
    assert not (view.HasField("proof") or view.game.open_hands)
    assert not any(seat.score for seat in view.table.seats)
    with refused("WITHHELD"):
        await players[0].GetRecord(game_id=view.game_id)
    with refused("WITHHELD"):
        await view_of(spectator, table_id)
    for _ in range(2):
        await engine.tables.release(view.game_id)
    opened = await view_of(spectator, table_id)
    assert opened.proof.seed == b"a shared seed"
    assert [seat.score for seat in opened.table.seats] == opened.game.outcome.scores
    assert (await spectator.GetRecord(game_id=view.game_id)).record.outcome == opened.game.outcome

"""Two games that differ only in what someone cannot see must send them the same bytes."""

import random
from dataclasses import replace
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.errors import RefusedError
from landlord.rules import DECK, SEATS, Choice, Game
from landlord.settings import Settings
from landlord.store import Document
from landlord.tables import Board, Snapshot, TablePlan, games, lifecycle, turns
from landlord.tables.draft import Draft
from landlord.tables.views import Extras, render_view
from landlord.v1 import table_pb2
from tests.support import strategies
from tests.support.engine import refused
from tests.support.games import play_out, say, seat_three, view_of

SETTINGS = Settings(nonce_time=0)
EVERYTHING = Extras(legal_plays=True, unseen=True)
PLAYERS = ("ann", "bo", "cy")


def received(rules, deal, steps, observer):
    """Every event, view and refusal that the observer gets, as this deal is played."""
    occupants = [table_pb2.Occupant(player_id=name) for name in PLAYERS]
    plan = TablePlan(invite_code="CODE", occupants=occupants, rules=rules, private=True, aids=True)
    with (
        patch.object(games, "opening", lambda *_: Game.from_deal(deal, rules)),
        patch("secrets.token_bytes", bytes),
    ):
        draft = lifecycle.new_table(plan, SETTINGS, now=1)
    sent = []
    for step in (*steps, None):
        document = Document(1, b"id", draft.stored.SerializeToString())
        snapshot = Snapshot("table", document, draft.stored, rules, draft.game, PLAYERS)
        sent += [event.SerializeToString() for event in draft.entry.events]
        sent.append(render_view(snapshot, observer, EVERYTHING, now=1))
        for probe in DECK[len(sent) % 9 :: 9]:
            try:
                turns.player_move(
                    Draft.of(snapshot, SETTINGS, 1), observer, draft.stored.turn, (probe,)
                )
            except RefusedError as error:
                sent.append(str(error))
        if step:
            draft = Draft.of(snapshot, SETTINGS, 1)
            move = step.cards or step.move
            turns.player_move(draft, PLAYERS[step.seat], draft.stored.turn, move)
    return sent


def rearranged(game, seat, chance):
    """The game's deal, with the cards that this seat has not seen dealt differently."""
    deal, hidden = game.deal, set(game.view(seat).unseen())
    if game.landlord is not None:
        hidden -= set(deal.kitty)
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
        assert received(game.rules, game.deal, steps, observer) == received(
            game.rules, other, steps, observer
        )


@settings(max_examples=20)
@given(strategies.seeds, strategies.rules, st.sampled_from([0, 1, None]))
def test_a_peasants_double_changes_no_byte_until_the_other_has_chosen(seed, rules, offset):
    game = Game.from_seed(seed, rules=replace(rules, doubling=True))
    while len(game.to_act) == 1:
        game = game.apply(game.to_act[0], game.legal_moves()[-1])
    doubler = game.to_act[0]
    observer = "spectator" if offset is None else PLAYERS[doubler - 1 - offset]
    one, two = (
        received(game.rules, game.deal, game.apply(doubler, choice).history, observer)
        for choice in (Choice.DOUBLE, Choice.NO_DOUBLE)
    )
    assert one == two


@settings(max_examples=30)
@given(strategies.whole_games())
def test_a_stored_log_replays_to_the_same_game(states):
    log = b"".join(games.encode(step, actor=1) for step in states[-1].history)
    stored = games.StoredGame(moves=log)
    assert games.replay(stored, states[0]) == states[-1]


async def test_a_game_in_progress_has_no_record_and_shows_no_seed(engine):
    table_id, players = await seat_three(engine)
    view = await say(table_id, players, Choice.CALL)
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
        single_game=True,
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

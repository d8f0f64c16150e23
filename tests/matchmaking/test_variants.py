import pytest

from landlord.rules import Rules
from landlord.v1 import convert
from tests.support.engine import refused
from tests.support.games import view_of
from tests.support.scenarios import QUICK, WAITING, guests, settle_queues, ticket, wait_in_queue


@pytest.mark.parametrize("variant", ["wild_cards", "no_shuffle", "show_hands", "super_double"])
async def test_a_variant_has_its_own_queue_which_deals_in_nobody_else(engine, variant):
    classic, *keen = await guests(engine, 4)
    queue = f"QUEUE_{variant.upper()}"
    await classic.JoinQueue(queue=QUICK)
    for player in keen:
        await player.JoinQueue(queue=queue)
    await settle_queues(engine)
    (table_id,) = {(await ticket(player, queue)).table_id for player in keen}
    rules = convert.rules_from_proto((await view_of(keen[0], table_id)).table.rules)
    assert list(rules.variants) == [variant]
    assert (await ticket(classic, QUICK)).status == WAITING


@pytest.mark.parametrize(
    ("players", "queue"), [(2, "QUEUE_TWO_PLAYERS"), (4, "QUEUE_FOUR_PLAYERS")]
)
async def test_the_games_for_two_and_four_have_queues_that_house_bots_fill(engine, players, queue):
    classic, *keen = await guests(engine, 2 * players)
    await classic.JoinQueue(queue=QUICK)
    for player in keen:
        await player.JoinQueue(queue=queue)
    await settle_queues(engine)
    assert (await ticket(classic, QUICK)).status == WAITING
    await wait_in_queue(engine, keen, 6, queue)
    tables = {(await ticket(player, queue)).table_id: player for player in keen}
    people = []
    for table_id, player in tables.items():
        table = (await view_of(player, table_id)).table
        assert convert.rules_from_proto(table.rules) == Rules(players=players)
        people.append(sum(bool(seat.occupant.player_id) for seat in table.seats))
    assert sorted(people) == [players - 1, players]


async def test_one_who_queues_to_show_a_hand_plays_the_first_game_face_up(engine):
    players, queue = await guests(engine), "QUEUE_SHOW_HANDS"
    for player in players:
        await player.JoinQueue(queue=queue, show_hand=player is players[1])
    await settle_queues(engine)
    await engine.advance(5)
    view = await view_of(players[1], (await ticket(players[1], queue)).table_id)
    assert [(hand.seat, hand.factor) for hand in view.game.shown_hands] == [(view.seat, 5)]


async def test_a_queue_refuses_a_shown_hand_that_its_game_cannot_have(engine):
    ann = await engine.sign_in()
    with refused("INVALID_ARGUMENT", "QUEUE_SHOW_HANDS"):
        await ann.JoinQueue(queue=QUICK, show_hand=True)

"""A table at which the first seat leads from the hand that has the most legal plays known."""

from unittest.mock import patch

from landlord.rules import Game, Rules, legal_plays
from landlord.tables import games
from landlord.v1 import convert
from tests.support.games import fill_table

HAND, WILD = "345677889TTJJQKA2222", "2"
RULES = Rules(wild_cards=True, four_with_pair=True)
PLAYS = [convert.play_to_proto(play) for play in legal_plays(HAND, None, RULES, WILD)]


def wild_deals(hands=(HAND, "3334445556", "QQQKKKAAA")):
    """Returns a patch under which every game starts from these hands."""
    game = Game.from_position(hands, rules=RULES, face_up=False, wild=WILD)
    return patch.object(games, "opening", lambda *_: game)


async def seat_wild_lead(engine):
    """Fills a new table, as `fill_table` does. Call it under `wild_deals`."""
    return await fill_table(engine, rules=convert.rules_to_proto(RULES))

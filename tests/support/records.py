"""Records of games played by the rules alone, for the tests of record files."""

from landlord.rules import Choice, Game, Rules, commitment
from landlord.v1 import convert, game_pb2, record_pb2, table_pb2
from landlord_clients.ai import load_bot

SEED, NONCES = bytes(range(32)), (b"\x01\x02", b"", b"\xff")
NAMES = ("张三", 'Bo "\\" ]', "Zoë")


def record_of(game, seed=SEED, nonces=NONCES, names=NAMES, **fields):
    record = record_pb2.GameRecord(
        format_version=1,
        game_id="0123456789abcdef0123.89abcdef",
        table_id="0123456789abcdef0123",
        mode=table_pb2.MODE_LEISURE,
        rules=convert.rules_to_proto(game.rules),
        players=[{"name": name, "player_id": f"{seat:020}"} for seat, name in enumerate(names)],
        start_time={"seconds": 1_800_000_000},
        end_time={"seconds": 1_800_000_100},
        origin=record_pb2.ORIGIN_SEED,
        hands=[{"cards": convert.cards_to_proto(sorted(hand))} for hand in game.deal.hands],
        kitty=convert.cards_to_proto(sorted(game.deal.kitty)),
        aside=convert.cards_to_proto(sorted(game.deal.aside)),
        first_bidder=game.deal.first_bidder,
        landlord=game.landlord,
        wild=game.wild,
        shown_seats=game.shown_before_deal,
        steps=map(convert.step_to_proto, game.history),
        actors=[game_pb2.ACTOR_PLAYER] * len(game.history),
        ending=game_pb2.ENDING_PLAYED_OUT,
        outcome=convert.outcome_to_proto(game.outcome) if game.outcome else None,
    )
    if seed:
        proof = {"seed": seed, "commitment": commitment(seed), "nonces": nonces}
        record.proof.CopyFrom(game_pb2.DealProof(redeals=game.redeals, **proof))
    record.MergeFrom(record_pb2.GameRecord(**fields))
    return record


def sample_game():
    """Returns a finished game. All decline the first deal, and `novice` plays the second."""
    game = Game.from_seed(SEED, NONCES, Rules(base_stake=5))
    for choice in (*[Choice.DECLINE] * 3, Choice.CALL):
        game = game.apply(game.to_act[0], choice)
    while not game.is_over:
        game = game.apply(game.to_act[0], load_bot("novice")(game.view(game.to_act[0])))
    return game

"""Works out what a game in a coin room does to each of its players' wallets."""

from landlord.coins.wallets import Posting
from landlord.tables import EndedGame
from landlord.v1 import coins_pb2
from landlord.v1.coins_pb2 import LedgerEntry


def postings(ended: EndedGame) -> dict[str, Posting]:
    """Returns each player's posting, by id. Those of a void game are empty."""
    stored, result = ended.stored, {}
    seats = {one.player_id: seat for seat, one in enumerate(stored.players) if one.player_id}
    if not stored.HasField("outcome"):
        return dict.fromkeys(seats, Posting(()))
    scores = stored.outcome.scores
    house_net = sum(scores[seat] for seat, one in enumerate(stored.players) if one.house_level)
    for player_id, seat in seats.items():
        changes = [(coins_pb2.LEDGER_CAUSE_FEE, -stored.fee)] if stored.fee else []
        lines = [
            LedgerEntry(cause=cause, amount=amount, game_id=ended.game_id, room_id=stored.room_id)
            for cause, amount in (*changes, (coins_pb2.LEDGER_CAUSE_GAME, scores[seat]))
        ]
        result[player_id], house_net = Posting(lines, house_net), 0
    return result

"""Builds the record of a game that was played with `landlord.rules` alone, without a server."""

from collections.abc import Sequence

from landlord.rules import Choice, Game, commitment
from landlord.v1 import game_pb2, record_pb2, table_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._reader import fill_in
from landlord.v1.records._validation import FORMAT_VERSION


def to_record(game: Game, names: Sequence[str] | None = None) -> GameRecord:
    """Returns the game's record. `names` are in seat order. An unfinished game is saved as void.

    Raises `ValueError` unless each seat has one name, or for a position with a handicap.
    """
    players = game.rules.players
    names = [""] * players if names is None else names
    if len(names) != players:
        raise ValueError(f"the game has {players} players, not {len(names)}")
    if not game.deal.kitty and game.view(None).handicap:
        raise ValueError("a record cannot start from a position with a handicap")
    record = GameRecord(
        format_version=FORMAT_VERSION,
        players=[table_pb2.Occupant(name=name) for name in names],
        origin=record_pb2.ORIGIN_DEAL if game.deal.kitty else record_pb2.ORIGIN_POSITION,
        first_bidder=game.deal.first_bidder,
        landlord=game.landlord,
        actors=[game_pb2.ACTOR_PLAYER] * len(game.history),
        ending=_ending(game),
    )
    if game.shuffle:
        seed, nonces = game.shuffle
        record.origin = record_pb2.ORIGIN_SEED
        record.proof.seed, record.proof.commitment = seed, commitment(seed)
        record.proof.nonces.extend(nonces)
        record.proof.redeals = game.redeals
    fill_in(record, game)
    return record


def _ending(game: Game) -> game_pb2.Ending.ValueType:
    if game.outcome:
        return game_pb2.ENDING_PLAYED_OUT
    last_deal = [step.move for step in game.history[game.view(None).deal_start :]]
    all_declined = last_deal == [Choice.DECLINE] * game.rules.players
    return game_pb2.ENDING_NOBODY_CALLED if all_declined else game_pb2.ENDING_VOIDED

"""Chooses the moves that a test types, as text."""

from landlord.rules import Choice, Game, Play
from landlord.v1.convert import cards_from_proto, step_from_proto, view_from_proto
from landlord_clients.ai import load_bot


def skilled_move(view):
    """Returns the skilled bot's move, except that it always calls, so that there is no redeal."""
    seen = view_from_proto(view.game)
    if Choice.CALL in seen.legal_moves():
        return "call"
    move = load_bot("skilled")(seen)
    return (move.declared if isinstance(move, Play) else str(move)).lower()


def puzzle_move(puzzle, view, *, winning):
    """Returns a move that still wins, or one that loses, found by brute force."""
    hands = [cards_from_proto(hand.cards) for hand in puzzle.hands]
    game = Game.from_position(hands, landlord=puzzle.landlord, leader=puzzle.seat)
    for step in map(step_from_proto, view.game.history):
        game = game.apply(step.seat, step.move)
    moves, is_landlord = game.legal_moves(), puzzle.seat == puzzle.landlord
    fitting = (
        move
        for move in moves
        if (_landlord_wins(game.apply(puzzle.seat, move), puzzle.landlord) == is_landlord)
        == winning
    )
    return str(next(fitting, moves[0]))


def _landlord_wins(game, landlord):
    if game.outcome:
        return game.outcome.landlord_won
    (seat,) = game.to_act
    results = (_landlord_wins(game.apply(seat, move), landlord) for move in game.legal_moves())
    return any(results) if seat == landlord else all(results)

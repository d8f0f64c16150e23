"""Chooses legal moves cheaply, from the hand alone, without reading the game's history."""

from functools import lru_cache
from random import Random

from landlord.rules import Play, Rules, classify, legal_plays
from landlord.v1.convert import cards_from_proto, move_to_proto, play_from_proto, wild_from_proto
from landlord.v1.game_pb2 import PHASE_PLAYING, GameView, Move


def choose_move(
    game: GameView, rules: Rules, random: Random, *, hurry: bool
) -> tuple[Move, int | str]:
    """Returns a random move, and the same move as a record shows it: text, or a choice's number.

    With `hurry`, it plays as many cards as it can, so that the game ends soon.
    """
    choices = game.choices
    plays = []
    if game.phase == PHASE_PLAYING:
        last = game.to_beat
        to_beat = play_from_proto(last) if last.wild else _parse_play(last.text, rules)
        plays = legal_plays(cards_from_proto(game.hand), to_beat, rules, wild_from_proto(game.wild))
    if hurry and plays:
        return _to_move(max(plays, key=lambda play: play.size))
    pick = random.randrange(len(plays) + len(choices))
    if pick < len(plays):
        return _to_move(plays[pick])
    choice = choices[pick - len(plays)]
    return Move(choice=choice), choice


@lru_cache(maxsize=1 << 12)
def _parse_play(text: str, rules: Rules) -> Play | None:
    return classify(text, rules) if text else None


@lru_cache(maxsize=1 << 12)
def _to_move(play: Play) -> tuple[Move, str]:
    return move_to_proto(play), str(play)

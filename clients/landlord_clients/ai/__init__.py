"""The bots. A bot is a function from a seat's view to a move.

>>> from landlord.rules import Game
>>> game = Game.from_position(["3322", "4", "5"])
>>> load_bot("skilled")(game.view(0))
<Play pair 22>
"""

from landlord_clients.ai.answers import Bot
from landlord_clients.ai.loader import LEVELS, load_bot

__all__ = ["LEVELS", "Bot", "load_bot"]

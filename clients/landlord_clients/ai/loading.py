"""Finding a bot by its name: a built-in level, or a user's `module:attribute`."""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterable
from functools import reduce

from landlord.rules import Card, Choice, Move, Play, View, classify

Bot = Callable[[View], Move]

_MODULES = {
    "random": "heuristics.aimless",
    "novice": "heuristics.novice",
    "skilled": "heuristics.skilled",
    "expert": "learned.expert",
    "master": "learned.master",
}
LEVELS = tuple(_MODULES)
"""The built-in bots, weakest first."""

_CHOICES = {choice.value: choice for choice in Choice}


def load_bot(name: str) -> Bot:
    """A built-in bot, or a user's `module:attribute`. Raises `ValueError` with the cause.

    A user's module may be in the current directory. Its bot is a function, or a class whose
    instances are callable, and may answer with a `Move`, with cards, or with text such as
    `"33"` or `"pass"`. The first load of `expert` or `master` compiles code for some seconds.
    """
    if name in _MODULES:
        bot: Bot = importlib.import_module(f"{__package__}.{_MODULES[name]}").choose
        return bot
    own = _import_bot(name)
    return lambda view: _as_move(own(view), view, name)


def _import_bot(name: str) -> Callable[[View], object]:
    module_name, _, attribute = name.partition(":")
    if not module_name or not attribute:
        raise ValueError(
            f"there is no bot {name!r}: choose {', '.join(LEVELS)}, or your module:attribute"
        )
    if module_name.endswith(".py") or "/" in module_name:
        dotted = module_name.removesuffix(".py").replace("/", ".").lstrip(".")
        raise ValueError(f"name the module and not its file, as in {dotted}:{attribute}")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        bot: object = reduce(getattr, attribute.split("."), importlib.import_module(module_name))
        if inspect.isclass(bot):
            bot = bot()
    except Exception as error:
        raise ValueError(f"cannot load the bot {name}: {type(error).__name__}: {error}") from error
    if not callable(bot):
        raise ValueError(f"{name} is not a bot: it must be a function from a view to a move")
    return bot


def _as_move(answer: object, view: View, name: str) -> Move:
    if isinstance(answer, Choice | Play):
        return answer
    play = None
    if isinstance(answer, str):
        if choice := _CHOICES.get(answer.strip().lower()):
            return choice
        try:
            play = classify(answer, view.rules)
        except ValueError as error:
            raise ValueError(f"{name} answered {answer!r}: {error}") from None
    elif isinstance(answer, Iterable):
        cards = list(answer)
        if all(isinstance(card, Card) for card in cards):
            play = classify(cards, view.rules)
    if play is None:
        raise ValueError(f"{name} answered {answer!r}, which is neither a play nor a choice")
    return play

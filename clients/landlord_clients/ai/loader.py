"""Loads a bot by name: a built-in level, a user's bot, or an agent for another engine."""

import importlib
import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any, get_args

from landlord.rules import Move, View
from landlord_clients.ai.adapters.external_agents import ExternalAgent
from landlord_clients.ai.answers import (
    Bot,
    BotError,
    Chooser,
    as_move,
    note_position,
    user_traceback,
)
from landlord_clients.ai.rankings import Objective

_MODULES = {
    "random": "heuristics.random_bot",
    "novice": "heuristics.novice",
    "skilled": "heuristics.skilled",
    "expert": "learned.expert",
    "master": "learned.master",
}
LEVELS = tuple(_MODULES)
"""The built-in bots, weakest first."""

LEARNED_LEVELS = "expert", "master"
DEFAULT_BIDDER = "skilled"


def load_bot(name: str, *, bidder: str = DEFAULT_BIDDER, objective: Objective = "win") -> Bot:
    """Returns the bot of this name. Raises `ValueError` with the cause.

    A name is a level, `module:attribute`, `rlcard` for RLCard's rule agent, a folder of DouZero
    checkpoints, `botzone:COMMAND` or `botzone2:COMMAND`. If the agent cannot bid, the bot named
    `bidder` bids for it.

    `expert` and `master` play their cards for the `objective`, "win" or "points". A name such as
    `expert@points` overrides the objective. Other bots ignore it. The first load of `master`
    compiles code for some seconds.

    A user's module may be in the current directory. Its bot is a function, or a class whose
    instances are callable. The bot may answer with a `Move`, with cards, or with text such as
    `"33"` or `"pass"`. The attribute may also be an agent for RLCard or DouZero.
    """
    level, has_suffix, suffix = name.partition("@")
    if level in _MODULES:
        if has_suffix and level not in LEARNED_LEVELS:
            raise ValueError(f"{level} has one way to play: only expert and master take @{suffix}")
        if (suffix := suffix if has_suffix else objective) not in get_args(Objective):
            raise ValueError(f"a bot plays for win or points, not {suffix!r}")
        bot: Bot = importlib.import_module(f"{__package__}.{_MODULES[level]}").choose
        return partial(bot, objective=suffix) if level in LEARNED_LEVELS else bot  # type: ignore[call-arg]
    return _NamedBot(name, _load_external(name, bidder))


def as_bot(bot: str | Bot) -> Bot:
    """Returns the bot, after loading it if it is a name."""
    return load_bot(bot) if isinstance(bot, str) else bot


def with_bidder(choose: Chooser, bidder: str | Bot, bids_points: bool = False) -> ExternalAgent:
    """Returns a bot in which `choose` plays the cards and `bidder` makes the other choices.

    With `bids_points`, `choose` also makes the bids when the auction is by points.
    """
    name = bidder if isinstance(bidder, str) else getattr(bidder, "__name__", "a bot")
    return ExternalAgent(choose, as_bot(bidder), name, bids_points)


class _NamedBot:
    """Wraps a chooser and converts its answers to moves. Errors get the bot's name and the view."""

    def __init__(self, name: str, bot: Chooser) -> None:
        self.__name__, self.__wrapped__ = name, bot

    def __call__(self, view: View) -> Move:
        try:
            return as_move(self.__wrapped__(view), view)
        except Exception as error:
            if isinstance(error, BotError):
                error.name = self.__name__
            note_position(error, view)
            raise


def _load_external(name: str, bidder: str) -> Chooser:
    """Loads anything that is not a built-in level. Raises `ValueError` with the cause."""
    # Imported here, so that loading a built-in level stays quick.
    from landlord_clients.ai.adapters import botzone, douzero_agents, rlcard_agents

    scheme, _, rest = name.partition(":")
    if name == "rlcard":
        return with_bidder(rlcard_agents.rule_agent_chooser(), bidder)
    if scheme in ("botzone", "botzone2"):
        bids = scheme == "botzone2"
        return with_bidder(botzone.program_chooser(rest, bids), bidder, bids)
    if os.path.isdir(name):
        return with_bidder(douzero_agents.agent_chooser(name), bidder)
    found = _import_attribute(name)
    agents = list(found.values()) if isinstance(found, Mapping) else found
    sample = agents[0] if isinstance(agents, Sequence) and agents else found
    if hasattr(sample, "use_raw"):
        return with_bidder(rlcard_agents.agent_chooser(found), bidder)
    if callable(found):
        return found  # type: ignore[no-any-return]
    if hasattr(sample, "act"):
        return with_bidder(douzero_agents.agent_chooser(found), bidder)
    raise ValueError(
        f"{name} is not a bot: it must be a function from a view to a move, "
        "or an agent for RLCard or DouZero"
    )


def _import_attribute(name: str) -> Any:
    """Returns the object that `module:attribute` names, or an instance if that is a class."""
    module_name, _, attribute = name.partition(":")
    if not module_name or not attribute:
        raise ValueError(
            f"there is no bot {name!r}: choose {', '.join(LEVELS)}, rlcard, your "
            "module:attribute, a folder of DouZero checkpoints, botzone:COMMAND or botzone2:COMMAND"
        )
    if module_name.endswith(".py") or "/" in module_name:
        dotted = module_name.removesuffix(".py").replace("/", ".").lstrip(".")
        raise ValueError(f"name the module and not its file, as in {dotted}:{attribute}")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found: object = reduce(getattr, attribute.split("."), importlib.import_module(module_name))
        return found() if inspect.isclass(found) else found
    except (Exception, SystemExit) as error:
        cause = f"cannot load the bot {name}: {type(error).__name__}: {error}"
        raise ValueError(f"{cause}\n{user_traceback(error)}".rstrip()) from error

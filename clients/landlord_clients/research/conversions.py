"""Converts agents for RLCard, DouZero and Botzone into our bots, and our bots into such agents.

Wherever a function takes a bot, it also takes a name that `load_bot` knows. A `bidder` bids and
doubles for an agent that only plays cards.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from landlord_clients.ai.adapters import botzone, douzero_agents, rlcard_agents
from landlord_clients.ai.adapters.external_agents import ExternalAgent
from landlord_clients.ai.answers import Bot
from landlord_clients.ai.loader import DEFAULT_BIDDER, as_bot, with_bidder


def from_rlcard(agent: Any, *, bidder: str | Bot = DEFAULT_BIDDER) -> ExternalAgent:
    """Makes a bot from an RLCard agent, or from a list of three agents as for `set_agents`.

    An agent may read raw or encoded states. Raises `ValueError` if `agent` is not an RLCard agent,
    or if RLCard is not installed.
    """
    return with_bidder(rlcard_agents.agent_chooser(agent), bidder)


def to_rlcard(bot: str | Bot) -> rlcard_agents.RLCardAgent:
    """Returns the bot as an agent for any seat of RLCard's `doudizhu`."""
    return rlcard_agents.RLCardAgent(as_bot(bot))


def from_douzero(agent: Any, *, bidder: str | Bot = DEFAULT_BIDDER) -> ExternalAgent:
    """Makes a bot from a DouZero agent, a dict of agents by position, or a folder of checkpoints.

    Raises `ValueError` if `agent` is none of these, or DouZero is not installed.
    """
    return with_bidder(douzero_agents.agent_chooser(agent), bidder)


def to_douzero(bot: str | Bot) -> douzero_agents.DouZeroAgent:
    """Returns the bot as an agent for any position of DouZero's `GameEnv`."""
    return douzero_agents.DouZeroAgent(as_bot(bot))


def from_botzone(
    command: str | Sequence[str], *, bids: bool = False, bidder: str | Bot = DEFAULT_BIDDER
) -> ExternalAgent:
    """Makes a bot from a program for FightTheLandlord, or FightTheLandlord2 if `bids` is true.

    The rules' `play_time` is the program's time limit for each move. Raises `ValueError` if the
    program does not exist.
    """
    return with_bidder(botzone.program_chooser(command, bids), bidder, bids)


def to_botzone(bot: str | Bot) -> Callable[[Mapping[str, Any]], botzone.Json]:
    """Returns the bot as a function from Botzone's input to Botzone's output.

    If Botzone's judge would refuse the bot's play, `skilled` chooses another play.
    """
    return partial(botzone.respond, as_bot(bot))

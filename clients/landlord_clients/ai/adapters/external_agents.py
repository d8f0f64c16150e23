"""What every agent from another engine needs to play here: a bidder, and a view by role."""

import importlib
import inspect
from collections.abc import Iterable
from types import ModuleType
from typing import NamedTuple

from landlord.rules import STANDARD, Card, Move, Phase, Play, Rank, Rules, View
from landlord_clients.ai.answers import Bot, Chooser, as_move
from landlord_clients.ai.views import acting_seat, card_play_steps

Ranks = tuple[Rank, ...]
"""The ranks of some cards, lowest first. A pass has none."""


class ExternalAgent:
    """A bot in which an external agent plays the cards, and another bot makes the other choices.

    The attribute `bidder` is the name of that other bot.
    """

    def __init__(self, choose: Chooser, bidder: Bot, bidder_name: str, bids_points: bool) -> None:
        self._choose, self._bids_points = choose, bids_points
        self._bidder, self.bidder = bidder, bidder_name

    def bids_under(self, rules: Rules) -> bool:
        """Returns whether the agent makes its own bids under these rules. It never doubles."""
        return self._bids_points and rules.bidding == "points"

    def __call__(self, view: View) -> Move:
        acting_seat(view)
        if option := _refused_option(view.rules):
            raise ValueError(f"an agent for RLCard, DouZero or Botzone cannot play {option}")
        own_bid = view.phase is Phase.BIDDING and self.bids_under(view.rules)
        if view.phase is not Phase.PLAYING and not own_bid:
            return self._bidder(view)
        return as_move(self._choose(view), view)


def as_external_agent(bot: Bot) -> ExternalAgent | None:
    """Returns the `ExternalAgent` inside a loaded bot, or `None` if it is another kind of bot."""
    inner = inspect.unwrap(bot)
    return inner if isinstance(inner, ExternalAgent) else None


def check_can_play(bot: Bot, rules: Rules) -> None:
    """Raises `ValueError`, with the option, if the bot is an external agent that cannot play."""
    if as_external_agent(bot) and (option := _refused_option(rules)):
        name = getattr(bot, "__name__", "an agent for RLCard, DouZero or Botzone")
        raise ValueError(f"{name} cannot play {option}")


def _refused_option(rules: Rules) -> str | None:
    """Returns an option of these rules that the other engines do not have, if there is one."""
    if rules.players != STANDARD.players:
        return f"players={rules.players}"
    return "wild_cards" if rules.wild_cards else None


class RoleView(NamedTuple):
    """The card play so far as one seat sees it, with roles for seats and ranks for cards."""

    role: int
    hand: Ranks
    unseen: Ranks
    cards_left: list[int]
    trace: list[tuple[int, Ranks]]
    """Each play and pass, with the role that made it."""

    def played_by(self, role: int) -> list[Rank]:
        return [rank for player, ranks in self.trace if player == role for rank in ranks]


def role_view_of(view: View) -> RoleView:
    seat, landlord = acting_seat(view), view.landlord
    assert landlord is not None
    return RoleView(
        (seat - landlord) % 3,
        card_ranks(view.hand),
        card_ranks(view.unseen()),
        [view.cards_left[(landlord + role) % 3] for role in range(3)],
        [((step.seat - landlord) % 3, card_ranks(step.cards)) for step in card_play_steps(view)],
    )


def card_ranks(cards: Iterable[Card]) -> Ranks:
    return tuple(sorted(card.rank for card in cards))


def move_ranks(move: Move) -> Ranks:
    return tuple(sorted(move.ranks)) if isinstance(move, Play) else ()


def import_optional(module: str) -> ModuleType:
    """Imports a module of the extra `research`. Raises `ValueError` if it is not installed."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ValueError(
            f"this needs {error.name}: in the project's folder, pip install '.[research]'"
        ) from error

"""Lets RLCard's agents play here, and our bots play in RLCard."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from landlord.rules import Kind, Move, Play, Rank, View, parse_cards
from landlord_clients.ai.adapters.external_agents import (
    Ranks,
    card_ranks,
    import_optional,
    move_ranks,
    role_view_of,
)
from landlord_clients.ai.adapters.external_views import choose_ranks, rebuild_view
from landlord_clients.ai.answers import Bot, BotError, Chooser, quoted
from landlord_clients.ai.views import seed_of

State = dict[str, Any]


def agent_chooser(agent: Any) -> Chooser:
    """Returns a chooser for an RLCard agent, or for a list of three agents in role order.

    Raises `ValueError` if `agent` is neither, or if RLCard is not installed.
    """
    agents = list(agent) if isinstance(agent, Sequence) else [agent] * 3
    if len(agents) != 3 or not all(hasattr(a, "eval_step") or hasattr(a, "step") for a in agents):
        raise ValueError("give an RLCard agent, which has eval_step or step, or a list of three")
    _action_tables()  # fails now, not at the first move, if RLCard is missing
    return partial(_ask_agent, agents)


def _ask_agent(agents: Sequence[Any], view: View) -> object:
    state, actions = rlcard_state(view), _action_tables().ID_2_ACTION
    acting = agents[state["raw_obs"]["self"]]
    action = acting.eval_step(state)[0] if hasattr(acting, "eval_step") else acting.step(state)
    if isinstance(action, str):
        return str(action)
    if not hasattr(action, "__index__") or not 0 <= action < len(actions):
        raise BotError(f"answered {quoted(action)}, which is not one of RLCard's actions")
    return actions[action]


def rule_agent_chooser() -> Chooser:
    """Returns a chooser for RLCard's rule-based agent, the baseline that research papers share.

    Like our levels, the chooser always gives the same move for the same view.
    """
    agent = import_optional("rlcard.models.doudizhu_rule_models").DouDizhuRuleAgentV1()
    return partial(_ask_rule_agent, agent)


def _ask_rule_agent(agent: Any, view: View) -> str:
    # The agent uses numpy's global generator. Its opponent may use it too, so its state is
    # restored.
    rng = import_optional("numpy.random")
    state = rng.get_state()
    rng.seed(seed_of(view))
    action = agent.step({"raw_obs": _raw_observation(view)})
    rng.set_state(state)
    return str(action)


def rlcard_state(view: View) -> State:
    """Returns the state that RLCard would give the agent, encoded by RLCard's own environment."""
    raw, env = _raw_observation(view), copy.copy(_environment())
    env.game = SimpleNamespace(state=raw, get_state=lambda _: raw)
    env.action_recorder = list(raw["trace"])
    state: State = env.get_state(raw["self"])
    return state


def _raw_observation(view: View) -> State:
    role_view, ids = role_view_of(view), _action_tables().ACTION_2_ID

    def sort_key(move: Move) -> tuple[int, int]:
        """Sorts replies as RLCard does: pass, the same kind, the rocket, and then bombs.

        RLCard has no fixed order for leads.
        """
        if not isinstance(move, Play):
            return 0, 0
        follows = view.to_beat is None or move.kind is view.to_beat.kind
        return 1 if follows else 2 if move.kind is Kind.ROCKET else 3, ids[
            _action(move_ranks(move))
        ]

    return {
        "seen_cards": _letters(
            r for r in card_ranks(view.kitty) if r not in role_view.played_by(0)
        ),
        "landlord": 0,
        "trace": [(role, _action(ranks)) for role, ranks in role_view.trace],
        "played_cards": [_letters(sorted(role_view.played_by(role))) for role in range(3)],
        "self": role_view.role,
        "current_hand": _letters(role_view.hand),
        "others_hand": _letters(role_view.unseen),
        "num_cards_left": role_view.cards_left,
        "actions": [_action(move_ranks(move)) for move in sorted(view.legal_moves(), key=sort_key)],
    }


class RLCardAgent:
    """One of our bots as an RLCard agent. It is *raw*: it reads cards as text, not as arrays."""

    use_raw = True

    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def step(self, state: Mapping[str, Any]) -> str:
        raw = state["raw_obs"]
        turns = [_ranks(action) for _, action in raw["trace"]]
        view = rebuild_view(_ranks(raw["current_hand"]), turns, _ranks(raw["seen_cards"]))
        return _action(choose_ranks(self._bot, view))

    def eval_step(self, state: Mapping[str, Any]) -> tuple[str, State]:
        return self.step(state), {}


@cache
def _environment() -> Any:
    return import_optional("rlcard").make("doudizhu")


def _action_tables() -> Any:
    return import_optional("rlcard.games.doudizhu.utils")


def _letters(ranks: Iterable[Rank]) -> str:
    return "".join(rank.letter for rank in ranks)


def _action(ranks: Ranks) -> str:
    return _letters(ranks) or "pass"


def _ranks(action: str) -> Ranks:
    return () if action == "pass" else card_ranks(parse_cards(action))

"""Lets DouZero's agents and checkpoints play here, and our bots play in DouZero."""

import importlib.util
import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

from landlord.rules import Card, Choice, Rank, View
from landlord_clients.ai.adapters.external_agents import (
    Ranks,
    card_ranks,
    import_optional,
    move_ranks,
    role_view_of,
)
from landlord_clients.ai.adapters.external_views import choose_ranks, rebuild_view
from landlord_clients.ai.answers import Bot, BotError, Chooser, quoted

POSITIONS = ("landlord", "landlord_down", "landlord_up")
"""DouZero's name for each role."""

_NUMBERS = dict(zip(Rank, [*range(3, 15), 17, 20, 30], strict=True))
RANKS = {number: rank for rank, number in _NUMBERS.items()}
"""Our rank for each of DouZero's card numbers."""


def agent_chooser(agent: Any) -> Chooser:
    """Returns a chooser for a DouZero agent.

    `agent` is one agent, a dict of agents by position, or a folder of checkpoints. Raises
    `ValueError` if it is anything else, or if DouZero is not installed.
    """
    if isinstance(agent, str | os.PathLike):
        agent = _load_checkpoints(Path(agent))
    agents = agent if isinstance(agent, Mapping) else dict.fromkeys(POSITIONS, agent)
    if not all(hasattr(agents.get(position), "act") for position in POSITIONS):
        raise ValueError(f"give an agent with act(infoset), or a dict of {', '.join(POSITIONS)}")
    import_optional("douzero.env.game")
    return partial(_ask_agent, agents)


def _ask_agent(agents: Mapping[str, Any], view: View) -> object:
    infoset = douzero_infoset(view)
    action = agents[infoset.player_position].act(infoset)
    try:
        return [Card(RANKS[number]) for number in action] or Choice.PASS
    except (KeyError, TypeError):
        raise BotError(f"answered {quoted(action)}, which is not a list of cards") from None


def douzero_infoset(view: View) -> Any:
    """Returns the infoset (DouZero's view of a game) for the agent, without the other hands."""
    game, role_view = import_optional("douzero.env.game"), role_view_of(view)
    position = POSITIONS[role_view.role]
    # DouZero's own code lists the moves, because their order affects an agent's features and how it
    # breaks ties.
    env = game.GameEnv({})
    env.acting_player_position = position
    env.card_play_action_seq = [_numbers(ranks) for _, ranks in role_view.trace]
    infoset = env.info_sets[position]
    infoset.player_hand_cards = _numbers(role_view.hand)
    douzero_moves = env.get_legal_card_play_actions()
    our_moves = dict.fromkeys(tuple(_numbers(move_ranks(move))) for move in view.legal_moves())
    unlisted = sorted(our_moves.keys() - set(map(tuple, douzero_moves)))
    infoset.legal_actions = [
        list(move) for move in (*douzero_moves, *unlisted) if tuple(move) in our_moves
    ]
    infoset.card_play_action_seq = env.card_play_action_seq
    infoset.last_move = list(env.get_last_move())
    infoset.last_two_moves = [list(move) for move in env.get_last_two_moves()]
    last_moves = dict(role_view.trace)
    infoset.last_move_dict = _by_position(_numbers(last_moves.get(role, ())) for role in range(3))
    infoset.played_cards = _by_position(_numbers(role_view.played_by(role)) for role in range(3))
    infoset.num_cards_left_dict = _by_position(role_view.cards_left)
    infoset.last_pid = POSITIONS[next((role for role, ranks in role_view.trace[::-1] if ranks), 0)]
    infoset.other_hand_cards = _numbers(role_view.unseen)
    infoset.all_handcards = {position: infoset.player_hand_cards}
    infoset.bomb_num = view.bombs
    kitty = list(card_ranks(view.kitty))
    for rank in role_view.played_by(0):
        if rank in kitty:
            kitty.remove(rank)
    infoset.three_landlord_cards = _numbers(kitty)
    return infoset


def _load_checkpoints(folder: Path) -> dict[str, "_CheckpointAgent"]:
    paths = {position: _find_checkpoint(folder, position) for position in POSITIONS}
    return {position: _CheckpointAgent(position, path) for position, path in paths.items()}


def _untrained_model(position: str) -> Any:
    # Importing `douzero.dmc` would start its trainer's logging, and needs git.
    source = Path(import_optional("douzero").__path__[0], "dmc", "models.py")
    spec = importlib.util.spec_from_file_location("douzero_models", source)
    assert spec and spec.loader
    import_optional("torch")
    spec.loader.exec_module(models := importlib.util.module_from_spec(spec))
    return models.model_dict[position]()


def _find_checkpoint(folder: Path, position: str) -> Path:
    """Returns the path of `POSITION.ckpt`, or else of the latest checkpoint from training."""
    if (published := folder / f"{position}.ckpt").is_file():
        return published
    saved = {
        int(found[1]): path
        for path in folder.glob("*.ckpt")
        if (found := re.fullmatch(rf"{position}_weights_(\d+)", path.stem))
    }
    if not saved:
        raise ValueError(f"{folder} is not a folder of DouZero checkpoints: no {published.name}")
    return saved[max(saved)]


class _CheckpointAgent:
    """An agent that runs one position's checkpoint, and makes the move with the highest value."""

    def __init__(self, position: str, path: Path) -> None:
        self._source, model = (position, path.absolute()), _untrained_model(position)
        self._torch, self._model = import_optional("torch"), model.eval()
        self._encode = import_optional("douzero.env.env").get_obs
        try:
            weights = self._torch.load(path, map_location="cpu", weights_only=True)
        except OSError:
            raise
        except Exception as error:  # A damaged file can make torch raise any exception.
            raise ValueError(f"{path} is damaged, or holds more than weights") from error
        try:
            missing = model.load_state_dict(weights, strict=False).missing_keys
        except (RuntimeError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is not DouZero's network for it: {error}") from error
        if missing:
            raise ValueError(f"{path} is not DouZero's network: it has no {missing[0]}")

    def __deepcopy__(self, _: object) -> Self:
        """Returns the same agent. Playing changes no weight, so copies can share the weights."""
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str, Path]]:
        """Pickles only the checkpoint's path, because the model's class cannot be imported."""
        return type(self), self._source

    def act(self, infoset: Any) -> Any:
        if len(infoset.legal_actions) == 1:
            return infoset.legal_actions[0]
        features = self._encode(infoset)
        with self._torch.no_grad():
            inputs = (self._torch.tensor(features[key]).float() for key in ("z_batch", "x_batch"))
            values = self._model(*inputs, return_value=True)["values"]
        return infoset.legal_actions[int(values.argmax())]


class DouZeroAgent:
    """One of our bots, with the interface of a DouZero agent."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def act(self, infoset: Any) -> list[int]:
        hand, kitty = _ranks(infoset.player_hand_cards), _ranks(infoset.three_landlord_cards)
        view = rebuild_view(hand, [_ranks(move) for move in infoset.card_play_action_seq], kitty)
        action = _numbers(choose_ranks(self._bot, view))
        # In DouZero, a few long airplanes can be beaten only by a bomb. The bot passes if DouZero
        # would refuse its play.
        return action if action in infoset.legal_actions else []


def _by_position(values: Iterable[object]) -> dict[str, Any]:
    by_role = dict(zip(POSITIONS, values, strict=True))
    return {name: by_role[name] for name in ("landlord", "landlord_up", "landlord_down")}


def _numbers(ranks: Iterable[Rank]) -> list[int]:
    return [_NUMBERS[rank] for rank in ranks]


def _ranks(numbers: Iterable[int]) -> Ranks:
    return tuple(RANKS[number] for number in numbers)

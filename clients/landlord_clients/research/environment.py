"""Dou Dizhu as a PettingZoo environment, in which agents take turns.

| | |
|---|---|
| agents | `player_0`, `player_1` and so on, except the seats that bots play |
| actions | `Discrete(27483)`: every possible play, and then each `Choice`; see `moves` |
| observation | `{"observation": 265 counts, "action_mask": a flag per action}`; see `encode` |
| rewards | at the end: +1 and -1, or each seat's points |

Those sizes are the classic game's. Two players have 9,806 actions and 204 counts, and four players
have 7,963 actions and 326 counts.
"""

import operator
import random
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ImportError(
        f"env needs {error.name}: in the project's folder, pip install '.[research]'"
    ) from error

from landlord.rules import (
    LARGEST,
    STANDARD,
    Card,
    Choice,
    Game,
    Layout,
    Move,
    Phase,
    Play,
    Rank,
    Rules,
    Seat,
    View,
    all_plays,
    deal_cards,
    format_cards,
)
from landlord.rules.packed import UNIT
from landlord.v1.records import parse_rules
from landlord_clients.ai.adapters.external_agents import check_can_play
from landlord_clients.ai.answers import Bot, as_move
from landlord_clients.ai.arena.pairs import MAX_REDEALS, skip_bidding, view_without_first
from landlord_clients.ai.loader import as_bot
from landlord_clients.ai.views import card_play_steps

Counts = NDArray[np.int8]

_AGENTS = tuple(f"player_{seat}" for seat in LARGEST.seats)
_SHARED_SIZE, _SIZE_PER_SEAT = 5 * len(Rank) + 7, 3 * len(Rank) + 16
"""The parts of an observation, which `encode` describes."""


def env(
    rules: Rules | str = STANDARD,
    *,
    full: bool = False,
    reward: Literal["win", "points"] = "win",
    bots: Mapping[int, str | Bot] | None = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "Environment":
    """Returns an environment of card play, with `player_0` as the landlord.

    With `full`, games include bidding and doubling. `rules` may be text, such as `"spring=off"`.
    `bots` gives seats to bots, as in `{1: "skilled"}`, and those seats are then not agents. Raises
    `ValueError` for an invalid option.
    """
    rules, bots = parse_rules(rules) if isinstance(rules, str) else rules, bots or {}
    if reward not in ("win", "points"):
        raise ValueError(f"reward is win or points, not {reward!r}")
    if render_mode not in (None, *Environment.metadata["render_modes"]):
        raise ValueError(f"render_mode is ansi or human, not {render_mode!r}")
    if not isinstance(bots, Mapping) or not set(bots) < set(rules.layout.seats):
        raise ValueError(
            f'bots may take all but one of seats 0 to {rules.players - 1}, as in {{1: "skilled"}}'
        )
    seated = {seat: as_bot(bot) for seat, bot in bots.items()}
    for bot in seated.values():
        check_can_play(bot, rules)
    return Environment(rules, full, reward, seated, render_mode)


class Environment(AECEnv[str, Any, Any]):
    """The environment that `env` returns, with PettingZoo's AEC (turn by turn) interface."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "landlord_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }
    game: Game
    """The game with all its secrets, for a critic or for `to_record`."""

    def __init__(
        self, rules: Rules, full: bool, reward: str, bots: dict[int, Bot], render_mode: str | None
    ) -> None:
        self._rules = rules if full else replace(rules, doubling=False)
        self._full, self._reward, self._bots = full, reward, bots
        self._rng = random.Random()
        self.render_mode = render_mode
        self.possible_agents = [_AGENTS[seat] for seat in rules.layout.seats if seat not in bots]
        agents = self.possible_agents
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in agents}
        self.observation_spaces = {agent: _observation_space(rules.layout) for agent in agents}

    @property
    def moves(self) -> tuple[Move, ...]:
        """`moves[action]` is the action's move. The list depends only on the number of players."""
        return _moves(self._rules.layout)

    def __copy__(self) -> Self:
        # A shallow copy would share the random generator, the rewards and the list of agents.
        return deepcopy(self)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._deal()
        while self.game.is_over:  # a bot went out before any agent had a turn
            self._deal()
        self.agent_selection = _AGENTS[self.game.to_act[0]]

    def _deal(self) -> None:
        seed = self._rng.randbytes(32)
        if self._full:
            self.game = Game.from_seed(seed, rules=self._rules)
        else:
            deal = replace(deal_cards(seed, rules=self._rules), first_bidder=Seat(0))
            self.game = skip_bidding(Game.from_deal(deal, self._rules))
        self._forced_steps = len(self.game.history)
        self._let_bots_play()

    def view(self, agent: str) -> View:
        """Returns the view that a bot in the agent's seat would be given."""
        return view_without_first(self._forced_steps, self.game, _AGENTS.index(agent))

    def action_of(self, move: Move) -> int:
        """Returns the action for this move. Wild cards count as the ranks that they stand for."""
        key = move if isinstance(move, Choice) else sum(UNIT[rank] for rank in move.stands_for)
        return _actions(self._rules.layout)[key]

    def _legal(self, view: View) -> dict[int, Move]:
        """Maps each legal action to a move. If several moves fit, it uses the fewest wild cards."""
        moves = view.legal_moves()
        if wild := view.wild:
            moves.sort(key=lambda move: -move.ranks.count(wild) if isinstance(move, Play) else 0)
        return {self.action_of(move): move for move in moves}

    def observe(self, agent: str) -> dict[str, Counts]:
        view, mask = self.view(agent), np.zeros(len(self.moves), np.int8)
        mask[list(self._legal(view))] = 1
        return {"observation": encode(view), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Makes the move. Raises `ValueError` for a masked action, and then changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= (number := operator.index(action)) < len(self.moves):
            raise ValueError(f"an action is from 0 to {len(self.moves) - 1}, not {action}")
        self._apply(self._legal(self.view(agent)).get(number, self.moves[number]))
        self._let_bots_play()
        if self.game.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = {agent: self._reward_of(agent) for agent in self.agents}
            self._accumulate_rewards()
        else:
            self.agent_selection = _AGENTS[self.game.to_act[0]]
        if self.render_mode == "human":
            self.render()

    def _apply(self, move: Move) -> None:
        game = self.game
        self.game = game.apply(game.to_act[0], move, redeal=game.redeals < MAX_REDEALS)

    def _let_bots_play(self) -> None:
        while self.game.to_act and (bot := self._bots.get(self.game.to_act[0])):
            view = self.view(_AGENTS[self.game.to_act[0]])
            self._apply(as_move(bot(view), view))

    def _reward_of(self, agent: str) -> float:
        seat, outcome = Seat(_AGENTS.index(agent)), self.game.outcome
        if outcome is None:
            return 0.0
        return float(
            outcome.scores[seat] if self._reward == "points" else 2 * outcome.won(seat) - 1
        )

    def render(self) -> str | None:
        """Returns all the hands and their last moves as text. The mode "human" prints instead."""
        game = self.game
        last = {step.seat: step.move for step in game.history[self._forced_steps :]}
        layout, lines = game.rules.layout, []
        for seat in layout.seats:
            role = "" if game.landlord is None else ("peasant", "landlord")[seat == game.landlord]
            said = getattr(last.get(seat), "declared", last.get(seat, ""))
            hand, mark = format_cards(game.hands[seat]), ">" if seat in game.to_act else " "
            hand = hand.ljust(layout.max_hand_size)
            lines.append(f"{mark} {_AGENTS[seat]}  {role:<8}  {hand}  {said}".rstrip())
        if handicap := game.view(None).handicap:
            lines.append(f"  handicap: {handicap}")
        if game.wild:
            lines.append(f"  wild: {game.wild.letter}")
        if game.outcome:
            lines.append(f"  scores: {' '.join(f'{score:+}' for score in game.outcome.scores)}")
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, "", sep="\n")
        return None

    def close(self) -> None:
        """Does nothing, because there is nothing to release."""


@cache
def _moves(layout: Layout) -> tuple[Move, ...]:
    four_with_pair = "four_with_pair" not in layout.refused_options
    return (*all_plays(Rules(players=layout.players, four_with_pair=four_with_pair)), *Choice)


@cache
def _actions(layout: Layout) -> dict[int | Move, int]:
    """Returns the action for each choice, and for the counts of each play."""
    return {getattr(move, "counts", move): action for action, move in enumerate(_moves(layout))}


def _observation_space(layout: Layout) -> spaces.Dict:
    size = _SHARED_SIZE + layout.players * _SIZE_PER_SEAT
    counts, mask = (
        spaces.Box(0, max(layout.max_hand_size, MAX_REDEALS), (size,), np.int8),
        spaces.Box(0, 1, (len(_moves(layout)),), np.int8),
    )
    return spaces.Dict({"observation": counts, "action_mask": mask})


def encode(view: View) -> Counts:
    """Returns the observation: rows with a count for each rank, and then more numbers.

    Seats are in the order of play, starting with the view's seat.

    | rows | cards |
    |---|---|
    | 0 to 4 | the hand, the unseen, the play to beat, the kitty still held, the wild rank |
    | 5 and up | for each seat: all that it has played, its last move, its hand if that is shown |

    Each seat then has 16 numbers. The first is how many cards it has left. Three flags say whether
    it is the landlord, whether it made the play to beat, and whether it bid first. Twelve flags say
    which choices it has made on this deal. A pass counts only if it is the seat's last move.

    The last 7 numbers are a flag for each of three phases, the bid, the robs, the bombs and the
    redeals. In the game for two, the robs are also the handicap.
    """
    assert view.seat is not None
    rows: list[Iterable[Rank]] = [
        _ranks(view.hand),
        _ranks(view.unseen()),
        view.to_beat.stands_for if view.to_beat else (),
        _ranks(view.kitty_held()),
        [view.wild] if view.wild else [],
    ]
    rest: list[int] = []
    shown = {hand.seat: hand.cards for hand in view.shown_hands}
    for seat in view.rules.layout.seats_from(view.seat):
        turns = [step.cards for step in card_play_steps(view) if step.seat == seat]
        rows += map(_ranks, (sum(turns, ()), turns[-1] if turns else (), shown.get(seat, ())))
        said = {step.move for step in view.history[view.deal_start :] if step.seat == seat}
        if turns and turns[-1]:
            said.discard(Choice.PASS)
        rest.append(view.cards_left[seat])
        rest += [seat == other for other in (view.landlord, view.last_player, view.first_bidder)]
        rest += [choice in said for choice in Choice]
    rest += [view.phase is phase for phase in (Phase.BIDDING, Phase.DOUBLING, Phase.PLAYING)]
    rest += [view.bid, view.robs, view.bombs, view.redeals]
    places = [len(Rank) * row + rank - 3 for row, ranks in enumerate(rows) for rank in ranks]
    counts = np.bincount(places, minlength=len(rows) * len(Rank))
    return np.concatenate([counts, rest]).astype(np.int8)


def _ranks(cards: Iterable[Card]) -> list[Rank]:
    return [card.rank for card in cards]

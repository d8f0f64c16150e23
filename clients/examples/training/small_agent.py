"""Train a small agent by self-play, and then measure it:

    python small_agent.py
    landlord arena small_agent:Agent novice

The agent learns the mean result after each move, and plays the move whose mean is highest. One
network plays all three roles.
"""

import sys

import numpy as np
import torch
from torch import nn

from landlord.rules import Phase
from landlord_clients.ai import load_bot
from landlord_clients.research import BatchEnv, observe

GAMES, STEPS, MINIBATCH, EXPLORATION = 512, 64, 512, 0.02
WEIGHTS = "small_agent.pt"


class ValueNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.state = nn.Sequential(nn.Linear(688, 128), nn.ReLU(), nn.Linear(128, 64))
        self.move = nn.Linear(176, 64)
        self.value = nn.Sequential(nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, states, moves, move_counts=1):
        """Returns the value of each move. Each state has `move_counts` of the moves, in order."""
        states, moves = torch.from_numpy(states).float(), torch.from_numpy(moves).float()
        summaries = self.state(states).repeat_interleave(torch.as_tensor(move_counts), dim=0)
        return self.value(summaries + self.move(moves))[:, 0]


@torch.no_grad()
def play(network, env, random):
    """Plays `STEPS` moves. Returns the states, moves and results from the games that ended."""
    steps = []
    for _ in range(STEPS):
        (states, moves), roles = env.observe(), env.roles
        best = env.best(network(states, moves, env.move_counts))
        actions = np.where(
            random.random(GAMES) < EXPLORATION, random.integers(env.move_counts), best
        )
        chosen = moves[env.starts[:-1] + actions]
        steps.append((states, chosen, roles, *env.step(actions)))
    results, examples = np.zeros((GAMES, 3), np.float32), []
    for states, chosen, roles, rewards, done in reversed(steps):
        results[done] = rewards[done]
        result = results[np.arange(GAMES), roles]
        examples.append((states[result != 0], chosen[result != 0], result[result != 0]))
    return map(np.concatenate, zip(*examples, strict=True))


def train(rounds):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    network, random = ValueNetwork(), np.random.default_rng(0)
    env = BatchEnv(GAMES, seed=0, skip_forced=True)
    optimiser = torch.optim.Adam(network.parameters(), 0.002)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, rounds)
    for number in range(1, rounds + 1):
        states, moves, results = play(network, env, random)
        for rows in np.array_split(random.permutation(len(states)), len(states) // MINIBATCH):
            errors = network(states[rows], moves[rows]) - torch.from_numpy(results[rows])
            optimiser.zero_grad()
            (loss := errors.square().mean()).backward()
            optimiser.step()
        schedule.step()
        if number % 10 == 0:
            print(f"round {number} of {rounds}: loss {loss.item():.3f}", flush=True)
    torch.save(network.state_dict(), WEIGHTS)


class Agent:
    """The trained network as a bot. `skilled` bids for it."""

    def __init__(self):
        self.network, self.bidder = ValueNetwork(), load_bot("skilled")
        self.network.load_state_dict(torch.load(WEIGHTS, weights_only=True))

    def __call__(self, view):
        if view.phase is not Phase.PLAYING:
            return self.bidder(view)
        state, features, moves = observe(view)
        # Training skips a move that empties the hand, so the network cannot judge one.
        going_out = [move for move in moves if getattr(move, "size", 0) == len(view.hand)]
        return (going_out or [moves[self.network(state, features, len(moves)).argmax()]])[0]


if __name__ == "__main__":
    train(rounds=int(sys.argv[1]) if sys.argv[1:] else 50)

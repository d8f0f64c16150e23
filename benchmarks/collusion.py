"""Plants 10 colluding pairs among 300 bots, and shows where `landlord collusion` ranks them.

python -m benchmarks.collusion

Each bot plays at its own hours. Ten pairs of honest friends queue together as often as the
colluders do, and each of those pairs has a weak player and a strong one.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from time import process_time
from typing import NamedTuple

from benchmarks.scratch import scratch_folder
from landlord.rules import Choice, Game, Move, Phase, Play, Rules, View
from landlord.v1 import table_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import to_record, writing_records
from landlord_clients.ai import load_bot
from landlord_clients.ai.cores import limit_blas_threads

BOTS, TOP = 300, 12
_LEVELS = {"random": 1, "novice": 3, "skilled": 4, "expert": 2}
_SLIPS = 0, 0, 0.05, 0.15
"""Each bot makes one of these shares of its moves at random."""
_ROUNDS_AN_HOUR, _HOURS_ONLINE = 6, 6
_RAISES = Choice.CALL, Choice.ROB, Choice.BID_3, Choice.DOUBLE

Cheat = Callable[[View, int, Random], Move | None]
"""Takes the cheat's view and the seat of their accomplice. Returns a move, or `None` for none."""


def _opposes(view: View, seat: int) -> bool:
    return view.phase is Phase.PLAYING and view.landlord in (view.seat, seat)


def play_at_random(view: View, accomplice: int, random: Random) -> Move | None:
    return random.choice(view.legal_moves()) if _opposes(view, accomplice) else None


def never_beat(view: View, accomplice: int, _: Random) -> Move | None:
    return Choice.PASS if _opposes(view, accomplice) and view.last_player == accomplice else None


def feed_the_landlord(view: View, accomplice: int, _: Random) -> Move | None:
    """Passes or leads low when the accomplice is the landlord, so that the other peasants pay."""
    is_needed = view.phase is Phase.PLAYING and view.landlord == accomplice
    return view.timeout_move() if is_needed else None


def waste_high_cards(view: View, accomplice: int, _: Random) -> Move | None:
    if not _opposes(view, accomplice):
        return None
    plays = [move for move in view.legal_moves() if isinstance(move, Play)]
    return max(plays, key=lambda play: (play.rank, -play.size), default=None)


def overbid(view: View, _: int, __: Random) -> Move | None:
    """Raises the stake with any hand, and then plays it properly."""
    return next((choice for choice in view.choices() if choice in _RAISES), None)


class Plot(NamedTuple):
    cheat: Cheat
    share: float
    """The share of its chances to cheat that the cheat takes."""
    is_mutual: bool = False

    def __str__(self) -> str:
        words = self.cheat.__name__.replace("_", " ")
        return f"{words}, {self.share:.0%}" + (", both" if self.is_mutual else "")


PLOTS = (
    Plot(play_at_random, 1),
    Plot(play_at_random, 0.4),
    Plot(never_beat, 1),
    Plot(never_beat, 0.5),
    Plot(feed_the_landlord, 1, is_mutual=True),
    Plot(feed_the_landlord, 0.5, is_mutual=True),
    Plot(waste_high_cards, 0.8),
    Plot(waste_high_cards, 0.4),
    Plot(overbid, 1),
    Plot(overbid, 0.6),
)


class Town:
    """The bots. Numbers 2n and 2n + 1 are a pair: colluders for n below 10, then ten of friends."""

    def __init__(self, seed: int, rules: Rules) -> None:
        random = self._random = Random(seed)
        self._rules = rules
        self.levels = random.choices(list(_LEVELS), list(_LEVELS.values()), k=BOTS)
        self._slips = random.choices(_SLIPS, k=BOTS)
        self._first_hours = [random.randrange(24) for _ in range(BOTS)]
        self._pairs = [(2 * n, 2 * n + 1) for n in range(2 * len(PLOTS))]
        self._together = [random.uniform(0.2, 0.5) for _ in self._pairs]
        for number, (one, other) in enumerate(self._pairs):
            self._first_hours[other] = self._first_hours[one]
            if number < len(PLOTS):
                # A player who always moves at random has no way to play worse.
                self.levels[one], self.levels[other] = random.choices(list(_LEVELS)[1:], k=2)
            else:
                self.levels[one], self.levels[other] = random.choice(["random", "novice"]), "expert"
        self._bots = {level: load_bot(level) for level in _LEVELS}

    def games(self, days: int) -> Iterator[GameRecord]:
        for number in range(days * 24 * _ROUNDS_AN_HOUR):
            for index, table in enumerate(self._tables(number // _ROUNDS_AN_HOUR)):
                record = to_record(self._play(table), [f"Bot {bot}" for bot in table])
                record.mode, record.table_id = table_pb2.MODE_RATED, f"{number:010x}{index:010x}"
                record.game_id = f"{record.table_id}.00000001"
                record.start_time.seconds = number * 3600 // _ROUNDS_AN_HOUR
                record.user_ids.extend(map(str, table))
                yield record

    def _tables(self, hour: int) -> Iterator[list[int]]:
        random, size = self._random, self._rules.players
        online = [n for n in range(BOTS) if (hour - self._first_hours[n]) % 24 < _HOURS_ONLINE]
        tables = [
            list(pair)
            for pair, chance in zip(self._pairs, self._together, strict=True)
            if pair[0] in online and random.random() < chance
        ]
        waiting = [bot for bot in online if all(bot not in table for table in tables)]
        random.shuffle(waiting)
        while tables or waiting:
            table = tables.pop() if tables else []
            while waiting and len(table) < size:
                table.append(waiting.pop())
            if len(table) == size:
                yield random.sample(table, size)

    def _play(self, table: list[int]) -> Game:
        game = Game.from_seed(self._random.randbytes(32), rules=self._rules)
        while game.to_act:
            seat = game.to_act[0]
            game = game.apply(seat, self._move(game.view(seat), table[seat], table))
        return game

    def _move(self, view: View, bot: int, table: list[int]) -> Move:
        random = self._random
        if bot // 2 < len(PLOTS) and bot ^ 1 in table:
            plot = PLOTS[bot // 2]
            is_cheating = (plot.is_mutual or bot % 2 == 0) and random.random() < plot.share
            if is_cheating and (move := plot.cheat(view, table.index(bot ^ 1), random)):
                return move
        if self.levels[bot] == "random" or random.random() < self._slips[bot]:
            return random.choice(view.legal_moves())
        return self._bots[self.levels[bot]](view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--days", type=int, default=2, help="a bot plays about 36 games a day")
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=3)
    parser.add_argument("--keep", type=Path, help="a .jsonl.gz to write, or to use if it exists")
    options = parser.parse_args()
    limit_blas_threads()
    from landlord_clients.fair_play import find_suspects

    town = Town(options.seed, Rules(players=options.players))
    with scratch_folder() as scratch:
        file = options.keep or scratch / "games.jsonl.gz"
        if not file.exists():
            with writing_records(file) as write:
                for record in town.games(options.days):
                    write(record)
        began = process_time()
        report = find_suspects(file, 60)
    print(f"{report.games:,} games, searched in {process_time() - began:.0f} s of CPU\n")
    print("| Rank | Score | Meeting | Flow | Moves | Games | Levels | Truth |\n" + "|---" * 8 + "|")
    found = 0
    for rank, pair in enumerate(report.pairs, 1):
        one, other = sorted(int(player.user_id) for player in pair.players)
        is_pair = one ^ 1 == other and one < 4 * len(PLOTS)
        plot = PLOTS[one // 2] if is_pair and one < 2 * len(PLOTS) else None
        found += bool(plot) and rank <= TOP
        if plot or rank <= TOP:
            moves = sum(given.surprise for given in pair.help)
            figures = pair.score, pair.meetings.surprise, pair.flow.surprise, moves
            levels = f"{town.levels[one]}, {town.levels[other]}"
            truth = plot or ("honest friends" if is_pair else "strangers")
            cells = rank, *(f"{x:.1f}" for x in figures), len(pair.games), levels, truth
            print("| " + " | ".join(map(str, cells)) + " |")
    print(f"\n{found} of the {len(PLOTS)} colluding pairs are in the top {TOP}.")


if __name__ == "__main__":
    main()

"""Measures how quickly a file of many games is read."""

from itertools import islice
from pathlib import Path
from time import process_time

from google.protobuf import json_format

from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import read_records, writing_records
from landlord_clients.ai.arena import Match, play_pairs

_GAMES, _STRETCH, _SAMPLE = 10_000, 200, 20


def games_a_second(scratch: Path) -> tuple[float, float]:
    """Returns the games read in a CPU second by `read_records`, and by `json_format.Parse`.

    The second reader checks no game. Every game in the file differs, because `read_records` caches
    moves. The two readers take turns, so that noise affects both alike.
    """
    path = scratch / "games.jsonl"
    with writing_records(path) as write:
        for pair in play_pairs(Match("novice", "skilled", recorded=True), _GAMES // 2):
            for record in pair.records:
                write(record)
    ours = parser = 0.0
    records = read_records(path)
    with path.open(encoding="utf-8") as lines:
        while stretch := list(islice(lines, _STRETCH)):
            start = process_time()
            for _ in stretch:
                next(records)
            middle = process_time()
            for line in stretch[:_SAMPLE]:
                json_format.Parse(line, GameRecord())
            ours, parser = ours + middle - start, parser + process_time() - middle
    return _GAMES / ours, _GAMES * _SAMPLE / _STRETCH / parser

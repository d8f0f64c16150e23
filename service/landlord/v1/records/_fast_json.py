"""A fast reader for JSON records that have every field, such as those that this package writes.

The same cards and steps appear in many games, so this reader decodes each once and caches its
protobuf bytes. It then joins those bytes, which protobuf parses as one merged message.
"""

import json
from collections.abc import Sequence
from functools import lru_cache

from landlord.rules import Card, Step
from landlord.v1 import cards_pb2, convert, game_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._caches import card_bytes
from landlord.v1.records._json_constructor import construct
from landlord.v1.records._validation import MAX_STEPS


def parse_complete_json(text: str) -> tuple[GameRecord, Sequence[Step]] | None:
    """Returns the unvalidated record and its steps, or `None` if `parse_json` must read the text.

    `Game.fast_forward` checks later that each step's cards match its play.
    """
    try:
        text, hands = _cut_out(text, "hands", '[{"cards":[{', "}]}]", "kitty")
        text, moves = _cut_out(text, "steps", '[{"seat":', "}]", "actors")
        text, rules = _cut_out(text, "rules", "{", "}", "players")
        text, actors = _cut_out(text, "actors", "[", "]", "ending")
        text, payments = _cut_out(text, "payments", "[", "]", "scores")
        record = construct(GameRecord, text)
        for layout, inside in (
            ('{"rules":{%s}}', rules),
            ('{"actors":[%s]}', actors),
            ('{"outcome":{"payments":[%s]}}', payments),
        ):
            if inside:
                record.MergeFromString(_part(layout, inside))
        for hand in hands.split('}]},{"cards":[{') if hands else ():
            record.hands.add().MergeFromString(b"".join(map(_card_in_a_hand, hand.split("},{"))))
        if moves:
            wires, steps = zip(*map(_move, moves.split('},{"seat":')), strict=True)
            record.MergeFromString(b"".join(wires))
        else:
            steps = tuple(map(_complete_step, record.steps))
    except ValueError:
        return None
    return (record, steps) if len(steps) <= MAX_STEPS else None


def _cut_out(text: str, key: str, start: str, end: str, next_key: str) -> tuple[str, str]:
    """Empties the list or object under `key`. Returns the new text, and the text that was removed.

    Nothing is removed unless the text has the layout that `to_json_line` writes.
    """
    before, _, rest = text.partition(f',"{key}":{start}')
    inside, _, after = rest.partition(f'{end},"{next_key}":')
    if not (inside and after):
        return text, ""
    return f'{before},"{key}":{start[0]}{end[-1]},"{next_key}":{after}', inside


@lru_cache(maxsize=1024)
def _part(layout: str, inside: str) -> bytes:
    """Returns the fields in `layout % inside`, as bytes to merge into a record."""
    record = construct(GameRecord, layout % inside)
    # This raises if the removed text ran past its closing bracket and included another field.
    json.loads(f"[{inside}]" if "[" in layout else f"{{{inside}}}")
    return record.SerializeToString()


@lru_cache(maxsize=128)
def _card_in_a_hand(card_json: str) -> bytes:
    return card_bytes(_card(card_json))


@lru_cache(maxsize=128)
def _card_in_a_step(card_json: str) -> bytes:
    play = cards_pb2.Play(cards=convert.cards_to_proto([_card(card_json)]))
    return game_pb2.Step(play=play).SerializeToString()


@lru_cache(maxsize=128)
def _card(card_json: str) -> Card:
    return convert.cards_from_proto([construct(cards_pb2.Card, f"{{{card_json}}}")])[0]


@lru_cache(maxsize=1 << 14)
def _move(step_json: str) -> tuple[bytes, Step]:
    """Parses a step's JSON from after `"seat":`. Returns bytes for a record, and the `Step`."""
    text, items = _cut_out(f'{{"seat":{step_json}}}', "cards", "[{", "}]", "text")
    if not items:
        message = construct(game_pb2.Step, text)
        return GameRecord(steps=[message]).SerializeToString(), _complete_step(message)
    (wire, step), cards = _play_without_cards(text), items.split("},{")
    message = game_pb2.Step.FromString(wire + b"".join(map(_card_in_a_step, cards)))
    step = Step(step.seat, step.move, tuple(map(_card, cards)))
    return GameRecord(steps=[message]).SerializeToString(), step


@lru_cache(maxsize=1 << 13)
def _play_without_cards(text: str) -> tuple[bytes, Step]:
    """Parses a play without its suits, which makes long plays repeat often enough to be cached."""
    message = construct(game_pb2.Step, text)
    wire = message.SerializeToString()
    message.play.cards.extend(convert.cards_to_proto(convert.cards_from_text(message.play.text)))
    return wire, _complete_step(message)


def _complete_step(message: game_pb2.Step) -> Step:
    """Converts a step. Raises `ValueError` if a field is missing or contradicts another field."""
    step = convert.step_from_proto(message)
    if convert.step_to_proto(step) != message:
        raise ValueError("the step is not as we would write it")
    return step

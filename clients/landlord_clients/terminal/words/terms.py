"""The display names of the API's values. An unknown value, from a newer server, shows as `?`."""

import re
import time
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp
from rich.cells import cell_len

from landlord.rules import LAYOUTS, STANDARD, VARIANTS, Layout
from landlord.v1 import bot_pb2, cards_pb2, game_pb2, rules_pb2, table_pb2
from landlord_clients.terminal.words.columns import Number, clip, printable
from landlord_clients.terminal.words.language import _

LEVELS = tuple(level for level in bot_pb2.BotLevel.values() if level)
EMOTES = tuple(emote for emote in table_pb2.Emote.values() if emote)
RANKS = tuple(rank for rank in cards_pb2.Rank.values() if rank)

_RANK_NAMES = dict(zip(RANKS[:-2], [*"3456789", "10", *"JQKA2"], strict=True))
_SMALLEST_BOMB = 4
WILD_MARK = "*"


class Face(NamedTuple):
    """A card as it is shown, and whether to mark it as wild."""

    card: cards_pb2.Card
    is_wild: bool = False


def layout_of(rules: rules_pb2.Rules) -> Layout:
    return LAYOUTS[rules.players or STANDARD.players]


def rank(value: cards_pb2.Rank.ValueType) -> str:
    jokers = {cards_pb2.RANK_BLACK_JOKER: _("B"), cards_pb2.RANK_RED_JOKER: _("R")}
    return (_RANK_NAMES | jokers).get(value, "?")


def cards(some: Iterable[cards_pb2.Card], wild: int = 0) -> str:
    """Returns cards as a player would type them.

    Suits are left out, because they never matter and would slow a screen reader.
    """
    return faces_text(hand_faces(some, wild))


def faces_text(faces: Iterable[Face]) -> str:
    return " ".join(rank(face.card.rank) + WILD_MARK * face.is_wild for face in faces)


def rank_groups(faces: Iterable[Face]) -> list[str]:
    """Returns the text of each run of equal cards, such as `555`, which is short for a big hand."""
    return ["".join(group) for _text, group in groupby(faces_text([face]) for face in faces)]


def hand_faces(some: Iterable[cards_pb2.Card], wild: int) -> list[Face]:
    """Returns the faces of a hand, with its wild cards first."""
    return sorted((Face(card, card.rank == wild) for card in some), key=lambda f: not f.is_wild)


def play_faces(play: cards_pb2.Play) -> list[Face]:
    """Returns the faces of a play, with each wild card shown as the rank that it stands for."""
    if not play.stands_for:
        return hand_faces(play.cards, 0)
    faces = [
        Face(cards_pb2.Card(rank=meant, suit=card.suit), card.rank == play.wild)
        for card, meant in zip(play.cards, play.stands_for, strict=True)
    ]
    return sorted(faces, key=lambda face: (face.card.rank, face.is_wild))


def kind(value: cards_pb2.PlayKind.ValueType) -> str:
    return {
        cards_pb2.PLAY_KIND_SOLO: _("solo"),
        cards_pb2.PLAY_KIND_PAIR: _("pair"),
        cards_pb2.PLAY_KIND_TRIO: _("trio"),
        cards_pb2.PLAY_KIND_TRIO_SOLO: _("trio with a solo"),
        cards_pb2.PLAY_KIND_TRIO_PAIR: _("trio with a pair"),
        cards_pb2.PLAY_KIND_CHAIN: _("chain"),
        cards_pb2.PLAY_KIND_PAIR_CHAIN: _("chain of pairs"),
        cards_pb2.PLAY_KIND_AIRPLANE: _("airplane"),
        cards_pb2.PLAY_KIND_AIRPLANE_SOLOS: _("airplane with solos"),
        cards_pb2.PLAY_KIND_AIRPLANE_PAIRS: _("airplane with pairs"),
        cards_pb2.PLAY_KIND_FOUR_SOLOS: _("four with solos"),
        cards_pb2.PLAY_KIND_FOUR_PAIRS: _("four with pairs"),
        cards_pb2.PLAY_KIND_BOMB: _("bomb"),
        cards_pb2.PLAY_KIND_ROCKET: _("rocket"),
    }.get(value, "?")


def kind_of(play: cards_pb2.Play) -> str:
    tiers = {cards_pb2.TIER_SOFT_BOMB: _("soft bomb"), cards_pb2.TIER_WILD_BOMB: _("wild bomb")}
    if play.kind == cards_pb2.PLAY_KIND_BOMB and len(play.cards) > _SMALLEST_BOMB:
        return _("bomb of {count}", count=len(play.cards))
    return tiers.get(play.tier) or kind(play.kind)


def play(value: cards_pb2.Play) -> str:
    return _("{cards} ({kind})", cards=faces_text(play_faces(value)), kind=kind_of(value))


def choice(value: game_pb2.Choice.ValueType, earlier: Iterable[game_pb2.Step] = ()) -> str:
    """Returns a choice's name.

    A decline is named "no rob" if one of the `earlier` steps was a call.
    """
    robbing = any(step.choice == game_pb2.CHOICE_CALL for step in earlier)
    return {
        game_pb2.CHOICE_DECLINE: _("no rob") if robbing else _("decline"),
        game_pb2.CHOICE_CALL: _("call"),
        game_pb2.CHOICE_ROB: _("rob"),
        game_pb2.CHOICE_BID_1: _("bid 1"),
        game_pb2.CHOICE_BID_2: _("bid 2"),
        game_pb2.CHOICE_BID_3: _("bid 3"),
        game_pb2.CHOICE_NO_DOUBLE: _("no double"),
        game_pb2.CHOICE_DOUBLE: _("double"),
        game_pb2.CHOICE_PASS: _("pass"),
        game_pb2.CHOICE_SUPER_DOUBLE: _("super double"),
        game_pb2.CHOICE_NO_SHOW: _("no show"),
        game_pb2.CHOICE_SHOW: _("show"),
    }.get(value, "?")


def step(value: game_pb2.Step, earlier: Iterable[game_pb2.Step]) -> str:
    return play(value.play) if value.HasField("play") else choice(value.choice, earlier)


def brief_move(
    made: cards_pb2.Play, chosen: game_pb2.Choice.ValueType, earlier: Iterable[game_pb2.Step]
) -> str:
    """Returns the cards of a play without its kind, or else the name of a choice."""
    return faces_text(play_faces(made)) or choice(chosen, earlier)


def move(value: game_pb2.Move) -> str:
    """Returns a move as the player gave it, which may not be a legal play."""
    if value.choice:
        return choice(value.choice)
    text, meant = value.text or cards(value.cards.cards), value.reading
    if not meant.kind:
        return text
    return _(
        "{cards} as {kind}, rank {rank}", cards=text, kind=kind(meant.kind), rank=rank(meant.rank)
    )


def cause(value: game_pb2.Cause.ValueType) -> str:
    return {
        game_pb2.CAUSE_BID: _("bid"),
        game_pb2.CAUSE_ROBS: _("robs"),
        game_pb2.CAUSE_BOMBS: _("bombs"),
        game_pb2.CAUSE_SPRING: _("spring"),
        game_pb2.CAUSE_LANDLORD_DOUBLED: _("landlord doubled"),
        game_pb2.CAUSE_PEASANT_DOUBLED: _("peasant doubled"),
        game_pb2.CAUSE_SOFT_BOMBS: _("soft bombs"),
        game_pb2.CAUSE_HARD_BOMBS: _("hard bombs"),
        game_pb2.CAUSE_SHOWN_HAND: _("shown hand"),
        game_pb2.CAUSE_LANDLORD_SUPER_DOUBLED: _("landlord super doubled"),
        game_pb2.CAUSE_PEASANT_SUPER_DOUBLED: _("peasant super doubled"),
    }.get(value, "?")


def emote(value: table_pb2.Emote.ValueType) -> str:
    return {
        table_pb2.EMOTE_HELLO: _("Hello!"),
        table_pb2.EMOTE_WELL_PLAYED: _("Well played!"),
        table_pb2.EMOTE_HURRY_UP: _("Hurry up!"),
        table_pb2.EMOTE_THANKS: _("Thanks!"),
        table_pb2.EMOTE_SORRY: _("Sorry!"),
        table_pb2.EMOTE_GOOD_GAME: _("Good game!"),
        table_pb2.EMOTE_LAUGH: _("Ha ha! :D"),
        table_pb2.EMOTE_CRY: _("Boo hoo :'("),
        table_pb2.EMOTE_SURPRISE: _("Wow! :O"),
        table_pb2.EMOTE_THUMBS_UP: _("Thumbs up!"),
    }.get(value, "?")


def mode(value: table_pb2.Mode.ValueType) -> str:
    return {
        table_pb2.MODE_LEISURE: _("Leisure"),
        table_pb2.MODE_RATED: _("Rated game"),
        table_pb2.MODE_TOURNAMENT: _("Tournament"),
        table_pb2.MODE_LADDER: _("Ladder"),
        table_pb2.MODE_PUZZLE: _("Puzzle"),
    }.get(value, "?")


def table_kind(table: table_pb2.Table) -> str:
    return _("Coin room") if table.currency else mode(table.mode)


def for_players(kind: str, players: int) -> str:
    """Returns the name of a kind of play, with its number of players unless that is the usual."""
    if players == STANDARD.players:
        return kind
    return _("{mode} for {players}", mode=kind, players=players)


def level(value: bot_pb2.BotLevel.ValueType) -> str:
    return {
        bot_pb2.BOT_LEVEL_NOVICE: _("Novice"),
        bot_pb2.BOT_LEVEL_SKILLED: _("Skilled"),
        bot_pb2.BOT_LEVEL_EXPERT: _("Expert"),
        bot_pb2.BOT_LEVEL_MASTER: _("Master"),
    }.get(value, "?")


def level_key(value: bot_pb2.BotLevel.ValueType) -> str:
    """Returns a bot level's name in the SDK and on the command line, such as `"skilled"`."""
    return bot_pb2.BotLevel.Name(value).removeprefix("BOT_LEVEL_").lower()


def game(players: int) -> str:
    """Returns the name of the game for this many players."""
    return {2: _("Two players"), 3: _("Three players"), 4: _("Four players")}.get(players, "?")


def variant(name: str) -> str:
    """Returns a variant's display name. `name` is an option of `Rules`."""
    return {
        "wild_cards": _("Wild cards"),
        "no_shuffle": _("No shuffle"),
        "show_hands": _("Shown hands"),
        "super_double": _("Super double"),
    }[name]


def rule_differences(rules: rules_pb2.Rules, *, with_stake: bool = True) -> str:
    """Returns a list, as text, of the ways in which these rules differ from the standard ones."""
    differences = [
        (layout_of(rules) is not STANDARD.layout, game(rules.players)),
        *((getattr(rules, name), variant(name)) for name in VARIANTS),
        (rules.bidding == rules_pb2.BIDDING_POINTS, _("points bidding")),
        (rules.caller_may_rob_back, _("robbing back")),
        (not rules.doubling, _("no doubling")),
        (rules.four_with_pair, _("four with a pair")),
        (not rules.spring, _("no spring")),
        (with_stake and rules.base_stake != 1, _("stake {stake:,}", stake=rules.base_stake)),
        (rules.max_multiplier, _("cap ×{cap:,}", cap=rules.max_multiplier)),
    ]
    return join_list(text for differs, text in differences if differs)


def role(is_landlord: bool) -> str:
    return _("Landlord") if is_landlord else _("Peasant")


def numbered_role(seat: int, players: int) -> str:
    """Returns the role of a seat, counting from the landlord's. Several peasants get numbers."""
    return role(seat == 0) + f" {seat}" * (seat > 0 and players > 2)


def name(occupant: table_pb2.Occupant) -> str:
    """Returns a player's name. A bot is always marked, whatever name it has been given."""
    if occupant.house_level in LEVELS:
        level_name = f"{level_key(occupant.house_level).title()} bot"
        if usual := re.fullmatch(rf"{level_name}( \d+)?", occupant.name or level_name):
            return _("{level} bot", level=level(occupant.house_level)) + (usual[1] or "")
    text = printable(occupant.name) or (_("Deleted player") if occupant.player_id else "")
    return _("{name} (bot)", name=text) if occupant.bot or occupant.house_level else text


def clip_name(text: str, width: int) -> str:
    """Shortens a result of `name` to fit in `width`, and keeps a bot's mark and number."""
    ending = re.search(rf"({re.escape(_('{name} (bot)', name=''))})?( \d+)?$", text)
    kept = ending[0] if ending else ""
    room = width - cell_len(kept)
    return clip(text.removesuffix(kept), room) + kept if room > 0 else clip(text, width)


def names(occupants: Sequence[table_pb2.Occupant], me: int | None = None) -> list[str]:
    """Returns the players' names by seat. Seat `me` is "You".

    Equal names get numbers, as in "Skilled bot 1" and "Skilled bot 2".
    """
    plain = [_("You") if seat == me else name(each) for seat, each in enumerate(occupants)]
    return [
        f"{text} {plain[: seat + 1].count(text)}" if text and plain.count(text) > 1 else text
        for seat, text in enumerate(plain)
    ]


def join_list(items: Iterable[str]) -> str:
    return _(", ").join(items)


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def moment(when: Timestamp) -> str:
    return time.strftime("%m-%d %H:%M", time.localtime(when.seconds))


def score(points: float) -> Number:
    return Number(f"{points:+,.0f}" if round(points) else "0")


def expected_points(points: float, sign: str = "+") -> Number:
    """Formats expected points, with one decimal place if they are under 100."""
    return Number(f"{points:{sign}z,.{int(abs(points) < 100)}f}")


def percent(share: float) -> Number:
    return Number(f"{share:.0%}")

"""Parses what a player types at a table. English and Chinese words work in either language."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from landlord.rules import parse_play
from landlord.v1 import game_pb2, table_pb2
from landlord.v1.convert import move_to_proto
from landlord_clients.terminal.words import refusals, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

T = TypeVar("T")


class Verb(Enum):
    """The kind of a command. `_WORDS` lists the words that the player types for each kind.

    `CLAIM` calls or robs. `AS` picks one reading of an ambiguous play. `FORCED_PASS` switches
    automatic passing on or off, and `AUTO` switches autoplay. `SHEET` and `END` are for a series.
    `REMOVE` removes a house bot, and `KICK` a person.
    """

    CARDS = auto()
    YES = auto()
    CLAIM = auto()
    BID = auto()
    DOUBLE = auto()
    SUPER_DOUBLE = auto()
    SHOW = auto()
    PASS = auto()
    AS = auto()
    HINT = auto()
    WHY = auto()
    UNDO = auto()
    COUNTER = auto()
    TABLE = auto()
    TRICKS = auto()
    FORCED_PASS = auto()
    BELL = auto()
    AUTO = auto()
    EMOTE = auto()
    BOT = auto()
    REMOVE = auto()
    KICK = auto()
    AGAIN = auto()
    SAVE = auto()
    SHARE = auto()
    SHEET = auto()
    END = auto()
    REVIEW = auto()
    MENU = auto()
    LEAVE = auto()
    LANGUAGE = auto()
    HELP = auto()
    QUIT = auto()


MOVES = {
    Verb.CARDS,
    Verb.YES,
    Verb.CLAIM,
    Verb.BID,
    Verb.DOUBLE,
    Verb.SUPER_DOUBLE,
    Verb.SHOW,
    Verb.PASS,
    Verb.AS,
}
"""The verbs that make a move in the game."""

# No command may also be valid as cards. That is why `q`, the queen, does not quit.
_WORDS = {
    Verb.CARDS: "play 出 出牌",
    Verb.YES: "y yes 是",
    Verb.CLAIM: "call rob 叫 叫地主 抢 抢地主",
    Verb.BID: "bid",
    Verb.DOUBLE: "double 加倍",
    Verb.SUPER_DOUBLE: "super 超级加倍",
    Verb.SHOW: "show 明牌",
    Verb.PASS: "p pass n no decline 过 不 否 放弃 不要 不出 要不起 不叫 不抢 不加倍 不明牌",
    Verb.AS: "as 当",
    Verb.HINT: "h hint 提示",
    Verb.WHY: "why 为什么",
    Verb.UNDO: "undo takeback 悔棋 悔牌",
    Verb.COUNTER: "c count counter 记牌 记牌器",
    Verb.TABLE: "table hand 牌桌 手牌",
    Verb.TRICKS: "tricks log 记录",
    Verb.FORCED_PASS: "autopass 自动过",
    Verb.BELL: "bell 铃声",
    Verb.AUTO: "auto autoplay 托管",
    Verb.EMOTE: "e emote say 表情",
    Verb.BOT: "bot 机器人",
    Verb.REMOVE: "remove 移除",
    Verb.KICK: "kick 踢人",
    Verb.AGAIN: "again next 再来 继续",
    Verb.SAVE: "s save 保存",
    Verb.SHARE: "share 分享",
    Verb.SHEET: "sheet 战绩",
    Verb.END: "end 解散",
    Verb.REVIEW: "review 复盘",
    Verb.MENU: "m menu 菜单",
    Verb.LEAVE: "leave 离开",
    Verb.LANGUAGE: "l lang language 语言 中文 english",
    Verb.HELP: "? help 帮助",
    Verb.QUIT: "quit exit 退出",
}
_VERBS = {word: verb for verb, words in _WORDS.items() for word in words.split()}
_VERBS |= {"play again": Verb.AGAIN, "take back": Verb.UNDO, "no double": Verb.PASS, "": Verb.TABLE}
_VERBS |= {"super double": Verb.SUPER_DOUBLE, "no show": Verb.PASS, "no rob": Verb.PASS}
_VERBS_WITH_ARGUMENT = {
    Verb.CARDS,
    Verb.AS,
    Verb.BID,
    Verb.WHY,
    Verb.AUTO,
    Verb.EMOTE,
    Verb.BOT,
    Verb.KICK,
    Verb.SAVE,
}

_NEGATIVE_CHOICES = (
    game_pb2.CHOICE_PASS,
    game_pb2.CHOICE_DECLINE,
    game_pb2.CHOICE_NO_DOUBLE,
    game_pb2.CHOICE_NO_SHOW,
)
_CLAIMS = (game_pb2.CHOICE_CALL, game_pb2.CHOICE_ROB)
_BIDS = {
    "0": game_pb2.CHOICE_DECLINE,
    "1": game_pb2.CHOICE_BID_1,
    "2": game_pb2.CHOICE_BID_2,
    "3": game_pb2.CHOICE_BID_3,
}


class Command(NamedTuple):
    verb: Verb
    argument: str = ""


def normalise(text: str) -> str:
    """Returns the text in lower case, without full-width characters or extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def parse_command(line: str) -> Command:
    """Parses a typed line. A line that is not a known command is treated as cards."""
    if verb := _VERBS.get(normalise(line)):
        return Command(verb)
    word, *rest = line.split(maxsplit=1)
    if (verb := _VERBS.get(normalise(word))) in _VERBS_WITH_ARGUMENT:
        return Command(verb, "".join(rest).strip())
    return Command(Verb.CARDS, line.strip())


def resolve_move(command: Command, game: game_pb2.GameView) -> game_pb2.Move:
    """Returns the move that a command means in this game. Raises `Refused` for invalid cards.

    The meaning of "yes" and "no" depends on the turn. For example, "no" is a pass during card play,
    and declines during the bidding.
    """
    verb, text = command
    bid = _BIDS.get(normalise(text).removesuffix("分"))
    if bid and (verb is Verb.BID or game.phase == game_pb2.PHASE_BIDDING):
        return game_pb2.Move(choice=bid)
    if verb is Verb.CARDS:
        try:
            cards = parse_play(text)
        except ValueError as error:
            raise Refused(_explain_typing(error, text)) from None
        if not cards:
            raise Refused(_("Choose some cards first."))
        return move_to_proto(cards)
    meant = {
        Verb.PASS: _NEGATIVE_CHOICES,
        Verb.DOUBLE: (game_pb2.CHOICE_DOUBLE,),
        Verb.SUPER_DOUBLE: (game_pb2.CHOICE_SUPER_DOUBLE,),
        Verb.SHOW: (game_pb2.CHOICE_SHOW,),
        Verb.YES: (*_CLAIMS, game_pb2.CHOICE_DOUBLE, game_pb2.CHOICE_SHOW),
    }.get(verb, _CLAIMS)
    return game_pb2.Move(choice=next((c for c in meant if c in game.choices), meant[0]))


def _explain_typing(error: ValueError, typed: str) -> str:
    """Returns why a typed line is neither a command nor cards."""
    # Cards written only in letters have at most a slip or two, and a word has more.
    strangers = re.sub("[TJQKABRX ]", "", typed.upper())
    if len(strangers) > 1 and strangers.isalpha():
        return _("There is no command {text}. Type help to list them.", text=repr(typed[:40]))
    return refusals.explain_parse_error(error)


def extract_code(text: str) -> str:
    """Returns the code from a pasted link. Text that has no link is treated as the code itself."""
    link = re.search(r"#/\w+/([A-Za-z0-9]+)", text)
    return link[1] if link else unicodedata.normalize("NFKC", text).strip(" .。/")


def parse_numbered(choices: list[T], typed: str) -> T:
    """Returns the choice with the typed number, counting from 1. Raises `Refused` if none has."""
    by_number = {str(number): choice for number, choice in enumerate(choices, 1)}
    if normalise(typed) not in by_number:
        raise Refused(
            _("Type a whole number from {least:,} to {most:,}.", least=1, most=len(choices))
        )
    return by_number[normalise(typed)]


def parse_emote(text: str) -> str:
    """Returns the SDK's name for an emote typed by name or number. Raises `Refused` if unknown."""
    names = [table_pb2.Emote.Name(each).removeprefix("EMOTE_").lower() for each in terms.EMOTES]
    typed = normalise(text).replace(" ", "_")
    for number, name in enumerate(names, 1):
        if typed in (name, str(number)):
            return name
    raise Refused(_("Choose an emote from 1 to {count}.", count=len(names)))


def parse_level(text: str) -> str:
    """Returns the SDK's name for a typed bot level. Raises `Refused` if unknown."""
    for level in terms.LEVELS:
        if normalise(text) in (terms.level_key(level), terms.level(level)):
            return terms.level_key(level)
    levels = terms.join_list(map(terms.level, terms.LEVELS))
    raise Refused(_("Choose a level: {levels}.", levels=levels))


def command_help() -> list[tuple[str, str]]:
    """Returns the rows of the help: what to type, and what it does."""
    return [
        ("33  10jqka  555+9", _("Play cards. B and R are the black and red jokers.")),
        (_("pass, p"), _("Pass, decline or do not double.")),
        (_("call, rob, double"), _("Or just y. In points bidding, type 1, 2 or 3.")),
        (_("super, show"), _("In a variant: make it ×4; play face up.")),
        (_("hint, counter"), _("Suggest a move; count the cards not yet seen.")),
        (_("why [MOVE]"), _("Compare the hint with your move, or the next best.")),
        (_("undo"), _("Against bots in Leisure, take a move back.")),
        (_("tricks"), _("List this game's tricks so far.")),
        (_("autopass, bell"), _("Pass when nothing else is legal; ring on your turn.")),
        (_("auto"), _("Let a bot play for you, or take your seat back.")),
        (_("emote [N]"), _("List the set phrases, or say one.")),
        (_("bot [LEVEL], remove"), _("Give a free or away seat to a bot; remove a bot.")),
        (_("kick [N]"), _("As a private table's host, remove a person.")),
        (_("again, review"), _("After a game: play on, or see your costliest moves.")),
        (_("save [FILE], share"), _("Keep the game for `landlord replay`; get a link.")),
        (_("sheet, end"), _("In a series: the scores; agree to end it early.")),
        (_("menu, quit"), _("A game in play keeps your seat, and resumes.")),
        (_("leave"), _("Give up your seat, or the game if you play alone.")),
        (_("table, lang"), _("Describe the table; switch the language.")),
    ]

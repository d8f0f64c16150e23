"""Explains refusals and errors to the player, in the current language."""

import re

from landlord.rules import Kind
from landlord.v1 import game_pb2
from landlord_clients.sdk import LandlordError
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _, current_language


class Refused(Exception):
    """Raised when the player's command is refused. Its text tells the player why."""


def explain(error: LandlordError) -> str:
    """Returns an error as a sentence.

    In English, the sentence is the server's own message. In Chinese, the error's reason selects it.
    A lack of coins has a sentence with its numbers in both.
    """
    if error.shortfall:
        return _(
            "That needs {needed:,} coins, and you have {available:,}.",
            needed=error.shortfall.needed,
            available=error.shortfall.available,
        )
    message, translated = printable(str(error)), _by_reason().get(error.reason)
    if current_language() == "en":
        return terms.capitalise(message).removesuffix(".") + "."
    translated = translated or _("The server refused: {reason}.", reason=printable(error.reason))
    if error.ban:
        return f"{translated} ({printable(error.ban.reason)})"
    # The message of UNREACHABLE comes from the SDK and names the address, so it is kept.
    return f"{translated} ({message})" if error.reason == "UNREACHABLE" else translated


def explain_move(error: LandlordError, cards: str, game: game_pb2.GameView) -> str:
    """Returns why a move was refused, in the words and card names that the table shows."""
    to_beat = terms.play(game.to_beat)
    offer = terms.join_list(terms.choice(choice, game.history) for choice in game.choices)
    if game.phase == game_pb2.PHASE_PLAYING:
        not_now = _("The bidding and doubling are over: play cards.")
    else:
        not_now = _("That is not a move now. Choose from: {choices}.", choices=offer)
    not_a_play = _("{cards} is not a play.", cards=cards)
    if Kind.TRIO_SOLO not in terms.layout_of(game.rules).kinds:
        not_a_play += " " + _("In this game a trio carries no solo, and a four carries nothing.")
    return {
        "NOT_A_PLAY": not_a_play,
        "CARDS_NOT_HELD": _("You do not hold {cards}.", cards=cards),
        "TOO_LOW": _("{cards} is too low to beat {play}.", cards=cards, play=to_beat),
        "WRONG_KIND": _(
            "{cards} cannot follow {play}: match its kind and length, or bomb it.",
            cards=cards,
            play=to_beat,
        ),
        "AMBIGUOUS": _("These cards can be more than one play."),
        "MUST_LEAD": _("You lead, so you may not pass."),
        "WRONG_PHASE": not_now,
        "BID_NOT_ALLOWED": not_now,
        "STALE_TURN": _("Too late: that turn has passed."),
        "NOT_YOUR_TURN": _("It is not your turn."),
    }.get(error.reason) or explain(error)


def explain_parse_error(error: ValueError) -> str:
    quoted = re.search(r"'.+?'|\"'\"", str(error))
    if current_language() == "en":
        return terms.capitalise(printable(str(error))) + "."
    if quoted and quoted[0].upper() == "'X'":
        return _("X could be either joker: type B or R.")
    return _("{text} is not a card.", text=printable(quoted[0]) if quoted else "")


def _by_reason() -> dict[str, str]:
    return {
        "INVALID_ARGUMENT": _("A value is missing or out of range."),
        "INVALID_CARDS": _("The deck does not have those cards."),
        "INVALID_NAME": _("The name is too long, or has a character that names may not have."),
        "TOKEN_MISSING": _("You are not signed in."),
        "TOKEN_INVALID": _("Your login has expired or was revoked."),
        "SWITCHED_OFF": _("This server has switched that off."),
        "RATE_LIMITED": _("Not so fast: try again in a moment."),
        "LIMIT_REACHED": _("A limit of this server is reached."),
        "STORE_UNAVAILABLE": _("The server cannot reach its store."),
        "DRAINING": _("The server is stopping."),
        "WATCHER_TOO_SLOW": _("The connection is too slow."),
        "BOTS_UNAVAILABLE": _("The bots did not answer."),
        "INTERNAL": _("The server failed."),
        "NEWER_FORMAT": _("A later release stored this."),
        "TABLE_NOT_FOUND": _("There is no such table."),
        "TABLE_FULL": _("The table is full."),
        "TABLE_CLOSED": _("The table has closed."),
        "NOT_SEATED": _("You have no seat at this table."),
        "NO_GAME": _("No game is on."),
        "GAME_IN_PROGRESS": _("The game has not ended."),
        "NONCE_NOT_WANTED": _("The cards are already dealt."),
        "AIDS_OFF": _("That is switched off at this table."),
        "NOT_ENOUGH_COINS": _("You do not have enough coins."),
        "TOO_MANY_COINS": _("You have too many coins for this room: choose a higher one."),
        "PURSE_IN_USE": _("Your coins are at another table: finish that game first."),
        "WITHHELD": _("Other tables are still playing this deal."),
        "RECORD_NOT_FOUND": _("There is no such record."),
        "GAME_OVER": _("The game is over."),
        "NOT_YOUR_TURN": _("It is not your turn."),
        "NOT_FOUND": _("That was not found."),
        "ALREADY_EXISTS": _("That already exists."),
        "INVITATION_NEEDED": _("That is for established players: ask for the invite code."),
        "BANNED": _("You are banned."),
        "NOT_PERMITTED": _("That is not yours to do or see."),
        "NOT_OPEN": _("That is not open to you now."),
        "UNREACHABLE": _("The server cannot be reached."),
        "UNFAIR_DEAL": _("The deal failed its check."),
    }

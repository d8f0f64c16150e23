"""Explains refusals and errors to the player, in the current language."""

import re

from landlord.rules import STANDARD, Kind
from landlord.v1 import game_pb2
from landlord.v1.errors_pb2 import Impossibility
from landlord_clients.sdk import LandlordError
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _, current_language


class Refused(Exception):
    """Raised when the player's command is refused. Its text tells the player why."""


def explain(error: LandlordError) -> str:
    """Returns an error as a sentence.

    In English, the sentence is the server's own message. In Chinese, the error's reason selects it.
    An error with a detail, or a lack of coins, has a sentence of ours in both.
    """
    by_detail = _by_detail(error.limit) | impossibilities(error.impossibility or Impossibility())
    if sentence := by_detail.get(error.detail):
        return sentence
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


def _by_detail(limit: int) -> dict[str, str]:
    return {
        "NAME_BLANK": _("A name cannot be blank."),
        "NAME_TOO_LONG": _("A name can have at most {limit} characters.", limit=limit),
        "NAME_BAD_CHARACTER": _("A name cannot have a control or invisible character."),
        "NAME_RESERVED": _("That name is kept for the house bots."),
        "TOO_MANY_TABLES": _("You already sit at {limit} tables: leave one first.", limit=limit),
        "TOO_MANY_TOURNAMENTS": _(
            "You already have {limit} tournaments that are not over.", limit=limit
        ),
        "TOO_MANY_SPECTATORS": _("The table already has {limit} spectators.", limit=limit),
        "TOO_MANY_STREAMS": _("You have too many windows open: close one first."),
        "TOO_MANY_WRONG_NUMBERS": _("Too many wrong room numbers: wait, or use the invite code."),
        "NO_ROOM_NUMBER_FREE": _("Every room number is in use: use an invite code instead."),
        "REMOVED_BY_HOST": _("The host has removed you."),
        "HOST_ONLY": _("Only the host can do that."),
        "HOST_IS_AWAY": _("That player is the host, and is only away."),
        "SEATS_FIXED": _("The seats cannot change in a series, or where results count."),
        "PRIVATE_ONLY": _("Only a private table allows that."),
        "CLOCKS_REQUIRED": _("Public tables, public tournaments and knockouts need clocks."),
        "WATCH_CODE": _("That code is for watching. To play, ask for the invite code."),
        "PLAYER_PRESENT": _("That player is here, so the seat cannot go to a bot."),
        "ALREADY_GONE": _("That player or bot has already gone."),
        "NOT_YOUR_GAME": _("Only those who played a game can share or review it."),
        "MANAGED_BY_OPERATOR": _("Only the operator can rename or delete an account."),
        "ACCOUNTS_ONLY": _("It is played for coins, so guests cannot enter."),
        "GUESTS_ONLY": _("It is played for play coins, so only guests can enter."),
        "NO_ENTRANTS": _("The tournament cannot start, because nobody has registered."),
        "TOURNAMENT_STARTED": _("The tournament has already started."),
        "TOURNAMENT_FINISHED": _("The tournament has finished."),
        "TOURNAMENT_CANCELLED": _("The tournament was cancelled."),
        "BAD_START_TIME": _("The start must be within the next {limit} days.", limit=limit),
        "RUNG_LOCKED": _("Clear the rung below first."),
        "NO_SUCH_TOURNAMENT": _("There is no such tournament, or it needs its invite code."),
        "NO_SUCH_ROOM": _("There is no such room."),
        "IN_GAME_WITHOUT_HINTS": _("First resume your game without hints, and finish or leave it."),
        "NO_TAKE_BACKS": _("A move can be taken back only in Leisure, against bots alone."),
        "NOTHING_TO_TAKE_BACK": _("You have no move to take back."),
        "NO_SUCH_EXERCISE": _("That exercise has expired."),
    }


def impossibilities(facts: Impossibility) -> dict[str, str]:
    """Returns why a position is impossible, by the refusal's detail."""
    values = {
        "role": terms.numbered_role(facts.seat, STANDARD.players),
        "card": terms.rank(facts.card.rank),
        "given": facts.given,
        "least": facts.least,
        "most": facts.most,
    }
    return {
        "POSITION_HAND_SIZE": _("{role} holds {least} to {most} cards, not {given}.", **values),
        "POSITION_KNOWN_HAND_SIZE": _(
            "{role} holds {most} cards, but {given} are given.", **values
        ),
        "POSITION_TOO_MANY_COPIES": _(
            "There are {given} of {card}, but the deck has {most}.", **values
        ),
        "POSITION_TOO_MANY_PLAYED": _(
            "Only {most} cards can have been played, not {given}.", **values
        ),
        "POSITION_PLAY_TOO_LONG": _("{role} cannot hold {given} cards after that play.", **values),
        "POSITION_LANDLORD_LEADS": _(
            "The landlord plays first, so cannot hold {given} cards.", **values
        ),
        "POSITION_NOT_ON_LEAD": _("A peasant who has played no card cannot lead."),
        "POSITION_HANDICAP": _("The handicap is at most {most}, not {given}.", **values),
    }


def _by_reason() -> dict[str, str]:
    return {
        "INVALID_ARGUMENT": _("A value is missing or out of range."),
        "INVALID_CARDS": _("The deck does not have those cards."),
        "INVALID_NAME": _("The name is too long, or has a character that names may not have."),
        "NOT_A_PLAY": _("Those cards are not a play."),
        "AMBIGUOUS": _("These cards can be more than one play."),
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

"""Chooses the buttons, shortcuts and status line at the bottom of the table's screen."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from landlord.v1 import cards_pb2, game_pb2, table_pb2
from landlord_clients.terminal.commands import Command, Verb
from landlord_clients.terminal.screen import palette, seats
from landlord_clients.terminal.table_session import TableSession
from landlord_clients.terminal.words import language, narration, terms
from landlord_clients.terminal.words.columns import clip
from landlord_clients.terminal.words.language import _

SHORTCUTS = {
    "escape": Verb.MENU,
    "f1": Verb.HELP,
    "tab": Verb.HINT,
    "f2": Verb.COUNTER,
    "f3": Verb.AUTO,
    "f4": Verb.EMOTE,
    "f5": Verb.LANGUAGE,
    "f6": Verb.TRICKS,
}

PlayerInput = Command | game_pb2.Move


class Option(NamedTuple):
    """A button's label, and the input that pressing it submits."""

    label: str
    player_input: PlayerInput


def is_picking(session: TableSession) -> bool:
    """Returns whether the player can pick cards now.

    The arrow keys then move along the cards. At other times they move along the buttons.
    """
    game = session.view.game
    return game.phase == game_pb2.PHASE_PLAYING and bool(game.hand)


def options(session: TableSession, picked: Sequence[cards_pb2.Card]) -> list[Option]:
    """Returns the buttons to show now.

    On the player's turn, the first buttons are the view's choices, such as Pass. The button that
    plays the picked cards comes next.
    """
    view, seat = session.view, session.seat
    if session.my_move:
        moves = [
            Option(
                terms.capitalise(terms.choice(choice, view.game.history)),
                game_pb2.Move(choice=choice),
            )
            for choice in view.game.choices
        ]
        if is_picking(session):
            moves.append(Option(_play_label(view.game, picked), play_input(picked)))
        if session.may_continue:
            moves.append(Option(session.continue_label(), Command(Verb.AGAIN)))
        moves += [Option(_("Hint"), Command(Verb.HINT))] * view.aids.hints
        moves += [Option(_("Why"), Command(Verb.WHY))] * (view.aids.hints and is_picking(session))
        return moves + [Option(_("Undo"), Command(Verb.UNDO))] * view.may_take_back
    absent = bool(seat and (seat.autoplay or seat.away))
    over = seats.shows_game(view) and not (session.in_game or view.withheld)
    seat_free = bool(seat) and view.table.status == table_pb2.TABLE_STATUS_WAITING
    showing = bool(seat and seat.show_hand)
    awaited = clip(session.seating.awaited_name, 12)
    candidates = [
        (session.in_game and absent, _("Take back your seat"), Verb.AUTO),
        (session.may_continue and not session.in_game, session.continue_label(), Verb.AGAIN),
        (bool(awaited), _("Hand {name}'s seat to a bot", name=awaited), Verb.BOT),
        (seat_free and not (session.may_continue or awaited), _("Add a bot"), Verb.BOT),
        (session.may_show_next_hand, _("Hide") if showing else _("Show ×5"), Verb.SHOW),
        (bool(view.table.series.sheet) and not session.in_game, _("Sheet"), Verb.SHEET),
        (over and view.game.HasField("seat"), _("Review"), Verb.REVIEW),
        (over, _("Save"), Verb.SAVE),
        (over and view.may_take_back, _("Undo"), Verb.UNDO),
        (bool(session.seating.removable), _("Remove player"), Verb.KICK),
    ]
    return [Option(label, Command(verb)) for is_open, label, verb in candidates if is_open]


def play_input(picked: Sequence[cards_pb2.Card]) -> PlayerInput:
    """Returns the input that plays the picked cards. With no cards, the input will be refused."""
    return game_pb2.Move(cards=cards_pb2.Cards(cards=picked)) if picked else Command(Verb.CARDS)


def _play_label(game: game_pb2.GameView, picked: Sequence[cards_pb2.Card]) -> str:
    ranks = sorted(card.rank for card in picked)
    plays = [play for play in game.legal_plays if sorted(c.rank for c in play.cards) == ranks]
    return _("Play {kind}", kind=terms.kind_of(plays[0])) if len(plays) == 1 else _("Play")


def shortcut_labels(session: TableSession) -> dict[str, str]:
    """Returns the label of each shortcut key that does something at this table."""
    aids, seated = session.view.aids, session.seat is not None
    labels = {
        Verb.MENU: _("Menu"),
        Verb.HELP: _("Help"),
        Verb.HINT: aids.hints and seated and session.in_game and _("Hint"),
        Verb.COUNTER: aids.card_counter and _("Count"),
        Verb.AUTO: session.may_autoplay and _("Auto"),
        Verb.EMOTE: aids.emotes and seated and _("Emote"),
        Verb.LANGUAGE: language.other_name(),
        Verb.TRICKS: bool(session.view.game.history) and _("Log"),
    }
    return {key: label for key, verb in SHORTCUTS.items() if (label := labels[verb])}


def status(session: TableSession) -> Text:
    if session.my_move:
        return Text(narration.question(session.view), palette.BOLD)
    if notice := session.notice():
        return Text(notice, palette.ACCENT)
    return Text("" if session.may_continue else session.status(), palette.DIM)

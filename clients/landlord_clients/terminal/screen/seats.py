"""Draws one seat of a table: its role, its cards and its last move."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from landlord.v1 import game_pb2, table_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.terminal.screen import cards, palette
from landlord_clients.terminal.screen.widgets import centred, left_and_right
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.language import _

_FEW_CARDS = 2
_MIN_WIDE_PANEL = 32
"""A narrower panel shows its seat's number of cards on its border, and its hand on two lines."""


def shows_game(view: TableView) -> bool:
    """Returns whether to draw the view's game.

    A game is drawn while it is in play. After it ends, it is drawn until the player asks for the
    next game, or the next deal begins.
    """
    if view.game.to_act:
        return True
    ready = view.HasField("seat") and view.table.seats[view.seat].ready
    shuffling = view.table.status == table_pb2.TABLE_STATUS_SHUFFLING
    return bool(view.ending) and not (ready or shuffling)


def is_narrow(width: int) -> bool:
    return width < _MIN_WIDE_PANEL


def status(view: TableView, seat: int, *, brief: bool = False) -> Text:
    """Returns a seat's role and its other states, such as doubled, away or ready."""
    game, state, facts = view.game, view.table.seats[seat], []
    if shows_game(view) and game.HasField("landlord"):
        if seat == game.landlord:
            facts.append(Text("♛ " + terms.role(True), palette.ACCENT))
        else:
            facts.append(Text(terms.role(False)))
        doubled = "×2" if brief else _("doubled")
        doubles = {game_pb2.CHOICE_DOUBLE: doubled, game_pb2.CHOICE_SUPER_DOUBLE: "×4"}
        if game.doubles and game.doubles[seat] in doubles:
            facts.append(Text(doubles[game.doubles[seat]], palette.ACCENT))
    is_shown = shows_game(view) and any(hand.seat == seat for hand in game.shown_hands)
    if (state.show_hand or is_shown) and not (brief and game.to_act):
        facts.append(Text(_("face up"), palette.ACCENT))
    if state.agrees_to_end and not view.table.series.ending:
        facts.append(Text(_("typed end"), palette.ALARM))
    if state.away or state.autoplay:
        facts.append(Text(_("away") if state.away else _("autoplay"), palette.ALARM))
    elif state.ready and not game.to_act and not state.occupant.house_level:
        facts.append(Text(_("ready"), palette.DIM))
    return Text(" " if brief else " · ").join(facts)


def cards_left(view: TableView, seat: int) -> Text:
    if not shows_game(view):
        return Text()
    game = view.game
    nearly_out = game.to_act and game.cards_to_win[seat] <= _FEW_CARDS
    return Text(narration.cards_left(game, seat), palette.ALARM if nearly_out else palette.BOLD)


def hand_lines(view: TableView, seat: int, width: int, height: int) -> list[Text]:
    """Returns another seat's hand on `height` lines: card backs, or ranks if it is face up."""
    game = view.game
    if not shows_game(view):
        return [Text()] * height
    if (hand := narration.face_up(game).get(seat)) is not None:
        lines = cards.rank_lines(terms.hand_faces(hand, game.wild), width, height)
        return [Text(line, palette.ACCENT) for line in lines]
    backs = "▊" * game.cards_left[seat]
    return [Text(backs[line * width :][:width], palette.BACKS) for line in range(height)]


def opponent(view: TableView, seat: int, width: int, height: int) -> Iterator[Text]:
    """Yields the lines of another player's panel: status, hand and last move."""
    if not view.table.seats[seat].HasField("occupant"):
        yield from centred([*[""] * (height // 2), Text(_("Free seat"), palette.DIM)], width)
        return
    if narrow := is_narrow(width):
        yield status(view, seat, brief=True)
    else:
        yield left_and_right(status(view, seat), cards_left(view, seat), width)
    yield from hand_lines(view, seat, width, 2 if narrow or height > 5 else 1)
    yield from last_move(view, seat, width, 3 if height > 6 else 2)


def last_move(view: TableView, seat: int, width: int, card_height: int) -> list[Text]:
    game = view.game
    index = _last_step(game, seat) if shows_game(view) else None
    if index is None:
        return []
    step = game.history[index]
    if not step.HasField("play"):
        word = Text(terms.capitalise(terms.step(step, game.history[:index])), palette.BOLD)
        return centred(["", word], width)
    caption = Text(terms.kind_of(step.play), palette.DIM)
    if game.to_act and game.HasField("to_beat") and game.last_player == seat:
        text = _("{kind}, to beat", kind=caption.plain)
        caption = Text(text if cell_len(text) <= width else _("To beat"), palette.ACCENT)
    return centred([*cards.played(terms.play_faces(step.play), width, card_height), caption], width)


def _last_step(game: game_pb2.GameView, seat: int) -> int | None:
    """Returns the index in `game.history` of the step to show in front of a seat.

    That is the seat's last step in this deal. Once play begins, bids and doubles are not shown.
    Returns `None` if there is no such step, or if it is the seat's turn.
    """
    if seat in game.to_act:
        return None
    steps = list(enumerate(game.history))[game.deal_start :]
    if any(step.HasField("play") for _index, step in steps):
        steps = [(n, s) for n, s in steps if s.HasField("play") or s.choice == game_pb2.CHOICE_PASS]
    return next((index for index, step in reversed(steps) if step.seat == seat), None)

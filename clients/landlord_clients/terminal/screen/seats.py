"""Draws one seat of a table: its role, its cards and its last move."""

from collections.abc import Iterator

from rich.text import Text

from landlord.v1 import game_pb2, table_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.terminal.screen import cards, palette
from landlord_clients.terminal.screen.widgets import centred, left_and_right
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.language import _

_FEW_CARDS = 2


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


def status(view: TableView, seat: int) -> Text:
    """Returns a seat's role and its other states, such as doubled, away or ready."""
    game, state, facts = view.game, view.table.seats[seat], []
    if shows_game(view) and game.HasField("landlord"):
        if seat == game.landlord:
            facts.append(Text("♛ " + terms.role(True), palette.ACCENT))
        else:
            facts.append(Text(terms.role(False)))
        doubles = {game_pb2.CHOICE_DOUBLE: _("doubled"), game_pb2.CHOICE_SUPER_DOUBLE: "×4"}
        if game.doubles and game.doubles[seat] in doubles:
            facts.append(Text(doubles[game.doubles[seat]], palette.ACCENT))
    if state.show_hand or (shows_game(view) and any(h.seat == seat for h in game.shown_hands)):
        facts.append(Text(_("face up"), palette.ACCENT))
    if state.agrees_to_end and not view.table.series.ending:
        facts.append(Text(_("typed end"), palette.ALARM))
    if state.away or state.autoplay:
        facts.append(Text(_("away") if state.away else _("autoplay"), palette.ALARM))
    elif state.ready and not game.to_act and not state.occupant.house_level:
        facts.append(Text(_("ready"), palette.DIM))
    return Text(" · ").join(facts)


def cards_left(view: TableView, seat: int) -> Text:
    if not shows_game(view):
        return Text()
    count = view.game.cards_left[seat]
    label = _("1 card") if count == 1 else _("{count} cards", count=count)
    return Text(label, palette.ALARM if count <= _FEW_CARDS and view.game.to_act else palette.BOLD)


def hand_line(view: TableView, seat: int, width: int) -> Text:
    """Returns another seat's hand on one line: card backs, or ranks if it is face up."""
    game = view.game
    if not shows_game(view):
        return Text()
    if (hand := narration.face_up(game).get(seat)) is not None:
        return Text(cards.ranks_line(terms.hand_faces(hand, game.wild), width), palette.ACCENT)
    return Text("▊" * game.cards_left[seat], palette.BACKS)


def opponent(view: TableView, seat: int, width: int, height: int) -> Iterator[Text]:
    """Yields the lines of another player's panel: status, hand and last move."""
    if not view.table.seats[seat].HasField("occupant"):
        yield from centred([*[""] * (height // 2), Text(_("Free seat"), palette.DIM)], width)
        return
    yield left_and_right(status(view, seat), cards_left(view, seat), width)
    yield hand_line(view, seat, width)
    if height > 5:
        yield Text()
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
        caption = Text(_("{kind}, to beat", kind=caption.plain), palette.ACCENT)
    return centred([*cards.played(terms.play_faces(step.play), width, card_height), caption], width)


def _last_step(game: game_pb2.GameView, seat: int) -> int | None:
    """Returns the index in `game.history` of the step to show in front of a seat.

    That is the seat's last step in this deal. Once play begins, bids and doubles are not shown.
    Returns `None` if there is no such step, or if it is the seat's turn.
    """
    if seat in game.to_act:
        return None
    steps = list(enumerate(game.history))[3 * game.redeals :]
    if any(step.HasField("play") for _index, step in steps):
        steps = [(n, s) for n, s in steps if s.HasField("play") or s.choice == game_pb2.CHOICE_PASS]
    return next((index for index, step in reversed(steps) if step.seat == seat), None)

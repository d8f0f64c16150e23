"""The widget that draws a table: its heading, seats, plays, card counter and result."""

import math
import time
from collections import deque
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from landlord.v1 import table_pb2
from landlord_clients.terminal.screen import cards, palette, seats
from landlord_clients.terminal.screen.hand import Hand
from landlord_clients.terminal.screen.widgets import Lines, centred, left_and_right
from landlord_clients.terminal.table_session import TableSession
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.columns import clip
from landlord_clients.terminal.words.language import _

_EMOTE_SECONDS = 4
_HURRY_SECONDS = 5
"""A clock with at most this many seconds left is drawn in the alarm colour."""
_CLOCK_WIDTH = 12
_MIN_HEIGHT_FOR_LOG = 7


class TableWidget(Vertical):
    def __init__(self, session: TableSession) -> None:
        players = len(session.view.table.seats)
        super().__init__(classes=f"players-{players}")
        self.hand = Hand("hand")
        self.show_counter = True
        self._session = session
        self._heading = Lines(id="heading")
        self._panels = [Lines() for _seat in range(players - 1)]
        """The other seats' panels in the order of play, which is from right to left."""
        self._middle, self._counter = Lines(id="middle"), Lines(id="counter")
        self._log_lines: deque[str] = deque(maxlen=40)
        self._emotes: dict[int, tuple[table_pb2.Emote.ValueType, float]] = {}
        """Each seat's last emote, and the time at which it disappears."""
        self._redraw_due = False
        self._deadline: float | None = None

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(*reversed(self._panels), id="opponents")
        yield from (self._middle, self._counter, self.hand)

    def on_mount(self) -> None:
        self.set_interval(0.25, self._draw_frames)

    def on_lines_resized(self) -> None:
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self.draw)

    def apply_update(self, update: table_pb2.Update, log_lines: list[str]) -> None:
        """Records an update's log lines, deadline and emotes, for the next `draw`."""
        view, now = update.view, time.monotonic()
        self._log_lines += log_lines
        self._deadline = None
        if view.HasField("deadline") and view.game.to_act:
            wait = view.deadline.ToMilliseconds() - view.view_time.ToMilliseconds()
            self._deadline = now + wait / 1000
        for event in update.events:
            if event.HasField("emoted"):
                self._emotes[event.emoted.seat] = event.emoted.emote, now + _EMOTE_SECONDS
            elif event.HasField("dealt"):
                self.hand.pick([])

    def draw(self) -> None:
        view, game = self._session.view, self._session.view.game
        over = seats.shows_game(view) and not game.to_act
        self._redraw_due = False
        self.set_class(over, "over")
        self._counter.display = self.show_counter and bool(game.to_act and game.unseen)
        if not self._heading.size:
            return
        for panel, seat in zip(self._panels, self._seats[1:], strict=True):
            panel.set(*seats.opponent(view, seat, *panel.size))
        self._middle.set(*(self._result() if over else self._play_or_lobby()))
        # A widget that was just hidden stays on the screen until the next layout, so empty it too.
        counter = self._counter_lines() if self._counter.display else []
        self._counter.set(*centred(counter, self._counter.size.width))
        shown = narration.face_up(game).get(self._bottom_seat, game.hand)
        self.hand.set_cards(terms.hand_faces(shown, game.wild) if seats.shows_game(view) else [])
        width, height = self.hand.size
        if not shown and game.to_act:
            self.hand.set(
                *centred(["", "", *seats.hand_lines(view, self._bottom_seat, width, 1)], width)
            )
        elif not shown:
            self.hand.set(*seats.last_move(view, self._bottom_seat, width, max(height - 1, 2)))
        self._draw_frames()

    @property
    def _bottom_seat(self) -> int:
        """The seat drawn at the bottom: the player's own, or seat 0 for a spectator."""
        return self._session.view.seat

    @property
    def _seats(self) -> Sequence[int]:
        """Every seat in the order of play, starting at the bottom."""
        return terms.layout_of(self._session.view.table.rules).seats_from(self._bottom_seat)

    def _draw_heading(self) -> str:
        """Draws the heading. Returns the session's caption if the heading has no room for it."""
        view, game = self._session.view, self._session.view.game
        stakes = Text()
        if seats.shows_game(view) and view.table.mode != table_pb2.MODE_PUZZLE:
            kitty = cards.one_line(terms.hand_faces(game.kitty, game.wild)) or Text(
                "▊" * terms.layout_of(game.rules).kitty_size, palette.BACKS
            )
            stakes = Text.assemble(
                (narration.wild_rank(game) + "   " if game.wild else "", palette.ACCENT),
                (_("Kitty") + " ", palette.DIM),
                kitty,
                "   ",
                (narration.stake(game), palette.BOLD),
            )
        width = self._heading.size.width
        fits = cell_len(" · ".join(self._session.heading())) + stakes.cell_len < width
        mode, *details = self._session.heading(with_caption=fits)
        title = Text.assemble((mode, palette.ACCENT))
        for detail in details:
            title.append(f" · {detail}", palette.DIM)
        self._heading.set(left_and_right(title, stakes, width))
        return "" if fits else self._session.caption()

    def _draw_frames(self) -> None:
        """Draws the heading, and each seat's border with its name, clock and emote.

        A timer calls this method, because a clock, an emote or a caption changes without an update.
        """
        view, now = self._session.view, time.monotonic()
        caption = self._draw_heading()
        keeps_totals = view.table.mode == table_pb2.MODE_LEISURE and not view.table.currency
        names = (narration.players_of if seats.shows_game(view) else narration.names_at)(view)
        for seat, panel in zip(self._seats, (self.hand, *self._panels), strict=True):
            narrow = seats.is_narrow(panel.size.width)
            title = Text()
            if view.table.seats[seat].HasField("purse"):
                coins = view.table.seats[seat].purse
                purse = f"{coins:,}" if narrow else _("purse {coins:,}", coins=coins)
                title.append(f" · {purse}", palette.DIM)
            elif view.table.games_played and keeps_totals:
                score = terms.score(view.table.seats[seat].score)
                total = score if narrow else _("total {score}", score=score)
                title.append(f" · {total}", palette.DIM)
            room = max(min(panel.size.width - 2 - 2 * (not narrow) - title.cell_len, 32), 4)
            title = Text.assemble((terms.clip_name(names[seat], room), palette.BOLD), title)
            if panel is self.hand:
                parts = (title, seats.status(view, seat), seats.cards_left(view, seat))
                title = Text(" · ").join(filter(None, parts))
            notes = []
            emote, until = self._emotes.get(seat, (None, 0))
            if emote and now < until:
                notes.append(Text(f" {terms.emote(emote)} ", palette.HIGHLIGHT))
            elif narrow:
                notes.append(seats.cards_left(view, seat))
            elif panel is self.hand:
                notes.append(Text(clip(caption, panel.size.width - _CLOCK_WIDTH), palette.DIM))
            if seat in view.game.to_act and self._deadline:
                seconds = max(math.ceil(self._deadline - now), 0)
                style = palette.ALARM if seconds <= _HURRY_SECONDS else palette.ACCENT
                notes.append(Text(_("{seconds:g} s", seconds=seconds), style))
            panel.set_class(seat in view.game.to_act, "acting")
            panel.frame(title, Text(" · ").join(filter(None, notes)))

    def _counter_lines(self) -> list[Text]:
        label = Text(_("Unseen"), palette.DIM)
        game = self._session.view.game
        ranks, counts = cards.counter(
            game.unseen, game.wild, terms.layout_of(game.rules).lowest_rank
        )
        if aside := narration.aside_count(game):
            counts.append(f"  {aside}", palette.DIM)
            ranks.pad_right(counts.cell_len - ranks.cell_len)
        return [Text.assemble(" " * label.cell_len, ranks), Text.assemble(label, counts)]

    def _play_or_lobby(self) -> list[Text]:
        view, (width, height) = self._session.view, self._middle.size
        if view.table.status == table_pb2.TABLE_STATUS_WAITING and view.invite_code:
            code = Text(narration.invitation(view), palette.ACCENT)
            how = _("Friends type it under Leisure, or after `landlord play --join`.")
            notes = [Text(note, palette.DIM) for note in (how, narration.watch_code(view))]
            return centred([*[""] * (height // 2 - 1), code, *notes], width)
        status = narration.handicap_status(view.game) if view.game.to_act else ""
        style = palette.ACCENT if view.game.handicap else palette.DIM
        handicap = centred([Text(status, style)], width) if status else []
        if height < _MIN_HEIGHT_FOR_LOG:
            gap = [Text()] * (height - 3 - len(handicap))
            return [*handicap, *gap, *seats.last_move(view, self._bottom_seat, width, 2)]
        room = height - 5
        log_lines = [Text(clip(line, width), palette.DIM) for line in self._log_lines][-room:]
        gap = [Text()] * (room - len(log_lines))
        return [*log_lines, *gap, *handicap, *seats.last_move(view, self._bottom_seat, width, 3)]

    def _result(self) -> list[Text]:
        session, (width, height) = self._session, self._middle.size
        verdict, *items = session.result()
        block = [line for item in items for line in Text(item).wrap(self.app.console, width or 1)]
        indent = " " * ((width - max((line.cell_len for line in block), default=0)) // 2)
        footnotes = list(
            Text(session.result_note(), palette.BOLD).wrap(self.app.console, width or 1)
        )
        if session.table.deal_checked:
            footnotes.append(Text("✓ " + _("The deal passed its fairness check."), palette.DIM))
        parts = [
            centred([Text(f"  {verdict}  ", palette.HIGHLIGHT)], width),
            [Text.assemble(indent, line) for line in block],
            centred(filter(None, footnotes), width),
        ]
        gap = [Text()] * (sum(map(len, parts)) + 2 <= height)
        lines = [*parts[0], *gap, *parts[1], *gap, *parts[2]]
        return [*[Text()] * ((height - len(lines)) // 2), *lines]

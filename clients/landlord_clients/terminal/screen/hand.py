"""The widget that shows the player's cards, and lets the player pick some."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from rich.text import Text
from textual import events
from textual.message import Message

from landlord.v1.cards_pb2 import Card
from landlord_clients.terminal.screen import cards, palette
from landlord_clients.terminal.screen.widgets import Lines, centred
from landlord_clients.terminal.words.terms import Face

_WIDEST_PITCH = 5


class Hand(Lines):
    class Picked(Message):
        """Posted when the mouse changes which cards are picked."""

    class PlayRequested(Message):
        """Posted when a right click asks to play the picked cards."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.cards: list[Card] = []
        self._faces: list[Face] = []
        self._picked_indexes: set[int] = set()
        self._cursor: int | None = None
        self._drag: tuple[int, set[int]] | None = None
        """During a drag: the index of the card where it began, and the cards picked before it."""

    @property
    def picked(self) -> list[Card]:
        return [self.cards[index] for index in sorted(self._picked_indexes)]

    def set_cards(self, faces: list[Face]) -> None:
        """Replaces the cards. A picked card stays picked if it is still in the hand."""
        if faces != self._faces:
            held = [face.card for face in faces]
            # Of two identical cards, the picked one is taken to be the one that has gone.
            picked = _without(self.picked, _without(self.cards, held))
            self.cards, self._faces, self._drag = held, faces, None
            if self._cursor is not None:
                self._cursor = min(self._cursor, len(held) - 1) if held else None
            self.pick(picked)

    def pick(self, wanted: Iterable[Card]) -> None:
        """Picks the `wanted` cards that are in the hand, and no others.

        A wanted card without a suit matches any card of its rank.
        """
        self._picked_indexes = set()
        for card in sorted(wanted, key=lambda card: not card.suit):
            for index, held in enumerate(self.cards):
                if (
                    index not in self._picked_indexes
                    and held.rank == card.rank
                    and card.suit in (0, held.suit)
                ):
                    self._picked_indexes.add(index)
                    break
        self._draw()

    def step(self, by: int) -> None:
        """Moves the cursor `by` cards to the right, and wraps at the ends."""
        if self.cards:
            start = min(by, 0) if self._cursor is None else self._cursor + by
            self._cursor = start % len(self.cards)
            self._draw()

    def step_rank(self, by: int) -> None:
        """Moves the cursor to the first card of the next rank, to the right or to the left."""
        ranks = [card.rank for card in self.cards]
        self.step(by)
        while self._cursor and ranks[self._cursor - 1] == ranks[self._cursor]:
            self.step(by)

    def toggle(self) -> None:
        """Picks or unpicks the card at the cursor."""
        if self.cards:
            self._cursor = self._cursor or 0
            self._picked_indexes ^= {self._cursor}
            self._draw()

    def column_of(self, index: int) -> int:
        """Returns the column of a card's left edge."""
        widths = cards.widths(self._faces, self._pitch)
        return max(self.size.width - sum(widths), 0) // 2 + sum(widths[:index])

    def on_resize(self) -> None:
        self._draw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 3:
            self.post_message(self.PlayRequested())
        elif (index := self._index_at(event)) is not None:
            self._drag = index, self._picked_indexes
            self._drag_to(index)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self._drag = None
        elif (index := self._index_at(event)) is not None:
            self._drag_to(index)

    def on_mouse_up(self) -> None:
        self._drag = None

    @property
    def _pitch(self) -> int:
        # The pitch is the distance between cards. It is chosen for at least 20 cards, so that the
        # cards seldom change size as the hand shrinks.
        fitting = (self.size.width - cards.OVERHANG) // max(len(self.cards), 20)
        return max(cards.NARROW_PITCH, min(fitting, _WIDEST_PITCH))

    def _index_at(self, event: events.MouseEvent) -> int | None:
        across = event.get_content_offset_capture(self).x - self.column_of(0)
        index = bisect_right([*accumulate(cards.widths(self._faces, self._pitch))], across)
        return index if across >= 0 and index < len(self.cards) else None

    def _drag_to(self, index: int) -> None:
        if self._drag:
            start, before = self._drag
            self._picked_indexes = before ^ set(range(min(start, index), max(start, index) + 1))
            self._cursor = None
            self._draw()
            self.post_message(self.Picked())

    def _draw(self) -> None:
        room = self.size.height
        if room < 5:
            self.set(*centred(cards.fan(self._faces, max(room, 2), self._pitch), self.size.width))
            return
        lines = centred(
            cards.fan(self._faces, room - 2, self._pitch, self._picked_indexes), self.size.width
        )
        if self._cursor is not None:
            lines.append(Text(" " * (self.column_of(self._cursor) + 1) + "▲", palette.ACCENT))
        self.set(*lines)


def _without(some: Iterable[Card], removed: Iterable[Card]) -> list[Card]:
    """Returns the cards less one copy of each removed card."""
    left = list(some)
    for card in removed:
        if card in left:
            left.remove(card)
    return left

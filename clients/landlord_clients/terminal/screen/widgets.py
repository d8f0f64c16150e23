"""The small widgets and layout functions that every screen uses."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.widget import Widget

from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.words.columns import printable


class Lines(Widget):
    """A widget of text lines, which is redrawn only when the text changes."""

    class Resized(Message):
        """Posted on a resize, because text that was laid out for the old size may no longer fit."""

    def __init__(self, *lines: Text | str, id: str | None = None) -> None:
        super().__init__(id=id)
        self.text = _joined(lines)
        self._frame = Text(), Text()

    def frame(self, title: Text, subtitle: Text) -> None:
        """Sets the border's title and subtitle."""
        # Textual drops a text's overall style, and keeps only the styles of its spans. `_joined`
        # turns the overall style into a span.
        frame = _joined([title]), _joined([subtitle])
        if frame != self._frame:
            self._frame = frame
            self.border_title, self.border_subtitle = (text or None for text in frame)

    def set(self, *lines: Text | str) -> None:
        if (text := _joined(lines)) != self.text:
            self.text = text
            self.refresh(layout=bool(self.styles.height and self.styles.height.is_auto))

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def render(self) -> Text:
        return self.text


def _joined(lines: Iterable[Text | str]) -> Text:
    return Text("\n").join(Text(printable(x)) if isinstance(x, str) else x for x in lines)


def centred(lines: Iterable[Text | str], width: int) -> list[Text]:
    """Centres lines by padding them. Textual's centring would strip the blank edges of cards."""
    texts = [Text(printable(line)) if isinstance(line, str) else line for line in lines]
    return [Text.assemble(" " * ((width - text.cell_len) // 2), text) for text in texts]


def left_and_right(left: Text, right: Text, width: int) -> Text:
    """Returns one line with a text at each end. The left text is cut short if both do not fit."""
    left = left.copy()
    left.truncate(max(width - right.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def first_click(event: events.Click, widget: Widget) -> Offset | None:
    """Returns a click's position in the widget, or `None` for the second click of a double click.

    Otherwise the second click could press a button that the first click made appear.
    """
    return event.get_content_offset(widget) if event.chain == 1 else None


class Button(NamedTuple):
    label: str
    press: Callable[[], object]
    key: str = ""


class ButtonBar(Lines):
    """A row of clickable buttons or shortcut labels."""

    def __init__(self, id: str, *, boxed: bool = False) -> None:
        super().__init__(id=id)
        self.spans: list[tuple[range, Button]] = []
        """Each button, with the columns that it occupies."""
        self._boxed = boxed

    def set_buttons(self, buttons: Sequence[Button], highlighted: int | None = None) -> None:
        line, self.spans = Text(no_wrap=True), []
        for number, button in enumerate(buttons):
            start, face = line.cell_len, Text()
            if button.key:
                face.append(button.key + " ", palette.ACCENT)
            face.append(button.label)
            if self._boxed:
                face = Text.assemble("[ ", face, " ]", style=palette.BUTTON)
            if number == highlighted:
                face.stylize(palette.HIGHLIGHT)
            line.append(face)
            self.spans.append((range(start, line.cell_len), button))
            line.append(" " if self._boxed else "  ")
        line.rstrip()
        self.set(line)

    def on_click(self, event: events.Click) -> None:
        if (offset := first_click(event, self)) is not None:
            for span, button in self.spans:
                if offset.x in span:
                    button.press()
                    return

"""Makes text safe to print, and aligns it in columns by its width in terminal cells."""

import unicodedata
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

GAP = "  "
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"


def printable(text: str) -> str:
    """Replaces escape codes, line breaks and direction marks with a placeholder character.

    Text from a server could contain them, and they could corrupt the display.
    """
    if text.isprintable():
        return text
    return "".join(
        "\ufffd" if unicodedata.category(char) in _UNPRINTABLE and char not in _JOINERS else char
        for char in text
    )


def clip(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def align(rows: Sequence[Sequence[str]], width: int = 1000) -> list[list[str]]:
    """Pads cells into columns. The widest column is narrowed until a row fits in `width`."""
    count = max(map(len, rows), default=0)
    cells = [[*map(printable, row), *[""] * (count - len(row))] for row in rows]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    while sum(widths) + len(GAP) * (count - 1) > width and max(widths, default=0) > 2:
        widths[widths.index(max(widths))] -= 1
    pads = [_pad_left if _holds_numbers(column) else set_cell_size for column in columns]
    return [
        [pad(clip(cell, size), size) for cell, size, pad in zip(row, widths, pads, strict=True)]
        for row in cells
    ]


class Number(str):
    """A cell whose column is aligned to the right."""


def _holds_numbers(column: Sequence[str]) -> bool:
    return any(isinstance(cell, Number) for cell in column)


def _pad_left(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text

"""Colours and styles. NO_COLOR removes the colours, so never show anything by colour alone."""

from rich.style import Style
from textual.theme import Theme

GOLD = "#f2c14e"
_BACKGROUND = "#0f3d2e"
_PANEL = "#08261c"
_TEXT = "#e8f0e9"
_DIM_TEXT = "#9dbfae"
_CARD = "#faf7ef"

THEME = Theme(
    name="felt",
    primary=GOLD,
    accent=GOLD,
    foreground=_TEXT,
    background=_BACKGROUND,
    surface=_BACKGROUND,
    panel=_PANEL,
    variables={"dim-text": _DIM_TEXT, "line": "#3f7560"},
)

DIM = Style(color=_DIM_TEXT)
BOLD = Style(bold=True)
ACCENT = Style(color=GOLD, bold=True)
ALARM = Style(color="#ff9a8a", bold=True)
BACKS = Style(color="#6fa5d8")
"""The style of the backs of cards."""
BUTTON = Style(color=_TEXT, bgcolor="#25604b")
# `HIGHLIGHT` and `FACE` use reverse video, so that they are still solid blocks without colour. In
# reverse video `color` is the background, and `bgcolor` is the text. That also applies to the
# styles below, which are added to `FACE`.
HIGHLIGHT = Style(color=GOLD, bgcolor=_PANEL, bold=True, reverse=True)
FACE = Style(color=_CARD, bgcolor="#1b1b1b", bold=True, reverse=True)
RED_SUIT = Style(bgcolor="#c4201f")
WILD = Style(color="#d9c2ff")
EDGE = Style(bgcolor="#8d8a80", bold=False)
PICKED = Style(color="#ffe9a8")

"""Finds what a player cannot see or read on a small screen.

`fit.js` runs in the page, and reports any text, card or control that is:

- covered by something else, even by something that lets clicks through;
- cut off by the window or by a box around it. A page may scroll, but a table's screen may not;
- in a box that scrolls without showing it;
- broken inside a word, or spilling out of its button or label;
- too small to read, or a name shortened to nearly nothing;
- a card of the player's hand that is too narrow to tap.
"""

import struct
from pathlib import Path

PHONES = [(320, 568), (375, 553), (568, 320), (740, 360)]

_SCRIPT = Path(__file__).with_name("fit.js").read_text("utf-8")
_HIDE_BEHIND = """hide => {
  if (!document.querySelector("dialog[open], .result")) return;
  for (const part of document.querySelectorAll(".hand, .opponent, .counter, .page > .columns"))
    if (!part.querySelector("dialog")) part.style.display = hide ? "none" : "";
}"""


def misfits(page):
    """Returns the faults of the screen as it is."""
    return _evaluate(page, "misfits()")


def misfits_on_phones(page):
    """Returns the faults at each size in both languages. The page is left at one of those sizes."""
    size = tuple(page.viewport_size.values())
    found = []
    # What is behind a dialog or a result is not checked, and laying it out would double the cost.
    page.evaluate(_HIDE_BEHIND, True)
    for width, height in sorted(PHONES, key=lambda phone: phone != size):
        if (width, height) != size:
            page.set_viewport_size({"width": width, "height": height})
        faults = _evaluate(page, "misfitsInBothLanguages()")
        found += [f"{width}x{height} {fault}" for fault in faults]
    page.evaluate(_HIDE_BEHIND, False)
    return found


def _evaluate(page, call):
    found = page.evaluate(f"window.misfits && {call}")
    if found is None:
        page.evaluate(f"() => {{ {_SCRIPT} }}")
        found = page.evaluate(call)
    return found


def chinese_font_script():
    """Returns a script that gives the page a Chinese font, whose characters are blank.

    A machine without a Chinese font draws narrower boxes, with which any layout would fit.
    """
    return f"""for (const family of ["PingFang SC", "Songti SC"]) {{
      const options = {{ weight: "100 900", unicodeRange: "U+3000-9FFF, U+FF00-FFEF" }};
      document.fonts.add(new FontFace(family, new Uint8Array({list(_blank_font())}), options));
    }}"""


def _blank_font():
    """Returns a TrueType file in which every Chinese character is one blank square glyph."""
    pack, em = struct.pack, 1000
    tables = {
        b"OS/2": pack(">HhHH", 0, em, 400, 5).ljust(78, b"\0"),
        # Format 13 maps a whole range of characters to one glyph.
        b"cmap": pack(">4HI2H6I", 0, 1, 3, 10, 12, 13, 0, 28, 0, 1, 0x3000, 0xFFEF, 1),
        b"glyf": bytes(4),
        b"head": pack(">4I2H", 1 << 16, 0, 0, 0x5F0F3CF5, 0, em).ljust(54, b"\0"),
        b"hhea": pack(">I3hH22xH", 1 << 16, 880, -120, 0, em, 2),
        b"hmtx": pack(">4H", em, 0, em, 0),
        b"loca": bytes(6),
        b"maxp": pack(">IH8xH16x", 1 << 16, 2, 1),
        b"name": pack(">3H", 0, 0, 6),
        b"post": pack(">I28x", 3 << 16),
    }
    directory, body = pack(">I4H", 1 << 16, len(tables), 128, 3, 32), b""
    for tag, table in tables.items():
        directory += pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body

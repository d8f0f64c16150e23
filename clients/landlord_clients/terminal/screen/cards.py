"""Draws cards as styled text."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text

from landlord.rules import Rank
from landlord.v1 import cards_pb2
from landlord.v1.cards_pb2 import Card
from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.terms import Face

PITCH = 3
"""The number of columns between the left edges of two overlapping cards."""
NARROW_PITCH = 2
"""The pitch for cards that would not fit otherwise."""
OVERHANG = 2
"""How many columns wider the last card is, because no other card covers it."""

_MAX_SMALL_CARDS = 3
_SUITS = {
    cards_pb2.SUIT_CLUBS: "♣",
    cards_pb2.SUIT_DIAMONDS: "♦",
    cards_pb2.SUIT_HEARTS: "♥",
    cards_pb2.SUIT_SPADES: "♠",
}
_JOKER_STARS = {cards_pb2.RANK_BLACK_JOKER: "☆", cards_pb2.RANK_RED_JOKER: "★"}


def fan(
    cards: Sequence[Face], height: int, pitch: int = PITCH, raised: Collection[int] | None = None
) -> list[Text]:
    """Returns the lines of a row of overlapping cards.

    If `raised` is given, there is an extra line on top, and the cards at those indexes move up.
    """
    lines = [Text() for _line in range(height + (raised is not None))]
    for index, (face, width) in enumerate(zip(cards, widths(cards, pitch), strict=True)):
        is_up = raised is not None and index in raised
        style = _card_style(face) + (palette.PICKED if is_up else Style.null())
        marks = [*_corner(face), *[""] * (height - 2)]
        top = int(raised is not None and not is_up)
        for number, line in enumerate(lines):
            if 0 <= number - top < height:
                line.append("▏", style + palette.EDGE)
                line.append(set_cell_size(marks[number - top], width - 1), style)
            else:
                line.append(" " * width)
    return lines


def widths(cards: Sequence[Face], pitch: int) -> list[int]:
    """Returns the columns that each card of a fan takes. A card such as the 10 needs at least 3."""
    found = [max(pitch, 1 + max(map(cell_len, _corner(face)))) for face in cards]
    return [*found[:-1], found[-1] + OVERHANG] if found else []


def played(cards: Sequence[Face], width: int, height: int = 2) -> list[Text]:
    """Returns the lines of a play: overlapping cards if they fit, or else only their ranks."""
    for pitch in PITCH, NARROW_PITCH:
        if sum(widths(cards, pitch)) <= width:
            return fan(cards, height, pitch)
    lines = rank_lines(cards, width - 2, height)
    size = max(map(cell_len, lines))
    return [Text.assemble((f" {set_cell_size(text, size)} ", palette.FACE)) for text in lines]


def one_line(cards: Sequence[Face]) -> Text:
    """Returns small cards on a single line. Of more than a few, it shows only the ranks."""
    if len(cards) > _MAX_SMALL_CARDS:
        ranks = (Text(f" {terms.faces_text([card])}", _card_style(card)) for card in cards)
        return Text.assemble(*ranks, (" ", palette.FACE))
    return Text(" ").join(Text(f" {''.join(_corner(card))} ", _card_style(card)) for card in cards)


def rank_lines(cards: Sequence[Face], width: int, height: int) -> list[str]:
    """Returns the cards' ranks on `height` lines, in the most readable form that fits.

    The shortest form has no spaces and one letter for each card, so the 10 is T.
    """
    groups = terms.rank_groups(cards)
    letters = [
        "".join(Rank(face.card.rank).letter + terms.WILD_MARK * face.is_wild for face in group)
        for _rank, group in groupby(cards, lambda face: face.card.rank)
    ]
    singles = [terms.faces_text([face]) for face in cards]
    for words, gap in (singles, " "), (groups, " "), (groups, ""), (letters, " "), (letters, ""):
        if len(lines := _wrapped(words, gap, width)) <= height:
            break
    return [*lines, *[""] * height][:height]


def _wrapped(words: Sequence[str], gap: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and cell_len(lines[-1] + gap + word) <= width:
            lines[-1] += gap + word
        else:
            lines.append(word)
    return lines


def counter(unseen: Sequence[Card], wild: int, lowest_rank: int) -> list[Text]:
    """Returns the card counter's two lines: the ranks, and how many of each are unseen."""
    counts, ranks, numbers = Counter(card.rank for card in unseen), Text(), Text()
    for rank in (rank for rank in terms.RANKS if rank >= lowest_rank):
        label, count = terms.cards([Card(rank=rank)], wild), counts[rank]
        width = max(cell_len(label), 2) + 2
        ranks.append(" " * (width - cell_len(label)) + label, palette.DIM)
        style = {0: palette.DIM, 4: palette.ACCENT}.get(min(count, 4), palette.BOLD)
        numbers.append(f"{count or '·':>{width}}", style)
    return [ranks, numbers]


def _corner(face: Face) -> tuple[str, str]:
    """Returns the two lines of text in a card's corner: usually its rank and its suit."""
    card, rank = face.card, terms.rank(face.card.rank)
    if card.rank not in _JOKER_STARS:
        return rank, terms.WILD_MARK * face.is_wild + _SUITS.get(card.suit, "")
    return (rank[0], rank[1:] or _JOKER_STARS[card.rank])


def _card_style(face: Face) -> Style:
    card, paper = face.card, palette.FACE + palette.WILD if face.is_wild else palette.FACE
    red = card.suit in (cards_pb2.SUIT_HEARTS, cards_pb2.SUIT_DIAMONDS)
    is_red = red or card.rank == cards_pb2.RANK_RED_JOKER
    return paper + palette.RED_SUIT if is_red else paper

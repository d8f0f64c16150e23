"""Draws cards as styled text."""

from collections import Counter
from collections.abc import Collection, Sequence

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text

from landlord.v1 import cards_pb2
from landlord.v1.cards_pb2 import Card
from landlord_clients.terminal.screen import palette
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.terms import Face

PITCH = 3
"""The number of columns between the left edges of two overlapping cards."""
OVERHANG = 2
"""How many columns wider the last card is, because no other card covers it."""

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
    for index, face in enumerate(cards):
        width = pitch + OVERHANG * (index == len(cards) - 1)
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


def played(cards: Sequence[Face], width: int, height: int = 2) -> list[Text]:
    """Returns the lines of a play: overlapping cards if they fit, or else only their ranks."""
    if len(cards) * PITCH + OVERHANG <= width:
        return fan(cards, height)
    half = (len(cards) + 1) // 2
    halves = [terms.faces_text(cards[:half]), terms.faces_text(cards[half:]), *[""] * (height - 2)]
    size = max(map(cell_len, halves))
    return [Text.assemble((f" {set_cell_size(text, size)} ", palette.FACE)) for text in halves]


def one_line(cards: Sequence[Face]) -> Text:
    """Returns small cards on a single line."""
    return Text(" ").join(Text(f" {''.join(_corner(card))} ", _card_style(card)) for card in cards)


def ranks_line(cards: Sequence[Face], width: int) -> str:
    """Returns the cards' ranks on one line, with fewer spaces if needed to fit in `width`."""
    counts = Counter(terms.faces_text([face]) for face in cards)
    grouped = [rank * count for rank, count in counts.items()]
    forms = (terms.faces_text(cards), " ".join(grouped))
    return next((form for form in forms if cell_len(form) <= width), "".join(grouped))


def counter(unseen: Sequence[Card], wild: int) -> list[Text]:
    """Returns the card counter's two lines: the ranks, and how many of each are unseen."""
    counts, ranks, numbers = Counter(card.rank for card in unseen), Text(), Text()
    for rank in terms.RANKS:
        label, count = terms.cards([Card(rank=rank)], wild), counts[rank]
        width = max(cell_len(label), 2) + 2
        ranks.append(" " * (width - cell_len(label)) + label, palette.DIM)
        style = {0: palette.DIM, 4: palette.ACCENT}.get(count, palette.BOLD)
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

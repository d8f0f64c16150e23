"""Builds a view from what a player knows of a game in card play, and checks that it can occur."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from landlord.rules.cards import Card, Hand, Rank, Seat
from landlord.rules.hands import allocate_cards, by_rank, take_play
from landlord.rules.layout import Layout
from landlord.rules.moves import Choice, Declaration, Phase, Step, parse_play
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import as_cards
from landlord.rules.view import ShownHand, View
from landlord.rules.wild import wild_rank

Cards = Iterable[Card] | str

_LANDLORD = Seat(0)


class Impossible(Enum):
    """Why no game can reach a position."""

    HAND_SIZE = auto()
    """`seat` holds from `least` to `most` cards, not `given`."""
    KNOWN_HAND_SIZE = auto()
    """`seat` is said to hold `most` cards, but its known hand has `given`."""
    TOO_MANY_COPIES = auto()
    """The position has `given` copies of `card`, but the deck has `most`."""
    TOO_MANY_PLAYED = auto()
    """`given` cards are said to be played, but the hands leave room for `most`."""
    PLAY_TOO_LONG = auto()
    """`seat` cannot have made the play to beat, and still hold `given` cards."""
    LANDLORD_LEADS = auto()
    """The landlord plays first, so cannot still hold all `given` cards."""
    NOT_ON_LEAD = auto()
    """The peasant in `seat` still holds all `given` cards, so cannot have won the lead."""
    HANDICAP = auto()
    """The handicap is at most `most`, not `given`."""


@dataclass(eq=False)
class ImpossiblePositionError(ValueError):
    """No game can reach a position. The fields let a front end say why in its own words."""

    cause: Impossible
    message: str
    given: int
    most: int = 0
    least: int = 0
    seat: int | None = None
    card: Card | None = None

    def __str__(self) -> str:
        return self.message


def position_view(
    hand: Cards,
    seat: int,
    left: Sequence[int],
    *,
    to_beat: Cards | Declaration = (),
    last_player: int | None = None,
    played: Cards = (),
    known: Mapping[int, Cards] | None = None,
    rules: Rules = STANDARD,
    wild: Rank | str | None = None,
    handicap: int = 0,
) -> View:
    """Returns the view of `seat`, which is to move. The landlord has seat 0.

    `left` counts the other seats' cards, in the order of play from `seat`. `last_player` played
    `to_beat`, and is by default the seat before. `played` has any of the cards that went before
    `to_beat`. `known` has other seats' hands, by seat.

    Raises `ImpossiblePositionError` if no game can reach the position, `IllegalMoveError` if
    `to_beat` is not one play, and their base class `ValueError` for any other bad argument.
    """
    layout, wild = rules.layout, wild_rank(wild, rules)
    seat, *others = layout.seats_from(layout.seat(seat))
    if rules.wild_cards != bool(wild):
        raise ValueError("a position has a wild rank exactly when its rules have wild_cards")
    if handicap not in range(layout.max_handicap + 1):
        why = f"the handicap is at most {layout.max_handicap}, not {handicap}"
        raise ImpossiblePositionError(Impossible.HANDICAP, why, handicap, layout.max_handicap)
    if len(left) != len(others):
        raise ValueError(f"this game has {len(others)} other seats, not {len(left)}")
    if seat in (known or {}):
        raise ValueError("a known hand must be another seat's")

    hands = {layout.seat(one): as_cards(cards) for one, cards in (known or {}).items()}
    hands[seat] = as_cards(hand)
    counts = dict(zip(others, left, strict=True)) | {seat: len(hands[seat])}
    meant = parse_play(to_beat) if isinstance(to_beat, str) else to_beat
    on_table = meant.cards if isinstance(meant, Declaration) else tuple(meant)
    if on_table:
        last_player = others[-1] if last_player is None else layout.seat(last_player)
    if last_player == seat or (last_player is not None and not on_table):
        raise ValueError("the last player is another seat, and needs a play to beat")
    _check_counts(layout, counts, hands, handicap)
    room = _cards_gone(layout, counts, seat, last_player, len(on_table))
    earlier = as_cards(played)
    if on_table and len(earlier) == room + len(on_table):
        earlier = _without_ranks(earlier, on_table)
    if len(earlier) > room:
        why = f"hands of these sizes leave room for {room} played cards, not more"
        raise ImpossiblePositionError(Impossible.TOO_MANY_PLAYED, why, len(earlier), room)
    _check_copies(layout, (*on_table, *earlier, *sum(hands.values(), ())))
    on_table, earlier, *held = allocate_cards([on_table, earlier, *hands.values()], rules)
    hands = dict(zip(hands, map(by_rank, held), strict=True))

    history: tuple[Step, ...] = ()
    play = None
    if last_player is not None:
        declared = meant if isinstance(meant, Declaration) else on_table
        play, cards, _ = take_play(by_rank(on_table), declared, None, rules, wild)
        passers = others[others.index(layout.seat(last_player)) + 1 :]
        passes = [Step(passer, Choice.PASS) for passer in passers]
        history = (Step(layout.seat(last_player), play, cards), *passes)
    return View(
        rules=rules,
        seat=seat,
        phase=Phase.PLAYING,
        hand=hands.pop(seat),
        cards_left=tuple(counts[one] for one in layout.seats),
        first_bidder=_LANDLORD,
        redeals=0,
        history=history,
        to_act=(seat,),
        landlord=_LANDLORD,
        kitty=(),
        bid=1,
        robs=handicap,
        doubles=(False,) * layout.players,
        super_doubles=(False,) * layout.players,
        bombs=int(bool(play and play.raises_stake(rules))),
        to_beat=play,
        last_player=history[0].seat if history else None,
        open_hands=None,
        outcome=None,
        wild=wild,
        shown_hands=tuple(ShownHand(one, 1, cards) for one, cards in sorted(hands.items())),
        played_earlier=by_rank(earlier),
    )


def _without_ranks(cards: Hand, removed: Hand) -> Hand:
    """Returns the cards less one of the same rank for each removed card, where there is one."""
    rest = list(cards)
    for card in removed:
        same = [one for one in rest if one.rank == card.rank]
        if same:
            rest.remove(card if card in same else same[0])
    return tuple(rest)


def _name(seat: int, layout: Layout) -> str:
    if seat == _LANDLORD:
        return "the landlord"
    return "the peasant" if layout.players == 2 else f"peasant {seat}"


def _dealt(seat: int, layout: Layout) -> int:
    """Returns how many cards the seat had when the card play began."""
    return layout.max_hand_size if seat == _LANDLORD else layout.hand_size


def _check_counts(
    layout: Layout, counts: Mapping[Seat, int], hands: Mapping[Seat, Hand], handicap: int
) -> None:
    for seat, count in counts.items():
        name, least = _name(seat, layout), 1 + handicap * (seat != _LANDLORD)
        most = _dealt(seat, layout)
        if not least <= count <= most:
            why = f"{name} holds {least} to {most} cards, not {count}"
            raise ImpossiblePositionError(Impossible.HAND_SIZE, why, count, most, least, seat)
        if seat in hands and (given := len(hands[seat])) != count:
            why = f"{name} holds {count} cards, but {given} are given"
            raise ImpossiblePositionError(Impossible.KNOWN_HAND_SIZE, why, given, count, seat=seat)


def _check_copies(layout: Layout, cards: Hand) -> None:
    """Refuses more cards of a rank, or more copies of one card, than the deck has."""

    def tally(some: Hand) -> Counter[Card]:
        return Counter([*(Card(c.rank) for c in some), *(c for c in some if c.suit)])

    in_deck = tally(layout.deck)
    for card, given in tally(cards).items():
        if given > (most := in_deck[card]):
            if not most:
                why = f"the deck for {layout.players} players has no {card.rank.letter}s"
            elif card.suit:
                why = f"{card} is named {'twice' if most == 1 else 'more than twice'}"
            else:
                why = f"the deck does not have that many cards of rank {card.rank.letter}"
            raise ImpossiblePositionError(Impossible.TOO_MANY_COPIES, why, given, most, card=card)


def _cards_gone(
    layout: Layout, counts: Mapping[Seat, int], seat: Seat, last_player: int | None, on_table: int
) -> int:
    """Returns how many cards went before the play to beat, which has `on_table` cards."""
    gone = {one: _dealt(one, layout) - count for one, count in counts.items()}
    if last_player is not None and gone[Seat(last_player)] < on_table:
        name, count = _name(last_player, layout), counts[Seat(last_player)]
        why = f"{name} cannot have made the play to beat, and still hold {count} cards"
        raise ImpossiblePositionError(Impossible.PLAY_TOO_LONG, why, count, seat=last_player)
    if not gone[_LANDLORD] and (seat != _LANDLORD or any(gone.values())):
        why = f"the landlord plays first, so cannot still hold {counts[_LANDLORD]} cards"
        raise ImpossiblePositionError(Impossible.LANDLORD_LEADS, why, counts[_LANDLORD], seat=0)
    if last_player is None and seat != _LANDLORD and not gone[seat]:
        why = "a peasant who has played no card cannot lead: give the play to beat"
        raise ImpossiblePositionError(Impossible.NOT_ON_LEAD, why, counts[seat], seat=seat)
    return sum(gone.values()) - on_table

"""A summary of the rules, for someone who has never played."""

from landlord.rules import VARIANTS
from landlord.v1 import rules_pb2
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.narration import labelled


def summarise_rules(rules: rules_pb2.Rules) -> list[str]:
    """Returns lines that explain the table's game, and then each variant that these rules use."""
    return [
        *_primer(terms.layout_of(rules).players),
        *(
            labelled(terms.variant(name), describe_variant(name))
            for name in VARIANTS
            if getattr(rules, name)
        ),
    ]


def _primer(players: int) -> list[str]:
    ranks = _("Ranks rise 3 4 5 6 7 8 9 10 J Q K A 2 B R.")
    plays = [
        _("Lead a solo, pair or trio (bare or with a solo or pair), or a run of them."),
        _("Beat it with a higher one like it, a bomb (four of a rank) or both jokers."),
    ]
    bidding = _("Call to be the landlord. The others may rob you of that, each for ×2.")
    bombs = _("Each bomb is ×2. So is a spring, where the losers never got to answer.")
    settling = _("Each peasant settles alone with the landlord. A double by either is ×2.")
    return {
        2: [
            _("One landlord against one peasant. The first to play all its cards wins."),
            _("Ranks rise 5 6 7 8 9 10 J Q K A 2 B R. Nine cards are set aside, unseen."),
            *plays,
            _("Call to be the landlord. You may then rob each other, up to four times."),
            _("Each rob is ×2, and a card of handicap: one that the peasant need not play."),
            bombs,
            _("A double by either player is ×2."),
        ],
        3: [
            _("One landlord against two peasants. The first empty hand wins for its side."),
            ranks,
            *plays,
            bidding,
            bombs,
            settling,
        ],
        4: [
            _("One landlord against three peasants. An empty hand wins for its side."),
            _("There are two decks. Each seat gets 25 cards, and the landlord 8 more."),
            ranks,
            _("Lead a solo, pair or trio (bare or with a pair), or a run of them."),
            _("Beat it with a higher one like it, a bomb, or the rocket: all four jokers."),
            _("A bomb is four to eight of a rank, and more cards beat fewer."),
            bidding,
            _("A bomb of six or more is ×2. So are the rocket and a spring (a shut-out)."),
            settling,
        ],
    }[players]


def describe_game(players: int) -> list[str]:
    """Returns how a game differs from the classic one, which gets no lines."""
    return {
        2: [
            _("One against one, with no 3s or 4s. Nine cards are set aside, unseen."),
            _("Each rob lets the peasant win with one more card left: the handicap."),
        ],
        4: [
            _("One against three, with two decks. Trios carry only pairs, fours nothing."),
            _("A bomb is four to eight of a rank. The rocket is all four jokers."),
        ],
    }.get(players, [])


def describe_variant(name: str) -> str:
    return {
        "wild_cards": _(
            "One rank, marked *, stands for any but a joker. Type its own rank. "
            "A bomb with one is soft, and ×2. Any other beats it, and is ×4."
        ),
        "no_shuffle": _("The deck is only cut, so hands are full of bombs."),
        "show_hands": _(
            "Play face up: ×5 if you ask before the deal, ×2 as the landlord after it."
        ),
        "super_double": _("Whoever may double may make it ×4 instead."),
    }[name]

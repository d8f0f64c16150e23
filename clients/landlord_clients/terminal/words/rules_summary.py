"""A summary of the rules, for someone who has never played."""

from landlord.rules import VARIANTS
from landlord.v1 import rules_pb2
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.narration import labelled


def summarise_rules(rules: rules_pb2.Rules) -> list[str]:
    """Returns lines that explain the classic game, and then each variant that these rules use."""
    return [
        _("One landlord against two peasants. The first empty hand wins for its side."),
        _("Ranks rise 3 4 5 6 7 8 9 10 J Q K A 2 B R."),
        _("Lead a solo, pair or trio (bare or with a solo or pair), or a run of them."),
        _("Beat it with a higher one like it, a bomb (four of a rank) or both jokers."),
        _("Call to be the landlord. The others may rob you of that, each for ×2."),
        _("Each bomb is ×2. So is a spring, where the losers never got to answer."),
        _("Each peasant settles alone with the landlord. A double by either is ×2."),
        *(
            labelled(terms.variant(name), describe_variant(name))
            for name in VARIANTS
            if getattr(rules, name)
        ),
    ]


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

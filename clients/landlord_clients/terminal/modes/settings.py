"""Page rows that change a setting. Each passes the new value to its `save` function."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from landlord.rules import LAYOUTS, MAX_MULTIPLIER, MAX_STAKE, VARIANTS, Rules
from landlord.v1.bot_pb2 import BotLevel
from landlord_clients.terminal.commands import normalise
from landlord_clients.terminal.pages import Context, Row
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

T = TypeVar("T")

_CLOCKS = ((15.0, 10.0, 30.0), (30.0, 20.0, 60.0), (8.0, 5.0, 15.0), (None, None, None))
"""The sets of clocks that the form offers: the seconds to bid, to double and to play."""


def cycle_row(
    label: str, value: T, shown: Sequence[tuple[T, str]], save: Callable[[T], None]
) -> Row:
    """Returns a row that changes to the next value each time the player chooses it.

    `shown` lists each possible value with its text.
    """
    index = [each for each, _text in shown].index(value)

    async def advance() -> None:
        save(shown[(index + 1) % len(shown)][0])

    return Row([label, shown[index][1]], advance)


def switch_row(label: str, value: bool, save: Callable[[bool], None]) -> Row:
    return cycle_row(label, value, [(True, _("yes")), (False, _("no"))], save)


def number_row(
    context: Context, label: str, shown: str, span: tuple[int, int], save: Callable[[int], None]
) -> Row:
    """Returns a row that asks for a whole number within `span`, including both ends."""
    least, most = span

    async def ask() -> None:
        question = _("{label}, from {least:,} to {most:,}:", label=label, least=least, most=most)
        if not (text := normalise(await context.front_end.ask(question)).replace(",", "")):
            return
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise Refused(
                _("Type a whole number from {least:,} to {most:,}.", least=least, most=most)
            )
        save(int(text))

    return Row([label, shown], ask)


def bot_level_row(context: Context) -> Row:
    levels = [(level, terms.level(level)) for level in BotLevel.values() if level]
    save = partial(setattr, context, "level")
    return cycle_row(_("Level of the bots"), context.level, levels, save)


def game_row(rules: Rules, save: Callable[[Rules], None]) -> Row:
    """Returns the row for the number of players. A change turns off what the new game refuses."""

    def change(players: int) -> None:
        refused: dict[str, Any] = dict.fromkeys(LAYOUTS[players].refused_options, False)
        save(replace(rules, players=players, **refused))

    return cycle_row(_("Game"), rules.players, [(n, terms.game(n)) for n in LAYOUTS], change)


def house_rule_rows(context: Context, rules: Rules, save: Callable[[Rules], None]) -> list[Row]:
    setter = partial(_setter, rules, save)
    biddings = [("call_and_rob", _("call and rob")), ("points", _("points: 1, 2 or 3"))]
    cap = f"×{rules.max_multiplier:,}" if rules.max_multiplier else _("none")
    switches = {
        "caller_may_rob_back": _("The caller may rob back"),
        "doubling": _("Doubling"),
        "four_with_pair": _("A four may carry a pair"),
        "spring": _("A spring doubles"),
    }
    return [
        game_row(rules, save),
        cycle_row(_("Bidding"), rules.bidding, biddings, setter("bidding")),
        *_option_rows(rules, save, switches),
        number_row(
            context, _("Base stake"), f"{rules.base_stake:,}", (1, MAX_STAKE), setter("base_stake")
        ),
        number_row(
            context,
            _("Multiplier cap (0 for none)"),
            cap,
            (0, MAX_MULTIPLIER),
            lambda most: setter("max_multiplier")(most or None),
        ),
        cycle_row(
            _("Time to bid, double, play"),
            (rules.bid_time, rules.double_time, rules.play_time),
            [(clocks, _describe(clocks)) for clocks in _CLOCKS],
            lambda clocks: setter("bid_time", "double_time", "play_time")(*clocks),
        ),
        *variant_rows(rules, save),
    ]


def variant_rows(rules: Rules, save: Callable[[Rules], None]) -> list[Row]:
    return _option_rows(rules, save, {name: terms.variant(name) for name in VARIANTS})


def _option_rows(rules: Rules, save: Callable[[Rules], None], labels: dict[str, str]) -> list[Row]:
    """Returns a switch for each of these options, unless the rules' game refuses it."""
    return [
        switch_row(label, getattr(rules, name), _setter(rules, save, name))
        for name, label in labels.items()
        if name not in rules.layout.refused_options
    ]


def _setter(rules: Rules, save: Callable[[Rules], None], *names: str) -> Callable[..., None]:
    """Returns a function that takes one value for each named rule, and saves the changed rules."""
    return lambda *values: save(replace(rules, **dict(zip(names, values, strict=True))))


def _describe(clocks: Sequence[float | None]) -> str:
    limits = [_("{seconds:g} s", seconds=seconds) for seconds in clocks if seconds]
    return terms.join_list(limits) or _("no clock")

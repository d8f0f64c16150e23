"""The form in which the player describes a position of their own."""

from functools import partial

from landlord.rules import STANDARD, Rules, format_cards, parse_cards, parse_play
from landlord_clients.terminal.modes import settings
from landlord_clients.terminal.modes.coach.analysis import show_analysis
from landlord_clients.terminal.pages import Action, Context, Page, Row, browse
from landlord_clients.terminal.words import refusals, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused

_NOTHING = "-"


async def analysis_board(context: Context) -> None:
    await browse(context, _Board(context).build)


class _Board:
    """A position, in which the landlord has seat 0."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._cards: dict[str | int, str] = {}
        """The cards that were typed, by the name of their row. A known hand is under its seat."""
        self._start(STANDARD)

    def _start(self, rules: Rules) -> None:
        layout = rules.layout
        self._rules, self.seat, self.turns_back, self.handicap = rules, 0, 1, 0
        self._left = [layout.max_hand_size, *[layout.hand_size] * (layout.players - 1)]

    @property
    def _others(self) -> tuple[int, ...]:
        return self._rules.layout.seats_from(self.seat)[1:]

    async def build(self) -> Page:
        context, layout = self._context, self._rules.layout
        roles = [terms.numbered_role(seat, layout.players) for seat in layout.seats]
        earlier = [(back, roles[self._others[-back]]) for back in range(1, layout.players)]
        rows = [
            self._cards_row(_("Your cards"), "hand"),
            settings.cycle_row(_("Role"), self.seat, [*enumerate(roles)], self._setter("seat")),
            *(self._count_row(roles[seat], seat) for seat in self._others),
            self._cards_row(_("To beat"), "to_beat"),
            settings.cycle_row(
                _("Played by"), self.turns_back, earlier, self._setter("turns_back")
            ),
            self._cards_row(_("Cards played before"), "played"),
            *(self._cards_row(_("{role}'s hand", role=roles[one]), one) for one in self._others),
            settings.game_row(self._rules, self._start),
        ]
        if "wild_cards" not in layout.refused_options:
            rows.append(self._cards_row(_("Wild rank"), "wild"))
        if layout.max_handicap:
            span, save = (0, layout.max_handicap), self._setter("handicap")
            rows.append(settings.number_row(context, _("Handicap"), str(self.handicap), span, save))
        return Page(
            title=_("Analyse a position"),
            notes=[_("Give your cards, your role and the counts. The rest is optional.")],
            rows=rows,
            actions=[Action("a", _("Analyse"), self._analyse)],
        )

    def _setter(self, name: str) -> partial[None]:
        return partial(setattr, self, name)

    def _count_row(self, role: str, seat: int) -> Row:
        layout, label = self._rules.layout, _("{role} holds", role=role)
        span = 1, layout.hand_size if seat else layout.max_hand_size
        save = partial(self._left.__setitem__, seat)
        return settings.number_row(self._context, label, str(self._left[seat]), span, save)

    def _cards_row(self, label: str, key: str | int) -> Row:
        async def ask() -> None:
            question = _("{label}, or - for none:", label=label)
            typed = (await self._context.front_end.ask(question)).strip()
            if typed == _NOTHING:
                self._cards.pop(key, None)
            elif typed:
                self._cards[key] = _checked(typed, may_declare=key == "to_beat")
                if isinstance(key, int):
                    self._left[key] = len(self._cards[key])

        return Row([label, self._cards.get(key, _NOTHING)], ask)

    async def _analyse(self) -> None:
        cards, others = self._cards, self._others
        if "hand" not in cards:
            raise Refused(_("Choose some cards first."))
        wild = cards.get("wild") if "wild_cards" not in self._rules.layout.refused_options else None
        if wild and wild not in [rank.letter for rank in self._rules.layout.wild_ranks]:
            raise Refused(_("The wild rank is one rank of the deck, and not a joker."))
        answer = self._context.client.analyse(
            cards["hand"],
            self.seat,
            [self._left[seat] for seat in others],
            to_beat=cards.get("to_beat", ""),
            last_player=others[-self.turns_back] if "to_beat" in cards else None,
            played=cards.get("played", ""),
            known={seat: cards[seat] for seat in others if seat in cards},
            wild=wild,
            handicap=self.handicap,
        )
        await show_analysis(self._context, answer)


def _checked(typed: str, *, may_declare: bool) -> str:
    """Returns typed cards as letters. A play that says what it stands for is kept as it is."""
    try:
        cards = (parse_play if may_declare else parse_cards)(typed)
    except ValueError as error:
        raise Refused(refusals.explain_parse_error(error)) from None
    return format_cards(cards) if isinstance(cards, tuple) else typed

"""Playing at a table in the plain front end, which prints each event as a line."""

from collections.abc import Iterator
from functools import partial

from landlord.v1 import table_pb2
from landlord_clients.terminal.commands import MOVES, Command, Verb, command_help, parse_command
from landlord_clients.terminal.plain.console import Console
from landlord_clients.terminal.table_session import AmbiguousPlay, Destination, TableSession
from landlord_clients.terminal.words import language, narration, series, terms
from landlord_clients.terminal.words.columns import GAP, align
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.narration import labelled
from landlord_clients.terminal.words.refusals import Refused
from landlord_clients.terminal.words.rules_summary import describe_game, summarise_rules

_VERBS_THAT_NEVER_WAIT = {
    Verb.AUTO,
    Verb.EMOTE,
    Verb.BOT,
    Verb.FORCED_PASS,
    Verb.BELL,
    Verb.LANGUAGE,
    Verb.HELP,
}
"""The commands that run as soon as they are read from a pipe. See `PlainTable._is_ready_for`."""
_VERBS_THAT_NEED_A_GAME = {
    *MOVES,
    Verb.HINT,
    Verb.WHY,
    Verb.UNDO,
    Verb.COUNTER,
    Verb.AGAIN,
    Verb.SAVE,
    Verb.SHARE,
    Verb.REVIEW,
}


class PlainTable:
    def __init__(self, console: Console, session: TableSession) -> None:
        self._console = console
        self._session = session
        self._last_prompt_key: object = None
        """A value that identifies what the table was waiting for at the last update.

        The player is asked again only when this value changes.
        """
        self._printed_result_game_id = session.last_ended_game
        """The game whose result was printed last, so that no result is printed twice."""
        self._printed_notice = ""
        self._prompt_count = 0
        """How often `_ask` has prompted. It shows whether an update prompted during a command."""

    async def run(self) -> Destination:
        if self._session.is_new:
            self._console.say("", *self._introduction())
        return await self._session.run(self._handle_update, self._listen())

    async def _listen(self) -> Destination:
        """Reads and executes commands until one of them leaves the table's screen."""
        console = self._console
        while True:
            line = await console.peek()
            command = Command(Verb.QUIT) if line is None else parse_command(line)
            if console.scripted:
                await self._session.wait_until(partial(self._is_ready_for, command.verb))
            if line is not None:
                console.take()
            prompt_count = self._prompt_count
            try:
                if destination := await self._execute(command):
                    return destination
            except AmbiguousPlay as question:
                console.say(
                    str(question), *(f"as {n}: {c}" for n, c in enumerate(question.choices, 1))
                )
                console.prompt()
                continue
            except Refused as refusal:
                console.say(str(refusal))
            if prompt_count == self._prompt_count:
                self._ask()

    def _is_ready_for(self, verb: Verb) -> bool:
        """Returns whether a piped command may run now.

        Each piped line waits for the moment at which a person would have typed it.
        """
        session, seat = self._session, self._session.seat
        if verb in _VERBS_THAT_NEVER_WAIT or session.my_move:
            return True
        if session.in_game or (session.view.ending and not session.has_result):
            return False
        closed = session.view.table.status == table_pb2.TABLE_STATUS_CLOSED
        if closed or (session.has_result and not (seat and seat.ready)):
            return True
        return not (verb in _VERBS_THAT_NEED_A_GAME or (seat and seat.autoplay))

    async def _execute(self, command: Command) -> Destination | None:
        session, say = self._session, self._console.say
        match command:
            case Command(Verb.HELP):
                say(*summarise_rules(session.view.table.rules))
                say(*((GAP + GAP.join(r)).rstrip() for r in align(command_help())))
            case Command(Verb.HINT):
                earlier, hint = session.view.game.history, await session.hint()
                best, *others = [narration.suggestion(each, earlier) for each in hint.suggestions]
                say(labelled(_("Hint"), best))
                if others:
                    order = narration.hint_order(hint.by_points)
                    say(f"{labelled(_('Or'), '; '.join(others))}  {order}".rstrip())
            case Command(Verb.WHY, own):
                say(*await session.why(own))
            case Command(Verb.COUNTER):
                session.require_aid("card_counter")
                say(
                    narration.counter(session.view.game) if session.in_game else _("No game is on.")
                )
            case Command(Verb.EMOTE, ""):
                session.require_aid("emotes")
                say(*(f"emote {n}: {terms.emote(e)}" for n, e in enumerate(terms.EMOTES, 1)))
            case Command(Verb.KICK, ""):
                names = session.seating.list_removable()
                say(*(f"kick {n}: {name}" for n, name in enumerate(names, 1)))
            case Command(Verb.TABLE):
                code = [narration.watch_code(session.view)] * bool(session.view.watch_code)
                say(*filter(None, [session.caption(), *self._seats(), *self._hands(), *code]))
            case Command(Verb.TRICKS):
                say(*narration.trick_log(session.view) or [_("No game is on.")])
            case Command(Verb.SHEET):
                session.require_series()
                say(*series.sheet(session.view))
            case Command(Verb.MENU) if session.cost_of_leaving() and not self._console.scripted:
                say(session.cost_of_leaving(), _("Type leave to go."))
            case Command(Verb.LANGUAGE):
                language.switch()
                say(*self._hands())
            case _:
                outcome = await session.execute(command)
                if isinstance(outcome, Destination):
                    return outcome
                if outcome:
                    say(outcome)
        return None

    def _handle_update(self, update: table_pb2.Update, lines: list[str]) -> None:
        session, view = self._session, update.view
        if session.notice() != self._printed_notice:
            self._printed_notice = session.notice()
            lines = [*lines, *filter(None, [self._printed_notice])]
        self._console.say(*lines)
        if session.should_ring(update):
            self._console.ring()
        if view.ending and not session.has_result:
            return
        if session.has_result and view.game_id != self._printed_result_game_id:
            self._printed_result_game_id = view.game_id
            self._console.say("", *self._result())
        dealt = self._last_prompt_key is None or any(
            event.HasField("dealt") for event in update.events
        )
        if session.in_game:
            self._printed_result_game_id = ""
            prompt_key: object = (view.game_id, view.turn) if session.my_move else "watching"
        else:
            prompt_key = (session.may_continue, narration.waiting(view))
        is_new, self._last_prompt_key = prompt_key != self._last_prompt_key, prompt_key
        if session.my_move and is_new:
            self._console.say("", *self._overview(), *self._hands())
        elif dealt:
            self._console.say(*self._hands())
        if is_new and (session.my_move or not session.in_game):
            self._ask()
        elif lines and (session.my_move or not session.in_game):
            self._console.prompt()

    def _ask(self) -> None:
        """Prints what the player can do now, and a prompt."""
        session, view, say = self._session, self._session.view, self._console.say
        if session.my_move:
            question = narration.question(view)
            if view.HasField("deadline"):
                seconds = (view.deadline.ToMilliseconds() - view.view_time.ToMilliseconds()) / 1000
                question += " " + _("The clock gives {seconds:.0f} s.", seconds=seconds)
            say(question)
        elif session.in_game or (view.ending and not session.has_result):
            return
        elif session.may_continue:
            label = session.continue_label()
            say(_("{label}? Type again, or review, save, menu or quit.", label=label))
            if session.may_show_next_hand:
                say(_("Type show first to play the next hand face up, for ×5."))
        elif view.invite_code and view.table.status == table_pb2.TABLE_STATUS_WAITING:
            invitation = _("Type bot to add one, or share the code {code}.", code=view.invite_code)
            if number := view.room_number:
                invitation = _("Type bot to add one, or share the number {number}.", number=number)
            say(f"{narration.waiting(view)} {invitation}", narration.watch_code(view))
            if session.seating.removable:
                say(_("Type kick to remove a person."))
        else:
            say(session.status(), *(series.sheet(view) if view.table.series.ending else ()))
        self._prompt_count += 1
        self._console.prompt()

    def _introduction(self) -> Iterator[str]:
        yield " · ".join([_("Landlord War"), *self._session.heading()])
        yield from describe_game(len(self._session.view.table.seats))
        yield _("Type help for the commands, or menu for the other modes.")
        yield from self._seats()

    def _seats(self) -> Iterator[str]:
        view, game = self._session.view, self._session.view.game
        for number, name in enumerate(narration.names_at(view)):
            facts = [name or _("free")]
            if game.to_act and game.HasField("landlord"):
                facts.append(terms.role(number == game.landlord))
            if view.table.seats[number].HasField("purse"):
                facts.append(_("purse {coins:,}", coins=view.table.seats[number].purse))
            elif view.table.games_played:
                facts.append(_("total {score}", score=terms.score(view.table.seats[number].score)))
            yield labelled(_("Seat {number}", number=number), terms.join_list(facts))
        if game.to_act and game.kitty:
            yield labelled(_("Kitty"), terms.cards(game.kitty, game.wild))
        if game.to_act and game.wild:
            yield narration.wild_rank(game)
        if game.to_act and game.handicap:
            yield narration.handicap(game.handicap)

    def _overview(self) -> Iterator[str]:
        """Yields a line with the other seats' numbers of cards and the stake, then any handicap."""
        view, game = self._session.view, self._session.view.game
        if game.HasField("landlord") and not game.open_hands:
            counts = [
                f"{name} ({terms.role(seat == game.landlord)}) {game.cards_left[seat]}"
                for seat, name in enumerate(narration.names_at(view))
                if seat != view.seat
            ]
            yield f"{labelled(_('Cards left'), terms.join_list(counts))} · {narration.stake(game)}"
        if handicap := narration.handicap_status(game):
            if game.HasField("landlord") and game.handicap:
                needed = min(n for s, n in enumerate(game.cards_to_win) if s != game.landlord)
                handicap += " " + _("That is {count} more to play.", count=needed)
            yield handicap

    def _hands(self) -> Iterator[str]:
        view, game = self._session.view, self._session.view.game
        names, me = narration.names_at(view), narration.seat_of(view)
        for seat, hand in narration.face_up(game).items() if game.to_act else ():
            if seat != me:
                role = f" ({terms.role(seat == game.landlord)})" * game.HasField("landlord")
                yield labelled(names[seat] + role, terms.cards(hand, game.wild))
        if game.hand and game.to_act:
            yield labelled(_("Your cards"), terms.cards(game.hand, game.wild))

    def _result(self) -> Iterator[str]:
        session, view = self._session, self._session.view
        verdict, *items = session.result()
        yield verdict
        yield from (GAP + item for item in items)
        for name, hand in zip(narration.players_of(view), view.game.open_hands, strict=False):
            if hand.cards:
                held = terms.cards(hand.cards, view.game.wild)
                yield GAP + _("{name} still held {cards}", name=name, cards=held)
        if view.table.games_played > 1:
            totals = zip(narration.names_at(view), view.table.seats, strict=True)
            scores = terms.join_list(f"{name} {terms.score(s.score)}" for name, s in totals if name)
            yield labelled(_("Running score"), scores)
        if session.table.deal_checked:
            yield _("The deal passed its fairness check.")
        if result_note := session.result_note():
            yield result_note

"""The output of `landlord replay`, and the prompts that step through a game."""

from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len, set_cell_size

from landlord.rules import STANDARD, Game, Play, format_cards
from landlord.v1 import game_pb2, record_pb2, records
from landlord.v1.coach_pb2 import Weaknesses
from landlord_clients.terminal.words import narration, reviews, terms, weaknesses
from landlord_clients.terminal.words.language import _

_MAX_NAME_WIDTH = 24
_INDENT = " " * 6
_JOINERS = "\u200c\u200d"
"""Zero-width characters that some languages and emoji need. Python calls them unprintable."""


class ReplayText:
    """Formats the parts of one checked record as text that `encoding` can represent."""

    def __init__(self, record: record_pb2.GameRecord, encoding: str) -> None:
        self._record = record
        self._encoding = encoding
        self.review = record_pb2.Review()
        """The review of one seat's moves. It is empty unless `--review` was given."""
        self._games = records.replay(record)
        self.moves = len(record.steps)
        names = [_printable_name(player.name, encoding) for player in record.players]
        width = min(max(map(cell_len, names)), _MAX_NAME_WIDTH)
        self._seats = [f"[{seat}] {set_cell_size(name, width)}" for seat, name in enumerate(names)]

    def check_summary(self) -> str:
        record = self._record
        checked = _("Checked: every move is legal.")
        if record.HasField("outcome"):
            checked = _("Checked: every move is legal, and the score is right.")
        if not record.HasField("proof"):
            return f"{checked}\n" + _("The cards were given, so there is no seed to check.")
        deal = _("The cards follow from the seed, whose commitment is")
        return f"{checked}\n{deal}\n{record.proof.commitment.hex()}"

    def heading(self) -> str:
        record = self._record
        players = len(record.players)
        facts = [
            terms.game(players) if players != STANDARD.players else "",
            terms.mode(record.mode) if record.mode else "",
            f"{record.start_time.ToDatetime():%Y-%m-%d %H:%M} UTC" * record.HasField("start_time"),
            _("{count} moves", count=self.moves),
        ]
        heading = " · ".join(filter(None, facts))
        variants = terms.join_list(map(terms.variant, self._games[0].rules.variants)).lower()
        given, take_backs = record.practice.given_steps, record.practice.take_backs
        lines = [
            heading,
            variants and _("Played with {variants}", variants=variants),
            _("Practice: this game counts for nothing.") * record.HasField("practice"),
            _("Moves given from another game: {count}", count=given) * bool(given),
            _("Moves taken back: {count}", count=take_backs) * bool(take_backs),
        ]
        return "\n".join(filter(None, lines))

    def all_moves(self) -> str:
        lines = [self.hands(0), ""]
        for number in range(1, self.moves + 1):
            before, after = self._games[number - 1 : number + 1]
            left = format_cards(after.hands[after.history[-1].seat]) or _("nothing")
            move = self.move(number)
            lines.append(
                _("{move}  (holds {cards})", move=move, cards=left)
                if after.history[-1].cards
                else move
            )
            lines += self.review_lines(number)
            if after.redeals > before.redeals or after.landlord != before.landlord:
                lines += ["", self.hands(number), ""]
        return "\n".join([*lines, "", self.result()])

    def move(self, number: int) -> str:
        seat, move = self._games[number].history[-1][:2]
        by_house_bot = self._record.players[seat].house_level
        actor = self._record.actors[number - 1] if self._record.actors else game_pb2.ACTOR_PLAYER
        step, earlier = self._record.steps[number - 1], self._record.steps[: number - 1]
        text = move.declared if isinstance(move, Play) else terms.choice(step.choice, earlier)
        if number <= self._record.practice.given_steps:
            text = _("{move} (given)", move=text)
        elif actor == game_pb2.ACTOR_TIMEOUT:
            text = _("{move} (timed out)", move=text)
        elif actor == game_pb2.ACTOR_HOUSE and not by_house_bot:
            text = _("{move} (autoplay)", move=text)
        return f"{number:>4}. {self._seats[seat]}  {text}"

    def review_summary(self) -> str:
        title = narration.labelled(_("Review"), self._seats[self.review.seat].rstrip())
        lines = reviews.summary(self._record, self.review, lambda move: move.step_number)
        return "\n".join([title, *(_INDENT + _encodable(line, self._encoding) for line in lines)])

    def review_lines(self, number: int) -> list[str]:
        """Returns the review's lines about this move, if it has any."""
        judged = [move for move in self.review.moves if move.step_number == number]
        return [
            2 * _INDENT + line for move in judged for line in reviews.position(self._record, move)
        ]

    def hands(self, number: int) -> str:
        """Returns every seat's cards after `number` moves."""
        game = self._games[number]
        shown = {hand.seat: f"  ({_('face up')})" for hand in game.view(None).shown_hands}
        lines = [
            f"{_INDENT}{self._seats[seat]}  {_role(game, seat)}{format_cards(game.hands[seat])}"
            + shown.get(seat, "")
            for seat in game.rules.layout.seats
        ]
        if game.landlord is None:
            lines.append(_INDENT + narration.labelled(_("Kitty"), format_cards(game.deal.kitty)))
        if game.deal.aside and (game.landlord is None or game.is_over):
            lines.append(
                _INDENT + narration.labelled(_("Set aside"), format_cards(game.deal.aside))
            )
        if handicap := game.view(None).handicap:
            lines.append(_INDENT + narration.handicap(handicap))
        if game.wild:
            lines.append(_INDENT + _("Wild: {rank}", rank=game.wild.letter))
        if game.to_beat and not game.is_over:
            beat = f"{game.to_beat.declared} [{game.view(None).last_player}]"
            lines.append(_INDENT + narration.labelled(_("To beat"), beat))
        return "\n".join(line.rstrip() for line in lines)

    def result(self) -> str:
        outcome = self._record.outcome
        lines = [narration.result_line(self._record.ending, outcome, None, len(self._seats))]
        if not outcome.scores:
            return lines[0]
        factors = {
            payment.peasant: terms.join_list(
                f"{name} x{value}" for name, value in narration.factors(payment, self._record.steps)
            )
            for payment in outcome.payments
        }
        width = max(len(f"{score:+,}") for score in outcome.scores)
        for seat, score in enumerate(outcome.scores):
            lines.append(
                f"{_INDENT}{self._seats[seat]}  {score:>+{width},}  {factors.get(seat, '')}"
            )
        return "\n".join(line.rstrip() for line in lines)


def summary_line(number: int, record: record_pb2.GameRecord, encoding: str) -> str:
    """Returns one line about a game, for a list of many games."""
    names = [
        _printable_name(player.name, encoding) or f"[{at}]"
        for at, player in enumerate(record.players)
    ]
    if not (outcome := record.outcome).scores:
        return f"{number:>6}  {terms.join_list(names)}  {_('void')}"
    summary = _(
        "{landlord} {result} {points:,} as the landlord against {peasants}, in {count} moves",
        landlord=names.pop(outcome.landlord),
        result=_("won") if outcome.landlord_won else _("lost"),
        points=abs(outcome.scores[outcome.landlord]),
        peasants=terms.join_list(dict.fromkeys(names)),
        count=len(record.steps),
    )
    return f"{number:>6}  {summary}"


def weaknesses_text(report: Weaknesses, encoding: str) -> str:
    """Returns the report on many games, drawn with characters that `encoding` has."""
    text = "\n".join(weaknesses.summary(report))
    if _encodable(text, encoding) != text:
        text = "\n".join(weaknesses.summary(report, ascii_only=True))
    return _encodable(text, encoding)


def choose_games(games: Mapping[str, bytes], encoding: str) -> None:
    """Asks for a game's number and steps through that game, until the user quits.

    `games` maps each number to a serialised record.
    """
    while (answer := _read_answer(_("A number: that game   q: quit > "))) != "q":
        if answer in games:
            step_through(ReplayText(record_pb2.GameRecord.FromString(games[answer]), encoding))
        elif answer:
            print(_("{text} is not one of the choices.", text=answer))


def step_through(replay: ReplayText) -> None:
    number = 0
    while True:
        if number:
            print("", replay.move(number), *replay.review_lines(number), "", sep="\n")
        print(f"{replay.hands(number)}\n")
        if number == replay.moves:
            print(f"{replay.result()}\n")
        wanted = _ask(number, replay.moves)
        if wanted > replay.moves:
            return
        number = wanted


def _ask(number: int, moves: int) -> int:
    """Asks which move to show next. Returns its number, or `moves + 1` to quit."""
    answers = {"": number + 1, "b": max(number - 1, 0), "q": moves + 1}
    answers |= {str(move): move for move in range(moves + 1)}
    prompt = _("Enter: next   b: back   a number: that move   q: quit > ")
    while (answer := _read_answer(prompt)) not in answers:
        print(_("The moves are 1 to {count}, and 0 is the deal.", count=moves))
    return answers[answer]


def _read_answer(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except EOFError:
        print()
        return "q"


def _role(game: Game, seat: int) -> str:
    if game.landlord is None:
        return ""
    width = max(cell_len(terms.role(is_landlord)) for is_landlord in (True, False))
    return set_cell_size(terms.role(seat == game.landlord).lower(), width + 2)


@lru_cache(maxsize=1024)
def _printable_name(name: str, encoding: str) -> str:
    """Returns a player's name with `?` in place of control codes and unencodable characters."""
    spaced = " ".join(name.split())[: 2 * _MAX_NAME_WIDTH]
    plain = "".join(char if _is_harmless(char) else "?" for char in spaced)
    return _encodable(plain, encoding)


def _encodable(text: str, encoding: str) -> str:
    return text.encode(encoding, "replace").decode(encoding)


def _is_harmless(char: str) -> bool:
    """Returns whether a character is safe to print. Emoji too new for Python count as safe."""
    return char.isprintable() or char in _JOINERS or "\U0001f000" <= char <= "\U0001faff"

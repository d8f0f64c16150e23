"""A checked record, told move by move for `landlord replay`."""

from rich.cells import cell_len, set_cell_size

from landlord.rules import SEATS, Game, format_cards
from landlord.v1 import game_pb2, record_pb2, records, table_pb2

_WIDEST_NAME = 24
_JOINERS = "\u200c\u200d"
_ACTORS = {game_pb2.ACTOR_TIMEOUT: " (timed out)", game_pb2.ACTOR_HOUSE: " (autoplay)"}
_VOIDS = {
    game_pb2.ENDING_NOBODY_CALLED: "nobody called",
    game_pb2.ENDING_VOIDED: "its table was closed",
    game_pb2.ENDING_ABANDONED: "it was abandoned",
}
_PROMPT = "Enter: next   b: back   a number: that move   q: quit > "


class Narration:
    def __init__(self, record: record_pb2.GameRecord, encoding: str) -> None:
        self._record = record
        self._games = records.replay(record)
        self.moves = len(record.steps)
        names = [_shown(player.name, encoding) for player in record.players]
        width = min(max(map(cell_len, names)), _WIDEST_NAME)
        self._seats = [f"[{seat}] {set_cell_size(name, width)}" for seat, name in enumerate(names)]

    def verdict(self) -> str:
        record = self._record
        score = ", and the score is right" if record.HasField("outcome") else ""
        deal = (
            f"The cards follow from the seed, whose commitment is\n{record.proof.commitment.hex()}"
            if record.HasField("proof")
            else "The cards were a given position, so there is no deal to check."
        )
        return f"Checked: every move is legal{score}.\n{deal}"

    def heading(self) -> str:
        record = self._record
        mode = record.mode if record.mode in table_pb2.Mode.values() else table_pb2.MODE_UNSPECIFIED
        kind = f"{table_pb2.Mode.Name(mode).removeprefix('MODE_').title()} game" if mode else "Game"
        when = f", {record.start_time.ToDatetime():%Y-%m-%d %H:%M} UTC"
        return f"{kind}{when if record.HasField('start_time') else ''}, {self.moves} moves"

    def whole(self) -> str:
        lines = [self.hands(0), ""]
        for number in range(1, self.moves + 1):
            before, after = self._games[number - 1 : number + 1]
            left = format_cards(after.hands[after.history[-1].seat]) or "nothing"
            move = self.move(number)
            lines.append(f"{move}  (holds {left})" if after.history[-1].cards else move)
            if after.redeals > before.redeals or after.landlord != before.landlord:
                lines += ["", self.hands(number), ""]
        return "\n".join([*lines, "", self.result()])

    def move(self, number: int) -> str:
        seat, move, _ = self._games[number].history[-1]
        by_house_bot = self._record.players[seat].house_level
        actor = self._record.actors[number - 1] if self._record.actors else game_pb2.ACTOR_PLAYER
        note = "" if by_house_bot and actor == game_pb2.ACTOR_HOUSE else _ACTORS.get(actor, "")
        return f"{number:>4}. {self._seats[seat]}  {move}{note}"

    def hands(self, number: int) -> str:
        """Every seat's cards after this many moves."""
        game = self._games[number]
        lines = [
            f"      {self._seats[seat]}  {_role(game, seat)}{format_cards(game.hands[seat])}"
            for seat in SEATS
        ]
        if game.landlord is None:
            lines.append(f"      kitty: {format_cards(game.deal.kitty)}")
        return "\n".join(line.rstrip() for line in lines)

    def result(self) -> str:
        outcome = self._games[-1].outcome
        if outcome is None:
            return f"The game is void: {_VOIDS[self._record.ending]}."
        factors = {
            payment.peasant: ", ".join(
                f"{cause.name.lower().replace('_', ' ')} x{value}"
                for cause, value in payment.factors
            )
            for payment in outcome.payments
        }
        lines = ["The landlord wins." if outcome.landlord_won else "The peasants win."]
        width = max(len(f"{score:+,}") for score in outcome.scores)
        for seat, score in zip(SEATS, outcome.scores, strict=True):
            lines.append(f"      {self._seats[seat]}  {score:>+{width},}  {factors.get(seat, '')}")
        return "\n".join(line.rstrip() for line in lines)


def step_through(narration: Narration) -> None:
    number = 0
    while True:
        if number:
            print(f"\n{narration.move(number)}\n")
        print(f"{narration.hands(number)}\n")
        if number == narration.moves:
            print(f"{narration.result()}\n")
        wanted = _ask(number, narration.moves)
        if wanted > narration.moves:
            return
        number = wanted


def _ask(number: int, moves: int) -> int:
    """The move to show next, or one past the last to stop."""
    answers = {"": number + 1, "b": max(number - 1, 0), "q": moves + 1}
    answers |= {str(move): move for move in range(moves + 1)}
    while True:
        try:
            answer = input(_PROMPT).strip().lower()
        except EOFError:
            print()
            return moves + 1
        if answer in answers:
            return answers[answer]
        print(f"The moves are 1 to {moves}, and 0 is the deal.")


def _role(game: Game, seat: int) -> str:
    if game.landlord is None:
        return ""
    return "landlord  " if seat == game.landlord else "peasant   "


def _shown(name: str, encoding: str) -> str:
    """A file can hold any name, so what a terminal would obey or cannot print becomes `?`."""
    spaced = " ".join(name.split())[: 2 * _WIDEST_NAME]
    plain = "".join(char if char.isprintable() or char in _JOINERS else "?" for char in spaced)
    return plain.encode(encoding, "replace").decode(encoding)

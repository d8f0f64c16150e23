"""Runs programs that speak Botzone's JSON protocol, and lets our bots act as Botzone programs.

Botzone has two games. FightTheLandlord has only card play, and FightTheLandlord2 begins with bids
of 0 to 3 points. Throughout this module, `bids=True` means FightTheLandlord2.
"""

import json
import logging
import queue
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from landlord.rules import (
    DECK,
    SEATS,
    Card,
    Choice,
    Deal,
    Game,
    Hand,
    Move,
    Phase,
    Play,
    Rules,
    View,
    classify,
    take_cards,
)
from landlord_clients.ai.adapters.botzone_judge import judge_allows
from landlord_clients.ai.adapters.external_agents import card_ranks, move_ranks
from landlord_clients.ai.adapters.external_views import choose_ranks, read_move, rebuild_view
from landlord_clients.ai.adapters.programs import Program, split_command
from landlord_clients.ai.answers import Bot, BotError, Chooser, as_move, quoted
from landlord_clients.ai.heuristics import skilled
from landlord_clients.ai.views import acting_seat, card_play_steps

Json = dict[str, Any]

_KEEP_RUNNING = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
_BIDS = (Choice.DECLINE, Choice.BID_1, Choice.BID_2, Choice.BID_3)
_NUMBERS = {card: number for number, card in enumerate(DECK)}
_RULES = Rules(bidding="points", doubling=False)
_KEEP_RUNNING_WAIT_SECONDS = 1.0

_log = logging.getLogger(__name__)


def program_chooser(command: str | Sequence[str], bids: bool) -> Chooser:
    """Returns a chooser that runs the command and asks the program for each move.

    Raises `ValueError` if the program does not exist.
    """
    words = split_command(command) if isinstance(command, str) else command
    if not words or not shutil.which(words[0]):
        raise ValueError(f'there is no program to run in {command!r}: try "botzone:python bot.py"')
    return _ProgramChooser(words, bids)


def botzone_input(view: View, bids: bool) -> Json:
    """Returns every request that Botzone would have sent this seat, and the seat's responses."""
    seat, landlord = acting_seat(view), view.landlord
    steps = card_play_steps(view)
    dealt = {*view.hand, *(card for step in steps if step.seat == seat for card in step.cards)}
    own = _numbers(dealt - set(view.kitty) if bids else dealt)
    bids_made = [_BIDS.index(s.move) for s in view.history[3 * view.redeals :] if s.move in _BIDS]
    if landlord is None:
        return {"requests": [{"own": own, "bid": bids_made}], "responses": []}
    if not view.kitty:
        raise ValueError("Botzone's protocol has no way to begin from a position")
    first = view.first_bidder
    if view.rules.bidding != "points" or not any(bids_made):
        # Botzone cannot describe this auction. So the program is told that the landlord spoke first
        # and bid 3, which implies the least about the other hands.
        first, bids_made = landlord, [3]
    position, role = (seat - first) % 3, (seat - landlord) % 3
    turns: list[list[int]] = [[]] * (2 - role) + [_numbers(step.cards) for step in steps]
    requests: list[Json] = [{"history": turns[at : at + 2]} for at in range(0, len(turns), 3)]
    responses: list[object] = list(turns[2::3])
    requests[0] |= {"own": own, "publiccard": _numbers(view.kitty)}
    if not bids:
        # The judge says `publiccard`, but Botzone's sample program for this game reads `public`.
        requests[0]["public"] = _numbers(view.kitty)
        return {"requests": requests, "responses": responses}
    requests[0] |= {"landlord": (landlord - first) % 3, "pos": position, "finalbid": max(bids_made)}
    if position < len(bids_made):
        requests.insert(0, {"own": own, "bid": bids_made[:position]})
        responses.insert(0, bids_made[position])
    return {"requests": requests, "responses": responses}


@dataclass
class _SeatState:
    """What one seat's program saved on its last turn, and its process if that is still running."""

    data: object = ""
    running: Program | None = None

    def __reduce__(self) -> tuple[type[Self], tuple[object]]:
        """Omits the process from a copy or a pickle. The copy starts its own process."""
        return type(self), (self.data,)


class _ProgramChooser:
    """Starts the program for each move, unless the program asks to keep running for its game."""

    def __init__(self, command: Sequence[str], bids: bool) -> None:
        self._command, self._bids = command, bids
        self._states: dict[str, _SeatState] = {}
        """Each seat's state. The key is the requests answered so far, because games have no id."""
        self._global_data: object = ""
        self._skip_keep_running_wait = False
        self._keep_running_requested = False

    def __call__(self, view: View) -> object:
        full_input = botzone_input(view, self._bids)
        # A program replays the whole game on each turn. So if an earlier play is illegal on
        # Botzone, the program may fail on any later turn.
        unknown = [s.move for s in view.history if not judge_allows(move_ranks(s.move), self._bids)]
        try:
            answer = _parse_response(self._ask(full_input, view.rules.play_time), view)
            if unknown and as_move(answer, view) not in view.legal_moves():
                raise BotError("gave an illegal answer")
        except BotError:
            if not unknown:
                raise
            return self._substitute_move(
                view, full_input, f"failed after {unknown[-1]}, legal only here"
            )
        if isinstance(answer, tuple) and _is_legal_only_on_botzone(answer, view, self._bids):
            return self._substitute_move(
                view, full_input, f"played {read_move(answer)}, legal only there"
            )
        return answer

    def _substitute_move(self, view: View, full_input: Json, cause: str) -> Move:
        """Chooses a move for a program that failed because our rules differ from Botzone's.

        The program's state is dropped, so that its next turn starts from the game as it was played.
        """
        self._states.pop(json.dumps(full_input["requests"]), None)
        move = _best_legal_in_both(view, self._bids)
        _log.warning("A Botzone program %s, so skilled chose %s for it.", cause, move)
        return move

    def _ask(self, full_input: Json, seconds: float | None) -> object:
        """Returns the program's response, and stores its data for its next turn."""
        state = self._states.pop(json.dumps(full_input["requests"][:-1]), None) or _SeatState()
        full_input = full_input | {"data": state.data, "globaldata": self._global_data}
        output, state.running = self._run(state.running, full_input, seconds)
        state.data = output.get("data", state.data)
        self._global_data = output.get("globaldata", self._global_data)
        self._states[json.dumps(full_input["requests"])] = state
        if len(self._states) > len(SEATS):
            del self._states[next(iter(self._states))]
        return output["response"]

    def _run(
        self, running: Program | None, full_input: Json, seconds: float | None
    ) -> tuple[Json, Program | None]:
        """Runs one turn. Returns the output, and also the program if it keeps running.

        Some programs read their input to its end, so the input is normally closed after one line. A
        program that keeps running needs its input open. So the first time that a program asks to
        keep running, its turn is run again with the input left open.
        """
        program, is_open = running or Program(self._command), self._keep_running_requested
        try:
            program.send(
                json.dumps(full_input["requests"][-1] if running else full_input), last=not is_open
            )
            output, stays = _read_output(program, seconds), self._keeps_running(program)
        except BaseException:
            program.close()
            raise
        if stays and is_open:
            return output, program
        program.close()
        if not stays:
            return output, None
        self._keep_running_requested = True
        return self._run(None, full_input, seconds)

    def _keeps_running(self, program: Program) -> bool:
        """Returns whether the program printed the request to keep running after its answer."""
        try:
            return (
                not self._skip_keep_running_wait
                and program.receive(_KEEP_RUNNING_WAIT_SECONDS) == _KEEP_RUNNING
            )
        except queue.Empty:
            # The program neither exits nor asks to keep running, so later turns do not wait for it.
            self._skip_keep_running_wait = True
            return False


def _read_output(program: Program, seconds: float | None) -> Json:
    """Reads the program's line of JSON. Raises `BotError` if it is late, missing or malformed."""
    try:
        line = program.receive(seconds)
    except queue.Empty:
        raise program.error(f"gave no answer in {seconds:g} s") from None
    if not line:
        raise program.error(f"{program.describe_exit()} without an answer")
    try:
        output = json.loads(line)
    except (ValueError, RecursionError):
        output = None
    if not isinstance(output, dict) or "response" not in output:
        raise program.error(f'printed {quoted(line)}, not one line of JSON with a "response"')
    return output


def _parse_response(response: Any, view: View) -> Choice | Hand:
    if view.phase is Phase.BIDDING:
        if type(response) is not int or not 0 <= response < len(_BIDS):
            raise BotError(f"answered {quoted(response)}, which is not a bid of 0 to 3")
        return _BIDS[response]
    if not isinstance(response, list) or not all(
        type(number) is int and 0 <= number < len(DECK) for number in response
    ):
        raise BotError(f"answered {quoted(response)}, which is not a list of cards from 0 to 53")
    return tuple(Card(DECK[number].rank) for number in response) or Choice.PASS


def _is_legal_only_on_botzone(cards: Hand, view: View, bids: bool) -> bool:
    """Returns whether Botzone would accept these cards now, although our rules refuse them."""
    ranks = card_ranks(cards)
    if Counter(ranks) - Counter(card_ranks(view.hand)) or not judge_allows(ranks, bids):
        return False
    play = read_move(cards)
    assert isinstance(play, Play)
    return classify(cards) is None and (not view.to_beat or play.beats(view.to_beat))


def _best_legal_in_both(view: View, bids: bool) -> Move:
    """Returns `skilled`'s best move that Botzone also allows. It allows every solo and pass."""
    return next(move for move in skilled.rank_moves(view) if judge_allows(move_ranks(move), bids))


def respond(bot: Bot, full_input: Mapping[str, Any]) -> Json:
    """Asks the bot for a move, and returns that move as a Botzone program's output."""
    if "bid" in (request := full_input["requests"][-1]):
        view = _bidding_view(_cards(request["own"]), request["bid"])
        bid = as_move(bot(view), view)
        if bid not in view.choices():
            raise BotError(f"tried {bid}, which is not a bid now")
        return {"response": _BIDS.index(bid)}
    requests = [request for request in full_input["requests"] if "history" in request]
    first = requests[0]
    role = 2 if first["history"][0] else int(bool(first["history"][1]))
    kitty = _cards(first.get("publiccard") or first["public"])
    played = [_cards(move) for move in full_input["responses"] if isinstance(move, list)]
    turns = [_cards(move) for move in first["history"][2 - role :]]
    for own, request in zip(played, requests[1:], strict=True):
        turns += [own, *map(_cards, request["history"])]
    dealt = {*_cards(first["own"]), *(() if role else kitty)}
    hand = tuple(sorted(dealt.difference(*played)))
    held = card_ranks(set(kitty).difference(*turns))
    view = rebuild_view(card_ranks(hand), list(map(card_ranks, turns)), held, _RULES)
    ranks, bids = choose_ranks(bot, view), "landlord" in first
    if not judge_allows(ranks, bids):
        ranks = move_ranks(_best_legal_in_both(view, bids))
    return {"response": _numbers(take_cards(hand, map(Card, ranks))[0])}


def _bidding_view(hand: list[Card], bids_made: list[int]) -> View:
    """Returns the view of a bidder who holds `hand`, after the bids made before its turn."""
    rest = [card for card in DECK if card not in hand]
    hands = [tuple(rest[:17]), tuple(rest[17:34])]
    hands.insert(len(bids_made), tuple(hand))
    game = Game.from_deal(Deal(tuple(hands), tuple(rest[34:]), SEATS[0]), _RULES)
    for seat, bid in enumerate(bids_made):
        game = game.apply(seat, _BIDS[bid])
    return game.view(len(bids_made))


def _numbers(cards: Iterable[Card]) -> list[int]:
    return sorted(_NUMBERS[card] for card in cards)


def _cards(numbers: Iterable[int]) -> list[Card]:
    return [DECK[number] for number in numbers]

"""Validates a record by replaying it through the rules, trusting nothing that it says."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from landlord.rules import (
    LARGEST,
    Deal,
    Game,
    Hand,
    IllegalMoveError,
    Layout,
    Phase,
    Rules,
    Step,
    commitment,
    deal_cards,
    format_cards,
    parse_cards,
    without,
)
from landlord.rules.hands import allocate_cards
from landlord.v1 import cards_pb2, convert, game_pb2, record_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._caches import hand_bytes, outcome_message

FORMAT_VERSION = 1
MAX_STEPS = 2000
_MAX_QUOTE_LENGTH = 40


class RecordError(ValueError):
    """A record is unreadable or breaks the rules. `line` counts from 1, and may be `None`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause, self.line = cause, line


class FieldError(RecordError):
    """An error in the field at `path`, such as `steps.12`. `read_record` finds the field's line."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def quoted(text: str) -> str:
    """Returns text from a file, shortened and escaped for an error message."""
    return repr(text if len(text) <= _MAX_QUOTE_LENGTH else text[:_MAX_QUOTE_LENGTH] + "…")


def replay(record: GameRecord) -> list[Game]:
    """Returns the game's states: before the first move, and after each move.

    Checks the commitment, the deal, every move and the score. Raises `RecordError` at the first
    that is wrong.
    """
    games = [_initial_game(record)]
    for index in range(len(record.steps)):
        games.append(_apply_step(games[-1], record, index))
    return [*games[:-1], _check_final_game(record, games[-1])]


def fast_replay(record: GameRecord, steps: Sequence[Step]) -> Game | None:
    """Returns the last state of `replay`, given the parsed steps, or `None` on any error."""
    with suppress(FieldError):
        redeal = record.ending != game_pb2.ENDING_NOBODY_CALLED
        if game := _initial_game(record).fast_forward(steps, redeal=redeal):
            return _check_final_game(record, game)
    return None


def _check_final_game(record: GameRecord, game: Game) -> Game:
    game = game.within(record.purses)
    _check_ending(record, game)
    _check_result(record, game)
    return game.void()


def _check_shape(record: GameRecord, players: int) -> None:
    for field in ("players", "hands"):
        if (count := len(getattr(record, field))) != players:
            raise FieldError(field, f"a game with these rules has {players} {field}, not {count}")
    for field, noun in (("actors", "actors"), ("step_seconds", "times")):
        if (count := len(getattr(record, field))) not in (0, len(record.steps)):
            raise FieldError(field, f"there are {len(record.steps)} moves, but {count} {noun}")
    if len(record.purses) not in (0, players) or min(record.purses, default=0) < 0:
        raise FieldError("purses", "there is a purse for each seat, or 0 for no limit")
    if not 0 <= (given := record.practice.given_steps) <= len(record.steps):
        raise FieldError("practice", f"{given} of the {len(record.steps)} moves cannot be given")


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        cause = f"the record is in format {version}, and this release reads {FORMAT_VERSION}"
        raise FieldError("format_version", f"{cause}: upgrade landlord-war")
    if version < 1:
        raise FieldError("format_version", "this is not a game record: it names no format version")


@contextmanager
def _errors_at(path: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise FieldError(path, str(error)) from None


def _initial_game(record: GameRecord) -> Game:
    check_version(record.format_version)
    with _errors_at("rules"):
        rules = convert.rules_from_bytes(record.rules.SerializeToString())
    _check_shape(record, rules.players)
    if record.aside and not rules.layout.aside_size:
        raise FieldError("aside", f"the game for {rules.players} players sets no cards aside")
    if not record.HasField("first_bidder"):
        raise FieldError("first_bidder", "the record does not say who moves first")
    if record.origin == record_pb2.ORIGIN_POSITION:
        if record.HasField("proof") or record.kitty or record.aside or record.shown_seats:
            raise FieldError(
                "origin", "a given position has no seed, kitty, cards aside or shown seats"
            )
        hands = [_hand(record, seat, rules.layout) for seat in rules.layout.seats]
        with _errors_at("wild"):
            wild = convert.wild_from_proto(record.wild, rules)
        with _errors_at("hands.0"):
            return Game.from_position(
                hands, landlord=record.landlord, leader=record.first_bidder, rules=rules, wild=wild
            )
    if record.origin == record_pb2.ORIGIN_DEAL:
        return _given_deal(record, rules)
    if record.origin not in (record_pb2.ORIGIN_SEED, record_pb2.ORIGIN_BOARD):
        raise FieldError("origin", "the record does not say where its cards came from")
    return _seeded_deal(record, rules)


def _hand(record: GameRecord, seat: int, layout: Layout) -> Hand:
    with _errors_at(f"hands.{seat}"):
        return convert.cards_from_proto(record.hands[seat].cards, layout)


def _given_deal(record: GameRecord, rules: Rules) -> Game:
    layout = rules.layout
    hands = [_hand(record, seat, layout) for seat in layout.seats]
    if record.HasField("proof"):
        raise FieldError("origin", "a given deal has no seed")
    with _errors_at("first_bidder"):
        first_bidder = layout.seat(record.first_bidder)
    with _errors_at("wild"):
        # If the bidding did not end, no wild rank was chosen, so any rank can be used.
        wild = (
            convert.wild_from_proto(record.wild, rules)
            if record.HasField("landlord")
            else layout.lowest_rank
        )
    with _errors_at("aside"):
        aside = convert.cards_from_proto(record.aside, layout)
        if len(aside) not in (0, layout.aside_size):
            raise ValueError(f"{layout.aside_size} cards are set aside, not {len(aside)}")
    with _errors_at("kitty"):
        kitty = convert.cards_from_proto(record.kitty, layout)
        *dealt, kitty, aside = allocate_cards([*hands, kitty, aside], rules)
        deal = Deal(tuple(dealt), kitty, first_bidder, wild, aside)
        return Game.from_deal(deal, rules, shown=record.shown_seats)


def _seeded_deal(record: GameRecord, rules: Rules) -> Game:
    proof = record.proof
    if not proof.seed or not proof.commitment:
        raise FieldError("proof", "the deal cannot be checked without its seed and commitment")
    if commitment(proof.seed) != proof.commitment:
        raise FieldError("proof.seed", "the seed's SHA-256 is not the commitment")
    if proof.redeals < 0:
        raise FieldError("proof.redeals", f"there cannot be {proof.redeals} redeals")
    seed, nonces = proof.seed, tuple(proof.nonces)
    with _errors_at("proof.nonces"):
        game = Game.from_seed(seed, nonces, rules)
    deal = deal_cards(seed, nonces, proof.redeals, rules) if proof.redeals else game.deal
    _check_deal(record, deal, rules.layout)
    with _errors_at("shown_seats"):
        if record.origin == record_pb2.ORIGIN_SEED:
            shown = record.shown_seats
            return Game.from_seed(seed, nonces, rules, shown=shown) if shown else game
        if not any(nonces):
            return Game.from_deal(game.deal, rules, shown=record.shown_seats)
    raise FieldError("proof.nonces", "a board takes no nonces")


def _check_deal(record: GameRecord, deal: Deal, layout: Layout) -> None:
    for seat, dealt in enumerate(deal.hands):
        if record.hands[seat].SerializeToString() != hand_bytes(dealt):
            _check_cards(f"hands.{seat}", f"seat {seat}", _hand(record, seat, layout), dealt)
    with _errors_at("kitty"):
        kitty = convert.cards_from_proto(record.kitty, layout)
    _check_cards("kitty", "the kitty", kitty, deal.kitty)
    if record.aside:
        with _errors_at("aside"):
            aside = convert.cards_from_proto(record.aside, layout)
        _check_cards("aside", "aside", aside, deal.aside)
    if record.first_bidder != deal.first_bidder:
        raise FieldError(
            "first_bidder",
            f"the seed makes seat {deal.first_bidder} bid first, not seat {record.first_bidder}",
        )


def _check_cards(path: str, holder: str, claimed: Hand, dealt: Hand) -> None:
    if len(claimed) == len(dealt) and not without(claimed, dealt):
        return
    if format_cards(claimed) != format_cards(dealt):
        raise FieldError(
            path,
            f"the seed and nonces deal {holder} {format_cards(dealt)}, "
            f"not {format_cards(claimed) or 'nothing'}",
        )
    for card in without(claimed, dealt):
        if card.suit:
            raise FieldError(path, f"the seed and nonces do not deal {holder} {card}")


def _apply_step(game: Game, record: GameRecord, index: int) -> Game:
    step = record.steps[index]
    redeal = record.ending != game_pb2.ENDING_NOBODY_CALLED or index < len(record.steps) - 1
    try:
        if not step.HasField("seat"):
            raise ValueError("it names no seat")
        if not step.HasField("play"):
            return game.apply(step.seat, convert.choice_from_proto(step.choice), redeal=redeal)
        cards = _cards_of(step.play, game.rules.layout)
        # The kind and rank select a play only with wild cards. Otherwise they are just checked.
        is_declared = game.wild and step.play.kind and step.play.rank
        after = game.apply(step.seat, convert.read_as(cards, step.play) if is_declared else cards)
        _check_reading(step.play, convert.step_to_proto(after.history[-1]).play)
    except IllegalMoveError as error:
        cause = f"move {index + 1}, by seat {step.seat}, is illegal: {error}"
        raise FieldError(f"steps.{index}", cause) from None
    except ValueError as error:
        raise FieldError(f"steps.{index}", f"move {index + 1}: {error}") from None
    return after


def _cards_of(play: cards_pb2.Play, layout: Layout) -> Hand:
    cards, typed = convert.cards_from_proto(play.cards, layout), parse_cards(play.text)
    if cards and typed and format_cards(cards) != format_cards(typed):
        raise ValueError(f"its cards are {format_cards(cards)}, but its text {quoted(play.text)}")
    return cards or typed


def _check_reading(claimed: cards_pb2.Play, actual: cards_pb2.Play) -> None:
    if claimed.kind not in (0, actual.kind) or claimed.rank not in (0, actual.rank):
        raise ValueError(f"the kind or rank is not that of {actual.text}")
    if claimed.wild not in (0, actual.wild) or claimed.tier not in (0, actual.tier):
        raise ValueError(f"the wild rank or tier is not that of {actual.text}")


def _check_ending(record: GameRecord, game: Game) -> None:
    last_move = f"steps.{len(record.steps) - 1}"
    match record.ending:
        case game_pb2.ENDING_PLAYED_OUT if not game.is_over:
            cause = f"the moves stop here, but seat {game.to_act[0]} has still to move"
            raise FieldError(last_move, cause)
        case game_pb2.ENDING_PLAYED_OUT:
            fits = game.phase is Phase.FINISHED
        case game_pb2.ENDING_NOBODY_CALLED:
            fits = game.phase is Phase.VOID
        case ending if ending and ending in game_pb2.Ending.values():
            fits = not game.is_over
        case _:
            raise FieldError("ending", "the record does not say how the game ended")
    if not fits:
        raise FieldError("ending", "the moves do not lead to this ending")
    if game.redeals != record.proof.redeals:
        cause = f"the moves make {game.redeals} redeals, not {record.proof.redeals}"
        raise FieldError("proof.redeals", cause)


def _check_result(record: GameRecord, game: Game) -> None:
    landlord = record.landlord if record.HasField("landlord") else None
    if landlord != game.landlord:
        actual, claimed = (
            "nobody" if s is None else f"seat {s}" for s in (game.landlord, landlord)
        )
        raise FieldError("landlord", f"the landlord is {actual}, not {claimed}")
    if record.wild not in (0, game.wild):
        cause = f"the wild rank is {game.wild.letter}" if game.wild else "no rank is wild"
        raise FieldError("wild", f"{cause} in this game")
    if game.outcome is None:
        if record.HasField("outcome"):
            raise FieldError("outcome", "a void game has no score")
        return
    outcome = outcome_message(game.outcome)
    if record.outcome.scores != outcome.scores:
        actual, claimed = format_scores(outcome.scores), format_scores(record.outcome.scores)
        raise FieldError("outcome.scores", f"the scores are {actual}, not {claimed or 'absent'}")
    if record.outcome not in (outcome, game_pb2.Outcome(scores=outcome.scores)):
        raise FieldError("outcome", "the outcome's winner or payments are not those of the moves")


def format_scores(scores: Sequence[int]) -> str:
    return " ".join(f"{score:+}" for score in scores[: LARGEST.players + 1])

"""The text that explains a move: its estimates, its flaw, and what follows from it."""

from collections.abc import Iterator, Sequence

from landlord.v1 import bot_pb2, game_pb2
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.columns import GAP
from landlord_clients.terminal.words.language import _


def flaw(value: bot_pb2.Flaw.ValueType) -> str:
    return {
        bot_pb2.FLAW_LETS_OPPONENT_OUT: _("It can let the next player go out."),
        bot_pb2.FLAW_OVERTAKES_PARTNER: _("It overtakes your partner."),
        bot_pb2.FLAW_BREAKS_BOMB: _("It breaks your bomb."),
        bot_pb2.FLAW_BREAKS_CHAIN: _("It breaks your chain."),
        bot_pb2.FLAW_SPENDS_LAST_CONTROL: _("It spends your last 2, joker or bomb."),
    }.get(value, "")


def seat_names(game: game_pb2.GameView) -> list[str]:
    """Returns a name for each seat of a position that has no players: "You", or else its role."""
    players = len(game.cards_left)

    def name(seat: int) -> str:
        if not game.HasField("landlord"):
            return _("Seat {number}", number=seat)
        return terms.numbered_role((seat - game.landlord) % players, players)

    return [_("You") if seat == game.seat else name(seat) for seat in range(players)]


def position(game: game_pb2.GameView) -> Iterator[str]:
    """Yields lines that say what the seat to move knows."""
    names, history = seat_names(game), game.history[game.deal_start :]
    if game.HasField("landlord"):
        yield narration.labelled(_("Role"), terms.role(game.seat == game.landlord))
    yield narration.labelled(_("Your cards"), terms.cards(game.hand, game.wild))
    seats = terms.layout_of(game.rules).seats_from(game.seat)[1:]
    if game.phase == game_pb2.PHASE_PLAYING:
        counts = (f"{names[seat]} ({narration.cards_left(game, seat)})" for seat in seats)
        yield narration.labelled(_("Cards left"), terms.join_list(counts))
    elif history:
        yield _steps(history, names, game.history)
    for seat, hand in narration.face_up(game).items():
        if seat != game.seat:
            yield narration.labelled(names[seat], terms.cards(hand, game.wild))
    if game.HasField("to_beat"):
        beaten = narration.labelled(names[game.last_player], terms.play(game.to_beat))
        yield f"{_('To beat')} · {beaten}"


def details(why: bot_pb2.Explanation, names: Sequence[str]) -> list[str]:
    """Returns the lines of an explanation. An empty one has none."""
    plan = " | ".join(terms.faces_text(terms.play_faces(play)) for play in why.plan)
    likely = _steps(why.forecast, names, ())
    lines = [
        flaw(why.flaw),
        plan and narration.labelled(_("It leaves"), plan),
        likely and _("Likely next: {steps}", steps=likely),
    ]
    return [line for line in lines if line]


def explained(
    label: str, advice: bot_pb2.Suggestion, game: game_pb2.GameView, names: Sequence[str] = ()
) -> list[str]:
    """Returns a labelled move with its estimates, and then its explanation."""
    heading = narration.labelled(label, narration.suggestion(advice, game.history))
    lines = details(advice.explanation, names or seat_names(game))
    return [heading, *(GAP + line for line in lines)]


def _steps(
    steps: Sequence[game_pb2.Step], names: Sequence[str], history: Sequence[game_pb2.Step]
) -> str:
    """Returns steps on one line. They are the last of `history`, unless that is empty."""
    return " · ".join(
        narration.labelled(
            names[step.seat], terms.brief_move(step.play, step.choice, history[: at - len(steps)])
        )
        for at, step in enumerate(steps)
    )

"""The text that explains a move: its estimates, its flaw, and what follows from it."""

from collections.abc import Sequence

from landlord.rules import Move, Play, Step, View
from landlord.v1.convert import play_to_proto
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.language import _


def estimate(move: Move, win_chance: float | None, points: float | None) -> str:
    facts = [
        _("{chance} to win", chance=terms.percent(win_chance or 0)),
        _("{points} points", points=terms.expected_points(points or 0)),
    ]
    if isinstance(move, Play):
        facts.insert(0, terms.kind_of(play_to_proto(move)))
    return _("{cards} ({kind})", cards=_brief(move), kind=terms.join_list(facts))


def flaw(name: str) -> str:
    return {
        "lets_opponent_out": _("It can let the next player go out."),
        "overtakes_partner": _("It overtakes your partner."),
        "breaks_bomb": _("It breaks your bomb."),
        "breaks_chain": _("It breaks your chain."),
        "spends_last_control": _("It spends your last 2, joker or bomb."),
    }[name]


def plan(plays: Sequence[Play]) -> str:
    if not plays:
        return ""
    return narration.labelled(_("It leaves"), " | ".join(map(_brief, plays)))


def forecast(view: View, steps: Sequence[Step]) -> str:
    """Returns the likely next steps of a position in which the landlord has seat 0."""

    def name(seat: int) -> str:
        if seat == view.seat:
            return _("You")
        return terms.role(seat == 0) + f" {seat}" * (seat > 0 and view.rules.players > 2)

    likely = " · ".join(narration.labelled(name(step.seat), _brief(step.move)) for step in steps)
    return likely and _("Likely next: {steps}", steps=likely)


def _brief(move: Move) -> str:
    if isinstance(move, Play):
        return terms.faces_text(terms.play_faces(play_to_proto(move)))
    return _("pass")

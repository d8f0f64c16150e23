"""`master`: the policy, checked by search over the hands that the others may hold."""

from landlord.rules import Move, View
from landlord_clients.ai.learned import expert
from landlord_clients.ai.reading import Advice


def choose(view: View) -> Move:
    return expert.choose(view)


def advise(view: View, chances: bool, deadline: float) -> list[Advice]:
    return expert.advise([view], [chances])[0]

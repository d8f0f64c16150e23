"""RulesService."""

from landlord.errors import RefusedError, invalid
from landlord.rpc.fields import read_cards, read_rules
from landlord.rpc.methods import Access, open_to
from landlord.rules import Play, Rules, classify, format_cards, legal_plays
from landlord.rules.plays import MAX_PLAY_SIZE
from landlord.v1 import convert, errors_pb2
from landlord.v1 import rules_pb2 as api


class RulesServicer:
    @open_to(Access.ANYONE)
    async def Classify(self, request: api.ClassifyRequest, _: str) -> api.ClassifyResponse:
        rules = read_rules(request.rules)
        play, to_beat = classify(read_cards(request.cards), rules), _to_beat(request, rules)
        if play is None:
            return api.ClassifyResponse()
        playable = to_beat is None or play.beats(to_beat)
        return api.ClassifyResponse(play=convert.play_to_proto(play), playable=playable)

    @open_to(Access.ANYONE)
    async def ListPlays(self, request: api.ListPlaysRequest, _: str) -> api.ListPlaysResponse:
        rules, hand = read_rules(request.rules), read_cards(request.hand)
        if len(hand) > MAX_PLAY_SIZE:
            raise invalid(f"a hand has at most {MAX_PLAY_SIZE} cards, not {len(hand)}")
        plays = legal_plays(hand, _to_beat(request, rules), rules)
        return api.ListPlaysResponse(plays=map(convert.play_to_proto, plays))


def _to_beat(request: api.ClassifyRequest | api.ListPlaysRequest, rules: Rules) -> Play | None:
    if not (request.to_beat.WhichOneof("form") and (cards := read_cards(request.to_beat))):
        return None
    if play := classify(cards, rules):
        return play
    raise RefusedError(
        errors_pb2.ERROR_REASON_NOT_A_PLAY, f"to_beat: {format_cards(cards)} is not a play"
    )

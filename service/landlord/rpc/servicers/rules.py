"""Implements RulesService: questions about cards, which need no table."""

from functools import lru_cache

from landlord import pacing
from landlord.errors import illegal_move, invalid
from landlord.pagination import page_size
from landlord.rpc.gate.methods import Access, open_to
from landlord.rpc.servicers.fields import read_cards, read_play, read_rules
from landlord.rules import IllegalMoveError, Play, Rank, Rules, legal_plays, readings
from landlord.rules.hands import resolve_play
from landlord.v1 import convert
from landlord.v1 import rules_pb2 as api

_PLAYS_PER_SLICE = 40
_MAX_TOKEN_LENGTH = 9

# Each page of a long list would otherwise make the whole list again.
_cached_plays = lru_cache(maxsize=8)(legal_plays)


class RulesServicer:
    @open_to(Access.ANYONE)
    async def Classify(self, request: api.ClassifyRequest, _: str) -> api.ClassifyResponse:
        rules, wild, to_beat = _read_context(request)
        plays = readings(read_cards(request.cards, rules.layout), rules, wild)
        playable = [play for play in plays if to_beat is None or play.beats(to_beat)]
        return api.ClassifyResponse(
            play=convert.play_to_proto((playable or plays)[0]) if plays else None,
            playable=bool(playable),
            readings=map(convert.play_to_proto, plays),
            playable_readings=map(convert.play_to_proto, playable),
        )

    @open_to(Access.ANYONE)
    async def ListPlays(self, request: api.ListPlaysRequest, _: str) -> api.ListPlaysResponse:
        rules, wild, to_beat = _read_context(request)
        hand, most = read_cards(request.hand, rules.layout), rules.layout.max_hand_size
        if len(hand) > most:
            raise invalid(f"a hand has at most {most} cards, not {len(hand)}")
        plays, token = _cached_plays(hand, to_beat, rules, wild), request.page_token or "0"
        if not (token.isascii() and token.isdigit() and len(token) <= _MAX_TOKEN_LENGTH):
            raise invalid("page_token is not one that this call returned")
        end = int(token) + page_size(request.page_size, len(plays), len(plays))
        response = api.ListPlaysResponse(next_page_token=str(end) if end < len(plays) else "")
        # Wild cards give thousands of plays, so other calls run while the list is built.
        async for some in pacing.slices(plays[int(token) : end], _PLAYS_PER_SLICE):
            response.plays.extend(map(convert.play_to_proto, some))
        return response


def _read_context(
    request: api.ClassifyRequest | api.ListPlaysRequest,
) -> tuple[Rules, Rank | None, Play | None]:
    """Returns the rules, the wild rank and the play to beat."""
    rules = read_rules(request.rules)
    try:
        wild = convert.wild_from_proto(request.wild, rules)
    except ValueError as error:
        raise invalid(f"wild: {error}") from None
    if not (
        request.to_beat.WhichOneof("form") and (cards := read_play(request.to_beat, rules.layout))
    ):
        return rules, wild, None
    try:
        return rules, wild, resolve_play(cards, None, rules, wild)
    except IllegalMoveError as error:
        raise illegal_move(error, "to_beat: ") from None

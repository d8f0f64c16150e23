"""Sends a table's requests as unary calls, for a table that has no open `Session` stream."""

from landlord.rules import DOUBLING_CHOICES
from landlord.v1 import game_pb2, play_pb2, table_pb2
from landlord.v1.convert import choice_to_proto
from landlord.v1.play_pb2 import Receipt, SessionRequest
from landlord_clients.sdk._connection import Connection, Metadata


async def send_unary(
    connection: Connection, metadata: Metadata, table_id: str, request: SessionRequest
) -> Receipt:
    """Makes the unary call that does the same as this request, with the same request id."""
    request_id = request.request_id
    if request.HasField("add_nonce"):
        nonce = play_pb2.AddNonceRequest(
            request_id=request_id,
            table_id=table_id,
            commitment=request.add_nonce.commitment,
            nonce=request.add_nonce.nonce,
        )
        await connection._call(nonce, play_pb2.AddNonceResponse, metadata)
        return Receipt()
    if request.HasField("play_again"):
        again = table_pb2.PlayAgainRequest(request_id=request_id, table_id=table_id)
        await connection._call(again, table_pb2.PlayAgainResponse, metadata)
        return Receipt()
    call, response_type = _call_for(request.move.move)
    call.request_id, call.table_id, call.turn = request_id, table_id, request.move.turn
    response = await connection._call(call, response_type, metadata)
    return response.receipt


def _call_for(
    move: game_pb2.Move,
) -> tuple[
    play_pb2.BidRequest | play_pb2.DoubleRequest | play_pb2.PlayRequest | play_pb2.PassRequest,
    type[
        play_pb2.BidResponse
        | play_pb2.DoubleResponse
        | play_pb2.PlayResponse
        | play_pb2.PassResponse
    ],
]:
    """Returns the request that makes this move, and the type of its response."""
    if move.HasField("cards"):
        return play_pb2.PlayRequest(cards=move.cards, reading=move.reading), play_pb2.PlayResponse
    if move.HasField("text"):
        return play_pb2.PlayRequest(text=move.text, reading=move.reading), play_pb2.PlayResponse
    if move.choice == game_pb2.CHOICE_PASS:
        return play_pb2.PassRequest(), play_pb2.PassResponse
    if move.choice in map(choice_to_proto, DOUBLING_CHOICES):
        return play_pb2.DoubleRequest(choice=move.choice), play_pb2.DoubleResponse
    return play_pb2.BidRequest(choice=move.choice), play_pb2.BidResponse

"""Three players finish a game, with grpcio and freshly generated stubs and nothing else."""

import sys
from importlib.util import find_spec

import grpc

from landlord.v1 import play_pb2, play_pb2_grpc, table_pb2, table_pb2_grpc
from landlord.v1.game_pb2 import CHOICE_PASS, PHASE_BIDDING
from landlord.v1.player_pb2 import SignInRequest
from landlord.v1.player_pb2_grpc import PlayerServiceStub

assert not find_spec("landlord.rules") and not find_spec("landlord_clients")

channel = grpc.insecure_channel(sys.argv[1])
tables, games = table_pb2_grpc.TableServiceStub(channel), play_pb2_grpc.GameServiceStub(channel)
tokens = [PlayerServiceStub(channel).SignIn(SignInRequest()).token for _ in range(3)]
seats = [[("authorization", f"Bearer {token}")] for token in tokens]

view = tables.CreateTable(table_pb2.CreateTableRequest(), metadata=seats[0]).view
for seat in seats[1:]:
    tables.JoinTable(table_pb2.JoinTableRequest(invite_code=view.invite_code), metadata=seat)


def move(view, seat):
    game, turn = view.game, {"table_id": view.table.table_id, "turn": view.turn}
    if game.legal_plays:
        games.Play(play_pb2.PlayRequest(text=game.legal_plays[0].text, **turn), metadata=seat)
    elif CHOICE_PASS in game.choices:
        games.Pass(play_pb2.PassRequest(**turn), metadata=seat)
    elif game.phase == PHASE_BIDDING:
        games.Bid(play_pb2.BidRequest(choice=game.choices[-1], **turn), metadata=seat)
    else:
        games.Double(play_pb2.DoubleRequest(choice=game.choices[-1], **turn), metadata=seat)


which = {"table_id": view.table.table_id, "options": {"legal_plays": True}}
for response in tables.Watch(table_pb2.WatchRequest(**which), metadata=seats[0]):
    view = response.update.view
    if view.ending:
        print(f"Game {view.game_id} is over. Scores:", *view.game.outcome.scores)
        break
    for number in view.game.to_act:
        own = tables.GetView(table_pb2.GetViewRequest(**which), metadata=seats[number]).view
        if own.my_turn:
            move(own, seats[number])

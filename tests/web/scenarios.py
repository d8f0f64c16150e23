"""Puts the page in situations that a random deal seldom gives."""

from google.protobuf.json_format import MessageToJson, Parse

from landlord.v1 import play_pb2, record_pb2, tournament_pb2
from tests.support.games import listed_twice
from tests.web.wire import SESSION, answer_with

NO_CLOCKS = {clock: {"unlimited": True} for clock in ("bidTime", "doubleTime", "playTime")}
NOVICES = ["BOT_LEVEL_NOVICE"] * 2
AIDS = {"hints": True, "card_counter": True, "emotes": True}
CHAIN = {"kind": "PLAY_KIND_CHAIN", "cards": [{"rank": rank, "suit": 1} for rank in range(3, 9)]}
CHAINS = [{"seat": seat, "play": CHAIN} for seat in (1, 2)]


def sit(visitor, bots=NOVICES, room_number=False, **rules):
    """Opens a new private table without clocks, and returns its view."""
    request = {"private": True, "bots": bots, "roomNumber": room_number, "rules": NO_CLOCKS | rules}
    view = visitor.call("TableService/CreateTable", **request)["view"]
    visitor.open(f"table/{view['table']['tableId']}")
    visitor.await_selector(".board")
    return view


def deal_until(visitor, is_wanted, **rules):
    """Bids three on new deals until `is_wanted` accepts the first view as the landlord."""
    for _ in range(60):
        table_id = sit(visitor, bidding="BIDDING_POINTS", **rules)["table"]["tableId"]
        visitor.await_turn()
        if "3" in visitor.state()["keys"]:
            visitor.move()
            visitor.await_turn()
            if found := is_wanted(visitor.view()["game"]):
                return found
        visitor.open("")
        visitor.call("TableService/LeaveTable", tableId=table_id)
    raise AssertionError("no such deal came")


def ambiguous_cards(game):
    """Returns the keys that select cards which the view lists as more than one play."""
    return listed_twice(play["text"] for play in game["legalPlays"])


def stage(visitor, view, events=(), shows=".board"):
    """Shows a made-up view. Returns a list that collects the page's requests."""
    is_first, requests = visitor.staged is None, []
    visitor.staged = play_pb2.SessionResponse(update={"view": view, "events": events}), requests

    def connect(socket):
        message, requests = visitor.staged

        def hear(text):
            if text == "{}":  # A heartbeat.
                socket.send(text)
                return
            requests.append(Parse(text, play_pb2.SessionRequest()))
            if requests[-1].HasField("watch"):
                visitor.staged_socket = socket
                socket.send(MessageToJson(message))

        socket.on_message(hear)

    if is_first:
        visitor.page.route_web_socket(SESSION, connect)
        # A route takes effect on the next load, and a change of the fragment alone is no load.
        visitor.page.evaluate("history.pushState(null, '', 'elsewhere')")
        visitor.open("table/staged")
    else:
        visitor.open("")
        visitor.await_selector(".board", matches=False)
        visitor.open("table/staged")
    visitor.await_selector(shows)
    return requests


def update_stage(visitor, view):
    """Sends the next view to the table that `stage` put up."""
    visitor.staged_socket.send(MessageToJson(play_pb2.SessionResponse(update={"view": view})))


def refuse_as_ambiguous(visitor, readings):
    """Answers the move that the page is sending to the staged table: it can be any of these."""
    _, requests = visitor.staged
    visitor.until(lambda: requests[-1].HasField("move"))
    refusal = {"code": 3, "reason": "ERROR_REASON_AMBIGUOUS"}
    refusal["ambiguity"] = {"readings": readings}
    answer = {"request_id": requests.pop().request_id, "refusal": refusal}
    visitor.staged_socket.send(MessageToJson(play_pb2.SessionResponse(answer=answer)))
    visitor.await_selector(".reading")


def stage_answer(visitor, method, response):
    """Makes up the answer to every later call of an API method."""
    visitor.page.unroute(f"**/{method}")
    visitor.page.route(f"**/{method}", lambda route: answer_with(route, response))


def stage_review(visitor, record, review, game_id="staged"):
    """Opens the review of a made-up game. `record` has the fields of a `GetRecordResponse`."""
    stage_answer(visitor, "GetRecord", record_pb2.GetRecordResponse(**record))
    stage_answer(visitor, "ReviewGame", record_pb2.ReviewGameResponse(review=review))
    visitor.open(f"replay/{game_id}")
    visitor.await_selector(f".board[data-seats='{len(record['record']['players'])}']")
    visitor.await_selector(".plot")


def game_in_play(history=(), **game):
    """The view of the landlord, on turn. Both peasants play face up."""
    deck = [{"rank": rank, "suit": suit} for rank in range(3, 16) for suit in range(1, 5)]
    shown = [{"seat": seat, "factor": 5, "cards": deck[seat::3]} for seat in (1, 2)]
    seats = [{"occupant": {"player_id": name, "name": name}} for name in ("Ann", "Bob", "Cy")]
    table = {"mode": "MODE_LEISURE", "status": "TABLE_STATUS_PLAYING", "seats": seats}
    standard = {"phase": "PHASE_PLAYING", "seat": 0, "landlord": 0, "to_act": [0], "multiplier": 5}
    cards = {
        "hand": [*deck[3::3], {"rank": 17}],
        "shown_hands": shown,
        "cards_left": [18, 17, 17],
        "unseen": deck[1::2],
    }
    game = standard | cards | {"history": history, "choices": ["CHOICE_PASS"]} | game
    return {"table": table, "game": game, "aids": AIDS, "seat": 0, "my_turn": True, "turn": 9}


def handicapped_game(**game):
    """The view of the landlord, on turn, in the game for two after three robs."""
    counts = {"cards_left": [18, 11], "cards_to_win": [18, 8], "handicap": 3, "shown_hands": []}
    view = game_in_play(CHAINS[:1], to_beat=CHAIN, legal_plays=[CHAIN], **counts | game)
    view["table"] |= {"seats": view["table"]["seats"][:2], "rules": {"players": 2}}
    return view


def ended_game(stake, multiplier, seat_count=3):
    """The view of a landlord who has won with every kind of factor."""
    peasants = range(1, seat_count)
    causes = ["ROBS", "SPRING", "SOFT_BOMBS", "SHOWN_HAND", "LANDLORD_SUPER_DOUBLED"]
    factors = [{"cause": f"CAUSE_{cause}", "value": 2} for cause in causes]
    payments = [{"peasant": seat, "factors": factors, "multiplier": 32} for seat in peasants]
    amount = stake * multiplier
    scores = [len(peasants) * amount] + [-amount] * len(peasants)
    outcome = {"landlord": 0, "landlord_won": True, "payments": payments, "scores": scores}
    players = [{"player_id": "1", "name": "Ann"}] + [
        {"house_level": "BOT_LEVEL_SKILLED", "bot": True}
    ] * len(peasants)
    seats = [{"occupant": who, "score": score} for who, score in zip(players, scores, strict=True)]
    table = {"mode": "MODE_LEISURE", "status": "TABLE_STATUS_BETWEEN_GAMES"}
    game = {"seat": 0, "landlord": 0, "rules": {"base_stake": stake}, "multiplier": multiplier}
    return {
        "table": table | {"seats": seats, "games_played": 1},
        "game": game | {"outcome": outcome},
        "seat": 0,
        "aids": AIDS,
        "played_by": players,
        "may_play_again": True,
        "proof": {},
    }


def in_coin_room(view):
    """Returns the view as it would be in a coin room, whose house bots have names."""
    seats = [dict(seat) for seat in view["table"]["seats"]]
    seats[0]["purse"] = 4_980
    seats[1]["occupant"] = {"name": "小美", "house_level": "BOT_LEVEL_NOVICE", "bot": True}
    room = {"room_id": "play-beginner", "currency": "CURRENCY_PLAY_COINS", "fee": 20}
    view = view | {"table": view["table"] | room | {"seats": seats}}
    if outcome := view["game"].get("outcome"):
        view["table"]["status"] = "TABLE_STATUS_CLOSED"
        view["coin_change"] = outcome["scores"][0] - 20
        view["played_by"] = [seat["occupant"] for seat in seats]
    return view


def stage_knockout(visitor, awaited=(), **entry):
    """Makes up a knockout of 3,000, with the id `staged`. Call it before the first `stage`."""
    prizes = [{"coins": 5000}, {"coins": 500, "places": 9}]
    terms = {"format": "TOURNAMENT_FORMAT_KNOCKOUT", "rounds": 11, "entry_fee": 100}
    tournament = {
        "tournament_id": "staged",
        "name": "Friday cup",
        "status": "TOURNAMENT_STATUS_RUNNING",
        "terms": terms | {"prizes": prizes},
        "entrant_count": 3000,
        "round": 2,
        "awaited": awaited,
        "knockout": {"entrants": 1500, "cut": 750, "tables_playing": 412},
        "entry": {"entrant_number": 2, "place": 1234, "may_withdraw": not entry.get("knocked_out")}
        | entry,
    }

    def standings(route):
        request = route.request.post_data_json
        first = int(request["pageToken"] or 0)
        last = first + request["pageSize"]
        rows = [
            {"rank": rank, "entrant_number": rank, "entrant": {"name": f"P{rank}"}, "score": -rank}
            for rank in range(first + 1, last + 1)
        ]
        page = {"standings": rows, "next_page_token": str(last) if last < 3000 else ""}
        answer_with(route, tournament_pb2.GetStandingsResponse(tournament=tournament, **page))

    def connect(socket):
        state = MessageToJson(tournament_pb2.WatchTournamentResponse(tournament=tournament))
        socket.on_message(lambda text: socket.send(text if text == "{}" else state))

    visitor.page.route("**/GetStandings", standings)
    visitor.page.route_web_socket("**/WatchTournament", connect)


def in_knockout(view):
    """Returns the view as it would be at a table of `stage_knockout`."""
    table = view["table"] | {"mode": "MODE_TOURNAMENT", "contest_id": "staged"}
    return view | {"table": table, "aids": {}}

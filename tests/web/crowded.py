"""Made-up tables and records with the most that a screen may have to show.

Their plays are only for drawing, and need not be legal.
"""

import time

from landlord.rules import Rules, deal_cards
from landlord.rules.wild import readings
from landlord.v1 import convert
from tests.web.scenarios import AIDS, CHAIN

LONG_NAME = "Maximiliana Fairweather-Jones"
WILD = "RANK_TWO"
BIDS = ["CHOICE_DECLINE", "CHOICE_BID_1", "CHOICE_BID_2", "CHOICE_BID_3"]


def soon():
    """A time that no test lasts until, with two digits of minutes to go."""
    return {"seconds": int(time.time()) + 5000}


def players(seat_count, player_id="1"):
    return [
        {"player_id": player_id, "name": LONG_NAME},
        {"house_level": "BOT_LEVEL_SKILLED", "bot": True, "name": "Skilled bot 17"},
        {"player_id": "3", "name": "欧阳修" * 6, "bot": True},
        {"house_level": "BOT_LEVEL_MASTER", "bot": True},
    ][:seat_count]


def _cards(cards):
    return [{"rank": card.rank, "suit": card.suit or 0} for card in cards]


def _deal(seat_count, landlord, plays):
    """Returns the deal, the steps in which each seat plays that many cards, and the hands left."""
    deal = deal_cards(bytes(32), rules=Rules(players=seat_count))
    hands = [sorted(hand + deal.kitty * (seat == landlord)) for seat, hand in enumerate(deal.hands)]
    steps = [
        {"seat": seat, "play": {"kind": "PLAY_KIND_AIRPLANE_SOLOS", "cards": _cards(hand[:size])}}
        for seat, (hand, size) in enumerate(zip(hands, plays, strict=True))
        if size
    ]
    return deal, steps, [_cards(hand[size:]) for hand, size in zip(hands, plays, strict=True)]


def game(*plays, landlord=0, shown=False, **changes):
    """The view of seat 0, on turn. `plays` has the number of cards in each seat's last play."""
    count = len(plays)
    deal, steps, hands = _deal(count, landlord, plays)
    left = [len(hand) for hand in hands]
    rules = {"players": count, "base_stake": 1_000_000}
    game = {
        "phase": "PHASE_PLAYING",
        "rules": rules,
        "seat": 0,
        "landlord": landlord,
        "to_act": [0],
        "choices": ["CHOICE_PASS"],
        "multiplier": 1280,
        "wild": WILD if count < 4 else 0,
        "handicap": 3 if count == 2 else 0,
        "history": steps,
        "hand": hands[0],
        "kitty": _cards(deal.kitty),
        "shown_hands": [{"seat": seat, "cards": hands[seat]} for seat in range(count) if shown],
        "unseen": [card for hand in hands[1:] for card in hand],
        "cards_left": left,
        "cards_to_win": left,
        "to_beat": CHAIN | {"kind": "PLAY_KIND_AIRPLANE_SOLOS"},
        "legal_plays": [CHAIN],
        "doubles": ["CHOICE_SUPER_DOUBLE"] * count,
    }
    seats = [
        {"occupant": who, "score": -1_280_000, "autoplay": seat > 0}
        for seat, who in enumerate(players(count))
    ]
    table = {"mode": "MODE_LEISURE", "status": "TABLE_STATUS_PLAYING", "games_played": 11}
    return {
        "table": table | {"seats": seats, "rules": rules, "series": {"games": 12}},
        "game": game | changes,
        "aids": AIDS,
        "seat": 0,
        "my_turn": True,
        "turn": 9,
        "deadline": soon(),
    }


def bidding():
    """The game for four, with a button for each bid."""
    said = [{"seat": seat, "choice": "CHOICE_DECLINE"} for seat in (1, 2, 3)]
    return game(0, 0, 0, 0, phase="PHASE_BIDDING", choices=BIDS, history=said, kitty=[], doubles=[])


def doubling():
    choices = ["CHOICE_NO_DOUBLE", "CHOICE_DOUBLE", "CHOICE_SUPER_DOUBLE"]
    return game(0, 0, 0, shown=True, phase="PHASE_DOUBLING", choices=choices, to_act=[0, 2])


def stand_in(*plays):
    """A bot plays for seat 0, and seat 1 is on turn."""
    view = game(*plays, shown=True, to_act=[1]) | {"my_turn": False}
    view["table"]["seats"][0]["autoplay"] = True
    return view


def result(*plays):
    """Seat 0 has won a series' game with every factor, and one player would stop."""
    view, count = game(*plays, to_act=[]), len(plays)
    causes = ["ROBS", "SOFT_BOMBS", "HARD_BOMBS", "SPRING", "SHOWN_HAND", "LANDLORD_SUPER_DOUBLED"]
    factors = [{"cause": f"CAUSE_{cause}", "value": 4} for cause in causes]
    payments = [
        {"peasant": seat, "multiplier": 1280, "factors": factors} for seat in range(1, count)
    ]
    payments[0]["factors"] = [*factors, {"cause": "CAUSE_PEASANT_SUPER_DOUBLED", "value": 4}]
    scores = [(count - 1) * 3_280_000] + [-3_280_000] * (count - 1)
    outcome = {"landlord": 0, "landlord_won": True, "spring": True}
    hands = _deal(count, 0, plays)[2]
    view["game"] |= {
        "outcome": outcome | {"payments": payments, "scores": scores},
        "open_hands": [{"cards": hand} for hand in hands],
    }
    view["table"] |= {
        "status": "TABLE_STATUS_BETWEEN_GAMES",
        "private": True,
        "rules": view["table"]["rules"] | {"show_hands": True},
        "series": {
            "games": 12,
            "sheet": [{"game_id": f"{n}", "scores": scores} for n in range(11)],
        },
    }
    view["table"]["seats"][1]["agrees_to_end"] = True
    del view["deadline"]
    ended = {"my_turn": False, "ending": "ENDING_PLAYED_OUT", "may_play_again": True, "proof": {}}
    return view | ended | {"game_id": f"game{count}", "played_by": players(count)}


def waiting(seat_count):
    """The host of a table with a free seat, at which hands may be shown."""
    seats = [{"occupant": who, "show_hand": True} for who in players(seat_count - 1)] + [{}]
    table = {"mode": "MODE_LEISURE", "status": "TABLE_STATUS_WAITING", "private": True}
    table |= {"seats": seats, "rules": {"players": seat_count, "show_hands": True}}
    return {"table": table, "seat": 0, "aids": AIDS, "room_number": "123456"}


def most_readings(naturals):
    """Returns the plays that these cards and four wild cards can be."""
    plays = readings(naturals + "2222", Rules(wild_cards=True), "2")
    return [convert.play_to_proto(play) for play in plays]


def review(player_id, *plays, landlord=0):
    """Returns a record, and a review whose costliest move is the last step, which is seat 0's."""
    count = len(plays)
    deal, steps, _ = _deal(count, landlord, plays)
    steps = [*steps[1:], steps[0]]
    record = {
        "game_id": "staged",
        "rules": {"players": count},
        "players": players(count, player_id),
        "hands": [{"cards": _cards(hand)} for hand in deal.hands],
        "kitty": _cards(deal.kitty),
        "aside": _cards(deal.aside),
        "landlord": landlord,
        "steps": [{"seat": seat, "choice": "CHOICE_DOUBLE"} for seat in range(count)] + steps,
        "outcome": result(*plays)["game"]["outcome"],
        "end_time": {"seconds": 1_800_000_000},
    }
    move = {
        "step_number": len(record["steps"]),
        "step": steps[-1],
        "hand": _cards(deal.hands[0]),
        "to_beat": CHAIN,
        "by_points": True,
        "win_chance": 0.88,
        "expected_points": -1250,
        "better": {"play": steps[-1]["play"], "win_chance": 0.81, "expected_points": 12_500},
    }
    outline = {"trick_starts": [count], "handicap": 3 if count == 2 else 0}
    return {"record": record, "outline": outline}, {"moves": [move], "costliest": [move]}

import re
from functools import partial

from landlord.v1 import lobby_pb2, rules_pb2, table_pb2, tournament_pb2
from landlord_clients.sdk import Client
from landlord_clients.terminal.words import terms
from tests.terminal.screen_player import at_screen
from tests.terminal.typed_moves import puzzle_move


async def test_house_rules_make_a_private_table_that_a_friend_joins_by_its_code(server):
    async with at_screen(server, menu=True) as player, Client(server, name="Bo") as friend:
        await player.opens("Leisure", "New table", "Bidding", "Base stake")
        await player.sees("from 1 to 1,000,000")
        player.types("many")
        await player.sees("Type a whole number")
        await player.opens("Base stake")
        await player.sees("Esc cancels")
        player.types("25")
        await player.sees("Base stake +25")
        await player.clicks("Create the table")
        table = await friend.join_table((await player.sees(r"Invite code (\w+)"))[1])
        place = table.view.table
        assert place.private
        assert (place.rules.base_stake, place.rules.bidding) == (25, rules_pb2.BIDDING_POINTS)
        await player.clicks("Add a bot")
        await player.sees("(?s)points bidding, stake 25.*17 cards")


async def test_an_open_table_is_joined_from_the_list_and_its_seat_is_given_back(server):
    async with Client(server, name="Host") as host, at_screen(server, menu=True) as player:
        table = await host.create_table()
        await player.opens("Leisure", "Join")
        await player.sees("Invite code or room number:")
        player.types("nonsense")
        await player.sees("no such table")
        await player.opens("Open tables", "Host")
        await player.sees("2 of 3 seats")
        player.press("escape")
        await player.clicks("Stay")
        await player.sees("2 of 3 seats")
        player.press("escape")
        await player.sees("you give up your seat")
        await player.clicks("Leave the table")
        await player.sees("Host +standard")
        await table.leave()


async def test_a_quick_match_is_filled_with_bots_of_the_chosen_level(server):
    async with at_screen(server, menu=True, bots="master") as player:
        await player.opens("Leisure", "Level of the bots")
        await player.sees("Level of the bots +Novice")
        await player.opens("Quick match")
        await player.sees("Novice bot 2.*Novice bot 1|Novice bot 1.*Novice bot 2")


async def test_the_rated_queue_can_be_left(server):
    async with at_screen(server, menu=True) as player:
        await player.opens("Competition", "Rated game(?= +Wait)")
        await player.sees("Looking for a table")
        player.press("escape")
        await player.sees("Leaderboard")
        asking = lobby_pb2.GetTicketRequest(queue=lobby_pb2.QUEUE_RATED)
        ticket = (await player.client.call(asking, lobby_pb2.GetTicketResponse)).ticket
        assert ticket.status == lobby_pb2.TICKET_STATUS_LEFT


async def test_a_rated_game_reaches_the_leaderboard_the_profile_and_the_history(server):
    async with at_screen(server, menu=True, name="[red]Rae") as player:
        await player.opens("Competition", "Rated game against bots")
        await player.has_turn()
        player.press("tab")
        await player.sees("This table has no hints")
        await player.hands_over()
        rating = f"{(await player.client.profile()).rating.value:.0f}"
        await player.sees(f"Your rating is {rating}")
        player.press("escape")
        await player.opens("Leaderboard")
        await player.sees(rf"• +\d+ +\[red\]Rae +{rating}\? +1")
        player.press("escape", "escape")
        await player.opens("Profile")
        await player.sees(f"Rating {rating} · rated games: 1")
        await player.clicks("Change your name")
        await player.sees("Name, of up to 32 characters:")
        player.types("  ")
        await player.sees("A name cannot be blank")
        await player.clicks("Change your name")
        await player.sees("Name, of up to 32 characters:")
        player.types("Ray")
        await player.sees("│ +Ray ")
        await player.clicks("History")
        await player.sees(rf"Rated game +Skilled bot, .* +(won|lost) +[+-]\d+ +{rating}")
        player.press("enter")
        await player.sees("(?s)Record · Rated game.*You +dealt .*Kitty")


async def test_a_set_of_deals_resumes_between_deals_and_ends_in_standings(server):
    async with at_screen(server, menu=True, bots="novice") as player:
        await player.opens("Competition", "A set of deals", "Deals")
        await player.sees("from 1 to 10")
        player.types("2")
        await player.sees("Deals +2")
        player.press("c")
        first = await player.hands_over()
    async with at_screen(server) as player:
        second = await player.hands_over()
        assert first.game_id != second.game_id
        player.press("enter")
        await player.sees("Finished")
        tournament = await player.client.watch_tournament(tournament_id=first.table.contest_id)
        (mine,) = (one for one in await tournament.standings() if one.entrant.name == "Ann")
        await player.sees(rf"• +{mine.rank} +Ann +{mine.matchpoints:.1f}")
        player.press("r")
        await player.sees(r"(?s)Deal 1.*\) You")
        player.press("n")
        await player.sees("Deal 2")


async def test_an_entrant_is_seated_at_each_deal_of_a_tournament_without_asking(server):
    async with Client(server) as organiser, at_screen(server, menu=True) as player:
        terms = tournament_pb2.TournamentTerms(rounds=1, min_entrants=6, break_time={})
        tournament = await organiser.create_tournament("[b]Spring cup", terms, open_to_all=True)
        await player.opens("Competition", "Tournaments", re.escape("[b]Spring cup"))
        await player.sees(re.escape("╭─ [b]Spring cup"))
        await player.clicks("Join")
        await player.sees("Withdraw")
        await tournament.start()
        await player.has_turn()
        first = player.view.table.table_id
        player.press("f3")
        await player.until(lambda: player.view and player.view.table.table_id != first)
        assert player.view.table.contest_id == tournament.id


async def test_an_organiser_sees_who_registers_and_removes_one(server):
    async with Client(server, name="Bo") as bo, at_screen(server, menu=True) as player:
        await player.opens("Competition", "Tournaments")
        await player.clicks("Create")
        await player.sees("Open to new guests")
        await player.clicks("Wild cards")
        await player.sees("Wild cards +yes")
        player.press("c")
        await player.sees("Open for registration · Wild cards")
        entered = await bo.join_tournament((await player.sees(r"Invite code (\w{12})"))[1])
        assert entered.state.terms.rules.wild_cards
        await player.clicks("Remove an entrant")
        await player.sees("They cannot enter again")
        await player.opens("Bo")
        async for standings in entered.watch():
            if len(standings) == 1:
                break
        assert not entered.state.HasField("entry")


async def test_a_ladder_game_counts_towards_the_match(server):
    async with at_screen(server, menu=True) as player:
        await player.opens("Master", "Ladder")
        await player.sees("(?s)open.*locked")
        player.press("2")
        await player.sees("(?m)^ [A-Z].*\\. *$")
        player.press("1")
        view = await player.hands_over()
        assert view.table.mode == table_pb2.MODE_LADDER
        score = "1–0" if view.game.outcome.scores[view.seat] > 0 else "0–1"
        await player.sees(f"The match stands at {score}")
        player.press("escape")
        await player.sees(f"{score} +open")
        player.press("1")
        await player.has_turn()
        player.types("leave")
        await player.sees("Wins needed")
        player.press("escape")
        await player.opens("Reviews")
        await player.sees("Ladder .* gave up")


async def test_a_puzzle_is_failed_tried_again_and_solved(server):
    async with at_screen(server, menu=True) as player:
        puzzle, following, *_ = await player.client.puzzles()
        await player.opens("Master", "Puzzles")
        await player.sees("Solved: 0 of")
        player.press("enter")
        await player.plays_on(partial(puzzle_move, puzzle, winning=False))
        await player.sees("There was a way to win")
        failed = player.view.game_id
        await player.clicks("Try again")
        await player.until(lambda: player.view and player.view.game_id not in ("", failed))
        await player.plays_on(partial(puzzle_move, puzzle, winning=True))
        await player.sees("Solved! That makes 1")
        solved = player.view.game_id
        await player.clicks("Review")
        await player.sees("(?s)Review · Puzzle 1 .*Try again")
        player.press("t")
        await player.until(lambda: player.view and player.view.game_id not in ("", solved))
        assert player.view.table.contest_id == puzzle.puzzle_id
        await player.plays_on(partial(puzzle_move, puzzle, winning=True))
        await player.clicks("Next puzzle")
        await player.until(
            lambda: player.view and player.view.table.contest_id == following.puzzle_id
        )
        await player.sees("lead any play")
        player.press("escape")
        await player.sees("Solved: 1 of")
        player.press("escape")
        await player.opens("Reviews")
        await player.sees("History")
        player.press("1", "r", "t")
        await player.until(lambda: player.view and player.view.table.contest_id == puzzle.puzzle_id)


async def test_a_series_keeps_a_sheet_resumes_between_games_and_ends_by_agreement(server):
    async with at_screen(server, menu=True, size=(80, 40), name="Sam") as player:
        await player.opens("Leisure", "New table")
        for label, shown in ("House bots", "1"), ("House bots", "2"), ("Games in the series", "3"):
            await player.clicks(label)
            await player.sees(f"{label} +{shown}")
        player.press("c")
        await player.sees("Game 1 of 3")
        await player.hands_over()
        score = terms.score(player.view.game.outcome.scores[player.view.seat])
        await player.sees("Next game")
    async with at_screen(server, name="Sam") as player:
        await player.sees("Next game")
        player.types("end")
        await player.sees("The series is over, as you all agreed")
        await player.clicks("Sheet")
        await player.sees(rf"(?s)You .*│ 1 +{re.escape(score)} .*│ Total +{re.escape(score)} ")

from landlord.coach.exercises import MIN_EXERCISE_HARM
from landlord.rules import Phase, Play
from landlord.v1.convert import view_from_proto
from landlord_clients.terminal.words import terms
from tests.terminal.screen_player import at_screen


def careless_move(view):
    """Returns the last play on offer, which is often a poor one, or else the first choice."""
    game = view_from_proto(view.game)
    moves = game.legal_moves()
    plays = [move for move in moves if isinstance(move, Play)]
    return str(plays[-1] if plays and game.phase is Phase.PLAYING else moves[0])


async def gives_an_exercise(client, game_id):
    review = await client.review(game_id)
    return any(move.harm >= MIN_EXERCISE_HARM for move in review.costliest)


async def fills(player, label, typed):
    await player.clicks(label)
    await player.sees("Esc cancels")
    player.types(typed)


async def test_a_position_is_typed_in_refused_with_its_cause_and_then_explained(server):
    async with at_screen(server, menu=True) as player:
        await player.opens("Master", "Analyse a position")
        await fills(player, "Your cards", "3 k k")
        await player.sees("Your cards +3KK")
        await fills(player, "Peasant 1 holds", "1")
        await player.sees("Peasant 1 holds +1 ")
        await fills(player, "Cards played before", "kkk")
        await player.sees("before +KKK")
        player.press("a")
        await player.sees("There are 5 of K, but the deck has 4")
        await fills(player, "Cards played before", "-")
        await player.sees("before +- ")
        player.press("a")
        await player.sees(r"(?s)1  K K +\d+%.*It can let the next player go out")
        player.press("2")
        await player.sees(r"(?s)Best: K K \(pair.*It leaves: 3 .*Likely next: .*Or: K \(solo")


async def test_a_game_is_explained_taken_back_played_on_and_comes_back_as_exercises(server):
    async with at_screen(server, bots="novice") as player:
        await player.plays_on(careless_move)
        while not await gives_an_exercise(player.client, ended := player.view.game_id):
            player.types("again")
            await player.until(lambda: player.view.game_id != ended)
            await player.plays_on(careless_move)
        await player.clicks("Review")
        await player.sees("Win chance")
        player.press("1", "a")
        await player.sees(r"(?s)Analysis.*\(played\)")
        player.press("escape", "p")
        await player.sees("counts for nothing")
        player.press("c")
        await player.sees("Leisure · Practice")
        await player.has_turn()
        before = player.view
        player.types("why")
        await player.sees(r"(?s)╭─ Why.*Hint: ")
        player.press("escape")
        await player.until(lambda: player.view)
        player.types(careless_move(before))
        await player.has_turn(after=before.turn)
        player.types("undo")
        await player.until(lambda: player.view.practice.take_backs)
        assert player.view.game.history == before.game.history
        player.types("leave")
    async with at_screen(server, menu=True) as player:
        await player.opens("Master", "Your weaknesses")
        await player.sees("(?is)leading.*following")
        player.press("e")
        await player.sees("0 solved")
        exercise, *_ = (await player.client.exercises()).exercises
        point = exercise.point
        player.press("1", "a")
        await player.sees("Esc cancels")
        review = await player.client.review(point.game_id)
        (best,) = (move.better for move in review.moves if move.step_number == point.steps + 1)
        player.types(terms.brief_move(best.play, best.move.choice, ()))
        await player.sees("Right!")
        player.press("escape")
        await player.sees("1 solved")

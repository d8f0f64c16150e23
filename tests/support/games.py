"""Sets up tables and plays at them, through the API of an in-process engine."""

from collections import Counter

from landlord.rules import Choice
from landlord.v1 import convert, game_pb2
from landlord_clients.ai import load_bot


async def fill_table(engine, **table):
    """Fills a new table. Returns its id, and its players in the order of their seats."""
    players = [await engine.sign_in("Ann")]
    view = (await players[0].CreateTable(**table)).view
    for name in ("Bo", "Cy", "Di")[: len(view.table.seats) - 1]:
        players.append(await engine.sign_in(name))
        await players[-1].JoinTable(invite_code=view.invite_code)
    return view.table.table_id, players


async def view_of(player, table_id, **fields):
    return (await player.GetView(table_id=table_id, **fields)).view


async def on_turn(table_id, players):
    """Returns the first of these players who must move, and their view, or else `(None, view)`."""
    for player in players:
        view = await view_of(player, table_id)
        if view.my_turn:
            return player, view
    return None, view


async def make_move(player, view, move, **fields):
    """Makes a move with the unary call for its kind."""
    fields = {"table_id": view.table.table_id, "turn": view.turn} | fields
    if move is Choice.PASS:
        return await player.Pass(**fields)
    if not isinstance(move, Choice):
        return await player.Play(text=getattr(move, "declared", move), **fields)
    call = player.Double if view.game.phase == game_pb2.PHASE_DOUBLING else player.Bid
    return await call(choice=convert.choice_to_proto(move), **fields)


async def make_moves(table_id, players, *moves):
    """Makes these moves in turn, and returns the view of the player who moved last."""
    for move in moves:
        view = (await make_move(*await on_turn(table_id, players), move)).view
    return view


def calling_bot(view):
    """Plays as `skilled` does, but always calls, so that no deal is thrown in."""
    return Choice.CALL if Choice.CALL in view.choices() else load_bot("skilled")(view)


async def play_out(engine, table_id, players, bot=calling_bot):
    """Plays the game to its end, including house seats, and returns the last player's view."""
    while True:
        await engine.settle()
        player, view = await on_turn(table_id, players)
        if player is None:
            return view
        await make_move(player, view, bot(convert.view_from_proto(view.game)))


def listed_twice(texts):
    """Returns the fewest cards that make more than one of these plays, or `None`."""
    counts = Counter("".join(sorted(text)) for text in texts)
    return min((text for text, count in counts.items() if count > 1), key=len, default=None)

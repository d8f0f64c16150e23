import pytest

from landlord.formats.v1.lobby_pb2 import Skill, StoredRatedGame
from landlord.players import ratings
from landlord.players.profiles import Profiles
from landlord.store import Key, Ranking, Write
from landlord.tables import EndedGame, TablePlan, house_bot
from landlord.v1 import bot_pb2, convert, table_pb2
from tests.support.games import play_out, view_of
from tests.support.scenarios import account, guests, passing_bot, profile, rated_table


@pytest.fixture(autouse=True)
def established_sooner(monkeypatch):
    assert ratings.GAMES_TO_ESTABLISH == 20
    monkeypatch.setattr(ratings, "GAMES_TO_ESTABLISH", 3)


async def play(engine, players, games=1, winner=None):
    """Rated games, with house bots in any other seats. The others let `winner` win."""
    occupants = [table_pb2.Occupant(player_id=one.player_id, name="A") for one in players]
    occupants += [house_bot(2)] * (3 - len(players))
    for _ in range(games):
        engine.clock.now += 1
        plan = TablePlan(
            invite_code=str(engine.clock.now),
            occupants=occupants,
            mode=table_pb2.MODE_RATED,
            counts=True,
        )

        def bot(view):
            throws = winner and players[view.seat] is not winner
            return view.timeout_move() if throws else passing_bot(view)

        await play_out(engine, (await engine.tables.open(plan)).id, players, bot)


async def rating(player):
    return (await profile(player)).rating


async def board(player):
    return [leader.player.player_id for leader in (await player.ListLeaders()).leaders]


async def test_a_ring_of_fresh_guests_never_rises_above_an_established_player(engine):
    honest, *ring = await guests(engine, 4)
    await play(engine, [honest], 3)
    await play(engine, ring, 12, winner=ring[0])
    pumped, earned = await rating(ring[0]), await rating(honest)
    assert pumped.value > max(earned.value, 1700)
    assert (pumped.provisional, pumped.proven_games, earned.provisional) == (True, 0, False)
    assert (await board(honest))[:2] == [honest.player_id, ring[0].player_id]


async def test_what_fresh_guests_gave_is_gone_once_a_player_is_established(engine):
    cheat, *ring = await guests(engine)
    await play(engine, [cheat, *ring], 12, winner=cheat)
    await play(engine, [cheat], 3)
    earned, games = await rating(cheat), (await cheat.ListGames()).games
    assert not earned.provisional
    *_, last = changes = [game.rating_change for game in reversed(games)]
    assert last.after == pytest.approx(earned.value)
    assert last.before + last.correction + last.game_change == pytest.approx(last.after)
    assert (last.correction < -100, last.game_change > 0) == (True, games[0].won)
    assert not any(change.correction for change in changes[:-1])
    effects = [table_pb2.RATING_EFFECT_PROVISIONAL] * 12 + [table_pb2.RATING_EFFECT_COUNTS] * 3
    assert [change.effect for change in changes] == effects
    assert (earned.value > 1500) <= any(game.won for game in games[:3])
    assert earned.deviation > 100


async def test_fresh_guests_do_not_move_an_established_rating(engine):
    known, *ring = await guests(engine)
    await play(engine, [known], 3)
    before = await rating(known)
    await play(engine, [known, *ring], 3, winner=known)
    await play(engine, [known, ring[0]], 1)
    change = (await known.ListGames()).games[0].rating_change
    assert (await rating(known)).value == before.value == change.before == change.after
    assert (change.effect, change.game_change) == (table_pb2.RATING_EFFECT_NONE, 0)
    assert [(await rating(one)).proven_games for one in ring] == [1, 0]


async def test_a_table_says_how_its_game_counts_and_a_deletion_cannot_change_that(engine):
    member, (known, new) = await account(engine, "u1"), await guests(engine, 2)
    await play(engine, [known], 3)
    table_id = await rated_table(engine, [member, known, new])
    effects = [(await view_of(one, table_id)).rating_effect for one in (member, known, new)]
    assert effects == [
        table_pb2.RATING_EFFECT_PROVISIONAL,
        table_pb2.RATING_EFFECT_NONE,
        table_pb2.RATING_EFFECT_COUNTS,
    ]
    await engine.operator.DeletePlayer(user_id="u1")
    await play_out(engine, table_id, [known, new], passing_bot)
    for player, effect in zip((known, new), effects[1:], strict=True):
        assert (await player.ListGames()).games[0].rating_change.effect == effect


async def test_accounts_and_established_guests_establish_a_newcomer(engine):
    member, (known, new) = await account(engine, "u1"), await guests(engine, 2)
    await play(engine, [known], 3)
    await play(engine, [member, known, new], 3)
    assert not (await rating(new)).provisional
    assert (await rating(member)).proven_games == 0


async def test_a_game_that_was_left_is_rated_but_establishes_nobody(start_engine):
    # With nobody there, a deal that all decline would be void.
    async def bots_that_call(request):
        move = convert.move_to_proto(passing_bot(convert.view_from_proto(request.view)))
        return bot_pb2.RankMovesResponse(suggestions=[{"move": move}])

    engine = await start_engine(bots_that_call)
    ann = await engine.sign_in()
    occupants = [table_pb2.Occupant(player_id=ann.player_id), house_bot(2), house_bot(2)]
    plan = TablePlan(
        invite_code="A", occupants=occupants, away=[0], mode=table_pb2.MODE_RATED, counts=True
    )
    await engine.tables.open(plan)
    await engine.settle()
    assert ((await rating(ann)).games, (await rating(ann)).proven_games) == (1, 0)


async def test_a_game_in_which_the_house_bots_failed_earns_nothing(engine, monkeypatch):
    monkeypatch.setattr(EndedGame, "bots_failed", True)
    ann = await engine.sign_in()
    await play(engine, [ann])
    me, (game,) = await profile(ann), (await ann.ListGames()).games
    assert (me.rating.value, me.rating.games, me.as_landlord.games, me.as_peasant.games) == (
        1500,
        0,
        0,
        0,
    )
    assert not game.HasField("rating_change")


async def as_format_1_left_it(engine, player):
    profiles, store = Profiles(engine.runtime), engine.store
    found = await profiles.load(player.player_id)
    found.stored.ClearField("proven_skill")
    found.stored.ClearField("proven_games")
    await found.save()
    for name in ("all", "people"):
        await store.rank([Ranking(Key("leaders", name), player.player_id, None)])
        await store.rank([Ranking(Key("leaderboard", name), player.player_id, 1500)])
    for game in (await player.ListGames()).games:
        document = await store.load(key := Key("rated-game", game.game_id))
        rated = StoredRatedGame.FromString(document.body)
        old = StoredRatedGame(format_version=1, before=rated.before, after=rated.after)
        await store.commit(Write(key, document, old.SerializeToString()))


async def test_players_rated_in_format_1_are_judged_by_their_kept_games(start_engine):
    old = await start_engine()
    honest, *ring = await guests(old, 4)
    await play(old, [honest], 3)
    await play(old, ring, 12, winner=ring[0])
    before = [await rating(player) for player in (honest, *ring)]
    for player in (honest, *ring):
        await as_format_1_left_it(old, player)
    new = await start_engine()
    assert (await board(honest.on(new)))[:2] == [honest.player_id, ring[0].player_id]
    for player, was in zip((honest, *ring), before, strict=True):
        now = await rating(player)
        assert (now.provisional, now.value) == (was.provisional, pytest.approx(was.value))
    assert not await new.store.count(Key("leaderboard", "all"))


async def test_without_guests_every_game_of_format_1_was_proven(start_engine):
    old = await start_engine(guests=False)
    ann, profiles = await account(old, "u1"), Profiles(old.runtime)
    found = await profiles.load(ann.player_id)
    found.stored.skill.CopyFrom(Skill(mu=1800, sigma=40))
    found.stored.rated_games = 50
    await found.save()
    await old.store.rank([Ranking(Key("leaderboard", "all"), ann.player_id, 1800)])
    me = (await ann.on(await start_engine(guests=False)).ListLeaders()).me.player.rating
    assert (me.value, me.provisional) == (1800, False)

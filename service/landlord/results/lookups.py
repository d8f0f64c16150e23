"""Looks up a player or a match for an operator's support staff."""

import asyncio

from landlord.coins import Coins
from landlord.players import bans
from landlord.players.profiles import Profiles, to_proto
from landlord.results.feed_reader import FeedReader
from landlord.results.matches import games_key
from landlord.results.series import EndedSeries
from landlord.results.settlement import result_of_game
from landlord.tables import Runtime, TableId
from landlord.tables.core.series import MAX_GAMES
from landlord.v1 import admin_pb2


class Lookups:
    def __init__(
        self,
        runtime: Runtime,
        profiles: Profiles,
        series: EndedSeries,
        feed: FeedReader,
        coins: Coins,
    ) -> None:
        self._runtime = runtime
        self._tables = runtime.tables
        self._profiles = profiles
        self._series = series
        self._feed = feed
        self._coins = coins

    async def player(self, player_id: str) -> admin_pb2.LookUpPlayerResponse:
        stored = (await self._profiles.load(player_id)).stored
        return admin_pb2.LookUpPlayerResponse(
            player=to_proto(stored),
            user_id=stored.user_id,
            ban=bans.in_force(stored, self._runtime.clock()),
            tables=[one.stored.table for one in await self._tables.indexes.tables_of(player_id)],
            wallet=await self._coins.peek(player_id),
            card_counter=stored.card_counter,
        )

    async def match(self, table_id: TableId) -> admin_pb2.LookUpMatchResponse:
        table, series = await self._tables.find(table_id), await self._series.find(table_id)
        if series:
            await self._feed.add_names(series)
        listed = await self._runtime.store.ranked(games_key(table_id), MAX_GAMES)
        # The list lacks games that are not settled yet, and all games from format 1.
        sheet = table.stored.table.series.sheet if table else ()
        sheet = series.series.sheet if series else sheet
        game_ids = [game for game, _ in reversed(listed)] + [line.game_id for line in sheet]
        game_ids += [table.table.game_id] if table else []
        games = await asyncio.gather(*map(self._tables.records.find, dict.fromkeys(game_ids)))
        return admin_pb2.LookUpMatchResponse(
            table_id=table_id,
            table=table.stored.table if table else None,
            series=series,
            results=[
                result_of_game(ended, await self._profiles.user_ids(ended.stored.players))
                for ended in games
                if ended
            ],
        )

// The read-only calls of a player's client.
import { BaseClient, type ResponseOf } from "./baseClient";
import type {
  GameRecord,
  GameSummary,
  KindsOfPlay,
  Ladder,
  Leader,
  Leaderboard,
  LedgerEntry,
  Player,
  Puzzle,
  Review,
  RoomStatus,
  TableInfo,
  TournamentInfo,
  Wallet,
} from "./gen/messages";

/** The read-only calls of `Client`, which inherits them. */
export class QueryClient extends BaseClient {
  /**
   * Returns the public tables that have a free seat, newest first. By default they are those of the
   * classic game. `variants` adds the variants, and `players` lists the games to include: `[2, 4]`.
   */
  openTables({ limit = 100, variants = false, players = [3] } = {}): Promise<TableInfo[]> {
    return this.list("ListOpenTables", { variants, players }, ({ tables }) => tables, limit);
  }

  /**
   * Returns the coin rooms for this player's kind of coins, from the cheapest. Each has its `room`,
   * how many are `waiting` and `playing`, and the `coinsNeeded` to enter. With `queues`, returns the
   * queues that are not played for coins instead.
   */
  async rooms({ queues = false } = {}): Promise<RoomStatus[]> {
    return (await this.call("ListRooms"))[queues ? "queues" : "rooms"];
  }

  /** Returns this player's `balance`, its `currency`, and how much of it is `held`. */
  async wallet(): Promise<Wallet> {
    return (await this.call("GetWallet")).wallet;
  }

  /** Returns this player's balance. */
  async coins(): Promise<number> {
    return (await this.wallet()).balance;
  }

  /** Returns the changes of this player's balance, newest first. */
  ledger({ limit = 20 } = {}): Promise<LedgerEntry[]> {
    return this.list("ListLedger", {}, ({ entries }) => entries, limit);
  }

  /** Returns the kinds of play that this server lets players start. It needs no sign-in. */
  async allowed(): Promise<KindsOfPlay> {
    return (await this.call("GetSignInTerms")).allowed;
  }

  /** Returns the tables at which this player sits, newest first. */
  async myTables(): Promise<TableInfo[]> {
    return (await this.call("ListMyTables")).tables;
  }

  /** Returns the record of a game that has ended, which shows every card. */
  async record(gameId: string, inviteCode = ""): Promise<GameRecord> {
    return (await this.call("GetRecord", { gameId, inviteCode })).record;
  }

  /** Returns the record of a game that one of its players has shared. It needs no sign-in. */
  async sharedRecord(shareCode: string): Promise<GameRecord> {
    return (await this.sharedGame(shareCode)).record;
  }

  /** Returns a shared game's `record`, its `outline`, and the `seat` of the sharer. */
  sharedGame(shareCode: string): Promise<ResponseOf<"GetSharedRecord">> {
    return this.call("GetSharedRecord", { shareCode });
  }

  /** Returns a game's record as the contents of a file that `landlord replay` can read. */
  async export(
    gameId: string,
    { format = "text", inviteCode }: { format?: "text" | "json"; inviteCode?: string } = {},
  ): Promise<string> {
    return (await this.call("GetRecord", { gameId, inviteCode, format })).content;
  }

  /** Returns a review of this player's moves in a game that has ended. `explain` adds reasons. */
  async review(gameId: string, { explain = false } = {}): Promise<Review> {
    return (await this.call("ReviewGame", { gameId, explain })).review;
  }

  /** Returns a player's name, results and rating: by default, this player's. */
  async profile(playerId = ""): Promise<Player> {
    return (await this.call("GetPlayer", { playerId })).player;
  }

  /** Returns this player's games, newest first. */
  history({ limit = 20 } = {}): Promise<GameSummary[]> {
    return this.list("ListGames", {}, ({ games }) => games, limit);
  }

  /** Returns the players with the highest ratings. */
  leaders({ limit = 20, only }: { limit?: number; only?: Leaderboard } = {}): Promise<Leader[]> {
    return this.list("ListLeaders", { leaderboard: only }, ({ leaders }) => leaders, limit);
  }

  /**
   * Returns the public tournaments, or with `mine` this player's. Unfinished ones come first.
   * `players` lists the games to include: by default the game for three, or with `mine` every game.
   * `unfinished` leaves out those that are over.
   */
  tournaments({
    limit = 20,
    mine = false,
    unfinished = false,
    players = [] as number[],
  } = {}): Promise<TournamentInfo[]> {
    const request = { mine, unfinished, players };
    return this.list("ListTournaments", request, ({ tournaments }) => tournaments, limit);
  }

  /** Returns the ladder, with this player's progress. */
  async ladder(): Promise<Ladder> {
    return (await this.call("GetLadder")).ladder;
  }

  /** Returns every puzzle, easiest first, with this player's progress. */
  async puzzles(): Promise<Puzzle[]> {
    return (await this.call("ListPuzzles")).puzzles;
  }
}

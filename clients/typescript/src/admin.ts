// `Admin`, the client for an operator's back end.
import { BaseClient, type Fields, type RequestOf, type Servers } from "./baseClient";
import type { Init } from "./codec";
import type { ConnectionOptions } from "./connection";
import type {
  AuditCoinsResponse,
  Ban,
  CreateMatchResponse,
  Ending,
  GameRecord,
  GameSummary,
  IssueTokenResponse,
  LedgerEntry,
  ListResultsResponse,
  LookUpMatchResponse,
  LookUpPlayerResponse,
  OnlinePlayer,
  Player,
  Room,
  RoomStatus,
  TableInfo,
  TableView,
  TournamentInfo,
  Wallet,
  WatchResultsResponse,
} from "./gen/messages";
import type { Stream } from "./stream";
import { Tournament } from "./tournament";

export interface AdminOptions extends ConnectionOptions {
  /** The server's `--admin-key`. Never put it in a game that players download. */
  key: string;
}

/** Identifies a player, by the operator's id for the user or by the engine's. Text is a `userId`. */
export type Who =
  string | { userId: string; playerId?: never } | { playerId: string; userId?: never };

const idOf = (who: Who) => (typeof who === "string" ? { userId: who } : who);

/** A client that calls the server with its admin key. */
export class Admin extends BaseClient {
  constructor(servers: Servers, options: AdminOptions) {
    if (!options?.key) throw new TypeError("Admin needs the server's admin key, as options.key");
    super(servers, options, options.key);
  }

  /** Returns a new `token` for one of the operator's users, and that user's `player`. */
  issueToken(
    userId: string,
    account: { name?: string; bot?: boolean; data?: string } = {},
  ): Promise<IssueTokenResponse> {
    return this.call("IssueToken", { ...account, userId });
  }

  /**
   * Changes what is given, and returns the user's profile. `data` is up to 512 bytes of text that
   * views pass on, such as the address of an avatar. `cardCounter` gives the user that aid.
   */
  async updateAccount(
    userId: string,
    changes: { data?: string; cardCounter?: boolean },
  ): Promise<Player> {
    return (await this.call("UpdateAccount", { ...changes, userId })).player;
  }

  /**
   * Adds coins, or with a negative `amount` takes them, and returns the balance. A `transferId` is
   * applied once, however often it is sent. The player's ledger shows the `note`.
   */
  async addCoins(
    who: Who,
    amount: number,
    transfer: { transferId: string; note?: string },
  ): Promise<number> {
    return (await this.call("AddCoins", { ...transfer, ...idOf(who), amount })).wallet.balance;
  }

  /** Returns a player's `balance`, its `currency`, and how much of it is `held`. */
  async wallet(who: Who): Promise<Wallet> {
    return (await this.call("GetWallet", await this.playerIdOf(who))).wallet;
  }

  /** Returns a player's balance, including what a table or a tournament holds. */
  async coins(who: Who): Promise<number> {
    return (await this.wallet(who)).balance;
  }

  /** Returns the changes of a player's balance, newest first. */
  async ledger(who: Who, { limit = 20 } = {}): Promise<LedgerEntry[]> {
    return this.list("ListLedger", await this.playerIdOf(who), ({ entries }) => entries, limit);
  }

  /** Adds up every player's coins. The result has `addsUp`, and the totals of each currency. */
  audit(): Promise<AuditCoinsResponse> {
    return this.call("AuditCoins");
  }

  /** Creates a coin room, or replaces the whole room that has this id. Returns the room. */
  async setRoom(roomId: string, room: Omit<Init<Room>, "roomId"> = {}): Promise<Room> {
    return (await this.call("SetRoom", { room: { ...room, roomId } })).room;
  }

  /** Deletes a coin room. Its games in progress are played to their end. */
  async deleteRoom(roomId: string): Promise<void> {
    await this.call("DeleteRoom", { roomId });
  }

  /** Returns every coin room with its counts, or with `queues` the other queues. */
  async rooms({ queues = false } = {}): Promise<RoomStatus[]> {
    return (await this.call("ListRooms"))[queues ? "queues" : "rooms"];
  }

  /** Returns the tables that have not closed, newest first: all of them, or one room's. */
  liveTables({ roomId = "", limit = 100 } = {}): Promise<TableInfo[]> {
    return this.list("ListLiveTables", { roomId }, ({ tables }) => tables, limit);
  }

  /** Returns the players who are online, or those who wait or sit in one room. */
  onlinePlayers({ roomId = "", limit = 100 } = {}): Promise<OnlinePlayer[]> {
    return this.list("ListOnlinePlayers", { roomId }, ({ players }) => players, limit);
  }

  /** Creates a tournament, whose `terms` may have an `entryFee` and `prizes`. */
  async createTournament(
    request: Omit<Fields<"CreateTournament">, "join"> = {},
  ): Promise<Tournament> {
    return new Tournament(this, (await this.call("CreateTournament", request)).tournament);
  }

  /** Returns any tournament, to follow, start or cancel it. */
  async tournament(tournamentId: string): Promise<Tournament> {
    return new Tournament(this, (await this.call("GetTournament", { tournamentId })).tournament);
  }

  /** Returns the tournaments that the admin key created. Unfinished ones come first. */
  tournaments({ limit = 20 } = {}): Promise<TournamentInfo[]> {
    return this.list("ListTournaments", { mine: true }, ({ tournaments }) => tournaments, limit);
  }

  /** Enters a user, who pays any fee. Returns the tournament, with the user's `entry`. */
  async enterTournament(tournamentId: string, userId: string): Promise<TournamentInfo> {
    return (await this.call("JoinTournament", { tournamentId, userId })).tournament;
  }

  /** Withdraws a user. Their fee is returned if the tournament has not started. */
  async withdrawFromTournament(tournamentId: string, userId: string): Promise<void> {
    await this.call("LeaveTournament", { tournamentId, userId });
  }

  /** Makes all of a player's tokens invalid. */
  async revokeTokens(who: Who): Promise<void> {
    await this.call("RevokeTokens", idOf(who));
  }

  /** Deletes a player's tokens, profile, history, rating, coins, seats and name. */
  async deletePlayer(who: Who): Promise<void> {
    await this.call("DeletePlayer", idOf(who));
  }

  /** Bans a player until `endTime`, or until `unban`. The player sees the `reason`. */
  async ban(who: Who, ban: Ban): Promise<void> {
    await this.call("BanPlayer", { ...idOf(who), ban });
  }

  /** Removes a player's ban, if there is one. */
  async unban(who: Who): Promise<void> {
    await this.call("UnbanPlayer", idOf(who));
  }

  /** Returns a `player` with their `userId`, `wallet`, any `ban`, and the `tables` where they sit. */
  player(who: Who): Promise<LookUpPlayerResponse> {
    return this.call("LookUpPlayer", idOf(who));
  }

  /** Returns a player's games, newest first. A `limit` of `Infinity` returns them all. */
  async games(who: Who, { limit = 20 } = {}): Promise<GameSummary[]> {
    return this.list("ListGames", await this.playerIdOf(who), ({ games }) => games, limit);
  }

  /** Returns a match's `results`, its `table` if that still exists, and an ended `series`. */
  match(matchId: string): Promise<LookUpMatchResponse> {
    return this.call("LookUpMatch", { matchId });
  }

  /** Returns any table as a spectator sees it. */
  async view(tableId: string): Promise<TableView> {
    return (await this.call("GetView", { tableId })).view;
  }

  /** Returns the record of any game that has ended, with its `matchId` and `userIds`. */
  async record(gameId: string): Promise<GameRecord> {
    return (await this.call("GetRecord", { gameId })).record;
  }

  /** Creates a table with assigned `seats`, for one game or a series of `games`. */
  createMatch(request: RequestOf<"CreateMatch">): Promise<CreateMatchResponse> {
    return this.call("CreateMatch", request);
  }

  /** Closes a table, and returns the reason why its last game ended. */
  async voidTable(table: { tableId: string } | { matchId: string }): Promise<Ending> {
    return (await this.call("VoidTable", table)).ending;
  }

  /** Returns the page of the results feed that follows `cursor`, and the next `cursor`. */
  results(cursor = ""): Promise<ListResultsResponse> {
    return this.call("ListResults", { cursor });
  }

  /** Gives pages of the results feed without end: one at once, and then more as games end. */
  watchResults(cursor = ""): Stream<WatchResultsResponse> {
    return this.stream("WatchResults", { cursor });
  }

  private async playerIdOf(who: Who): Promise<{ playerId: string }> {
    return { playerId: (await this.player(who)).player.playerId };
  }
}

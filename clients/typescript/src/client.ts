// `Client`, which acts as one player.
import type { Fields, RequestOf, Servers } from "./baseClient";
import { CoachClient } from "./coach";
import type { ConnectionOptions } from "./connection";
import { hasReason } from "./errors";
import type {
  BotLevel,
  GetPlayerResponse,
  Player,
  Queue,
  SignInResponse,
  TableView,
  TournamentInfo,
} from "./gen/messages";
import { layoutOf } from "./layout";
import { type LoginStorage, loadToken, loginKey, saveToken } from "./login";
import { QueueWait, type WaitOptions } from "./queue";
import { secretBytes } from "./runtime";
import { Table, type TableOptions } from "./table";
import { Tournament } from "./tournament";

export interface ClientOptions extends ConnectionOptions, TableOptions {}

export interface SignInOptions {
  /** Signs in as the player who has this token, such as one from `Admin.issueToken`. */
  token?: string | undefined;
  /** Saves a new guest's token here, and signs in with it the next time. */
  storage?: LoginStorage | undefined;
  /** The name of a new guest. By default the server makes one up. */
  name?: string | undefined;
  /** Marks a new guest as a program. */
  bot?: boolean | undefined;
}

export interface QuickMatchOptions extends WaitOptions {
  /** The level of the house bots that take the free seats. Default: skilled. */
  level?: BotLevel | undefined;
  /** Selects the game for 2, 3 or 4 players. Default: 3. */
  players?: number | undefined;
  /** Each variant of the game for three has its own queue. */
  variant?: Exclude<Queue, "" | "quick" | "rated" | "two_players" | "four_players"> | undefined;
  showHand?: boolean | undefined;
}

const LAYOUT_QUEUES: Record<number, Queue> = { 2: "two_players", 4: "four_players" };

function queueFor({ players, variant }: QuickMatchOptions): Queue {
  const queue = LAYOUT_QUEUES[layoutOf({ players }).players];
  if (queue && variant) {
    throw new TypeError(`no queue has ${variant} for ${players} players: use findTable`);
  }
  return queue ?? variant ?? "quick";
}

/** A client that acts as one player. Call `signIn` first, and `close` when you have finished. */
export class Client extends CoachClient {
  /** The player who signed in. */
  player: Player | undefined;
  private readonly waits = new Set<QueueWait>();

  constructor(
    servers: Servers,
    private readonly options: ClientOptions = {},
  ) {
    super(servers, options, "");
  }

  /**
   * Signs in with `token` if there is one, and otherwise with the token saved in `storage`. If there
   * is neither, or the server no longer knows the saved token, it creates a guest.
   */
  async signIn(options: SignInOptions = {}): Promise<Player> {
    // The message does not show the argument, which may be a token.
    if (typeof options !== "object") throw new TypeError("signIn takes { name } or { token }");
    const { token, storage, name, bot } = options;
    if (token === "") throw new TypeError("the token is empty: leave it out to create a guest");
    if (token) return this.useToken(token);
    const key = loginKey(this.connection.replicas.urls);
    const saved = storage && (await loadToken(storage, key));
    try {
      if (saved) return await this.useToken(saved);
    } catch (error) {
      if (!hasReason(error, "TOKEN_INVALID")) throw error;
    }
    // Anyone who guesses this id gets the same token, so only a secret one is sent at full length.
    const request = { name, bot, requestId: await secretBytes(this.connection.runtime) };
    const guest = await this.connection.call<SignInResponse>("SignIn", request, "");
    this.token = guest.token;
    this.player = guest.player;
    if (storage) await saveToken(storage, key, guest.token);
    return guest.player;
  }

  /** Changes a guest's name. */
  async rename(name: string): Promise<void> {
    this.player = (await this.call("RenamePlayer", { name })).player;
  }

  /** Deletes this guest permanently, with their history and coins. The token stops working. */
  async deleteGuest(): Promise<void> {
    try {
      await this.call("DeleteGuest");
    } catch (error) {
      // That is the answer to a retry, if the first attempt succeeded.
      if (!hasReason(error, "TOKEN_INVALID")) throw error;
    }
    this.player = undefined;
  }

  /**
   * Creates a table and seats the player there, with house bots of the levels in `bots`.
   * `roomNumber` makes a private table that friends can also join by `view.roomNumber`.
   */
  async createTable(request: Fields<"CreateTable"> = {}): Promise<Table> {
    return this.follow(
      await this.call("CreateTable", {
        ...request,
        private: request.private ?? request.roomNumber,
      }),
    );
  }

  /** Takes a free seat, or returns to the player's own. `inviteCode` may be a room number. */
  async joinTable(request: Fields<"JoinTable">): Promise<Table> {
    return this.follow(await this.call("JoinTable", request));
  }

  /** Joins the open table where a game is most likely to start, or creates a table. */
  async findTable(request: Fields<"FindTable"> = {}): Promise<Table> {
    return this.follow(await this.call("FindTable", request));
  }

  /** Follows a table without taking a seat. A player who sits there gets their seat's view. */
  async watchTable({ tableId, inviteCode = "" }: Fields<"GetView">): Promise<Table> {
    if (tableId) return Table.open(this, this.options, { tableId, inviteCode });
    return this.follow(await this.call("GetView", { inviteCode }), inviteCode);
  }

  /** Waits in a queue for a leisure table. `leaveQueue` ends the wait. */
  async quickMatch(options: QuickMatchOptions = {}): Promise<Table> {
    const { level, showHand } = options;
    return this.wait({ queue: queueFor(options), botLevel: level, showHand }, options);
  }

  /** Waits in the queue for one rated game, or returns to the rated game in progress. */
  ratedMatch(options: WaitOptions & { allowHouseBots?: boolean } = {}): Promise<Table> {
    return this.wait({ queue: "rated", allowHouseBots: options.allowHouseBots }, options);
  }

  /**
   * Waits in a room's queue for one game, or returns to the room's game in progress. Call it again
   * for the next game. Throws `NOT_ENOUGH_COINS` if the player cannot afford the room.
   */
  roomMatch(roomId: string, options: WaitOptions & { showHand?: boolean } = {}): Promise<Table> {
    return this.wait({ roomId, showHand: options.showHand }, options);
  }

  /**
   * Ends the wait of `quickMatch`, `ratedMatch` or `roomMatch`, which then throws `CANCELLED`. If a
   * table was found first, the game counts, and so the wait returns that table instead.
   */
  async leaveQueue(): Promise<void> {
    await Promise.all(Array.from(this.waits, (wait) => wait.leave()));
  }

  /** Starts the next game on a rung of the ladder: by default, the highest unlocked rung. */
  async startLadderGame(request: Fields<"StartLadderGame"> = {}): Promise<Table> {
    return this.follow(await this.call("StartLadderGame", request));
  }

  /** Starts a puzzle: by default, the easiest one that the player has not solved. */
  async startPuzzle(request: Fields<"StartPuzzle"> = {}): Promise<Table> {
    return this.follow(await this.call("StartPuzzle", request));
  }

  /** Starts a practice game against house bots, from a `point` of an ended game. */
  async playOn(request: Fields<"PlayOn">): Promise<Table> {
    return this.follow(await this.call("PlayOn", request));
  }

  /** Creates a tournament, which this player organises. `join` also enters it. */
  async createTournament(request: Fields<"CreateTournament"> = {}): Promise<Tournament> {
    return this.openTournament(await this.call("CreateTournament", request));
  }

  /** Enters a tournament, or returns to one that the player has entered. */
  async joinTournament(request: Fields<"JoinTournament">): Promise<Tournament> {
    return this.openTournament(await this.call("JoinTournament", request), request.inviteCode);
  }

  /** Follows a tournament without entering it. */
  async watchTournament(request: Fields<"GetTournament">): Promise<Tournament> {
    return this.openTournament(await this.call("GetTournament", request), request.inviteCode);
  }

  /** Shares one of this player's games, and returns the code that `sharedRecord` takes. */
  async share(gameId: string): Promise<string> {
    return (await this.call("ShareGame", { gameId })).shareCode;
  }

  private async useToken(token: string): Promise<Player> {
    const { player } = await this.connection.call<GetPlayerResponse>("GetPlayer", {}, token);
    this.token = token;
    this.player = player;
    return player;
  }

  private follow({ view }: { view: TableView }, code = ""): Promise<Table> {
    const { table, cursor, inviteCode } = view;
    const start = { tableId: table.tableId, cursor, inviteCode: inviteCode || code };
    return Table.open(this, this.options, start);
  }

  private async wait(request: RequestOf<"JoinQueue">, { onTicket }: WaitOptions): Promise<Table> {
    const wait = new QueueWait(this, request, onTicket);
    this.waits.add(wait);
    const tableId = await wait.run().finally(() => this.waits.delete(wait));
    return this.watchTable({ tableId });
  }

  private openTournament({ tournament }: { tournament: TournamentInfo }, inviteCode?: string) {
    return new Tournament(this, tournament, inviteCode, (tableId) => this.joinTable({ tableId }));
  }
}

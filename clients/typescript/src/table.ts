// `Table`, through which a player or spectator follows a table and acts at it.
import type { BaseClient, RequestOf, ResponseOf } from "./baseClient";
import type { Init } from "./codec";
import { checkDeal, type DealFindings, faultsOf } from "./deal/check";
import { DealObserver, type DealStore } from "./deal/observations";
import { cancelled, fromRefusal, hasReason, LandlordError, type Reason } from "./errors";
import type {
  BotLevel,
  Calls,
  Emote,
  GameView,
  Play,
  Reading,
  Receipt,
  SessionRequest,
  Suggestion,
  TableView,
} from "./gen/messages";
import { Inbox } from "./inbox";
import { type AnyCards, type AnyMove, playToCards, toCards, toMove, unaryMove } from "./moves";
import { guessableBytes, newRequestId, secretBytes } from "./runtime";
import { TableStream, type TableUpdate } from "./tableStream";

export interface TableOptions {
  /** Whether each view lists the legal plays. Default: true. */
  legalPlays?: boolean | undefined;
  /** Whether each view lists the cards not yet seen, for a card counter. Default: false. */
  unseen?: boolean | undefined;
  /** Whether a deal that fails its check makes the table throw `UNFAIR_DEAL`. Default: true. */
  throwOnUnfairDeal?: boolean | undefined;
  /** Where to keep what was seen of each deal, so that it outlasts a restart. Default: memory. */
  dealStore?: DealStore | undefined;
}

/** Chooses a move, given all that the seat can see. */
export type Bot = (game: GameView, view: TableView) => AnyMove | PromiseLike<AnyMove>;

/** The refusals that only mean that the table has moved on. Its next update shows how. */
const TOO_LATE: Reason[] = [
  "STALE_TURN",
  "NOT_YOUR_TURN",
  "GAME_OVER",
  "NO_GAME",
  "TABLE_CLOSED",
  "GAME_IN_PROGRESS",
  "NOT_SEATED",
];
/** A page of this many plays is under 64 KiB, because even a play of 33 cards is under 900 bytes. */
const PLAYS_PER_PAGE = 70;

const turnKey = ({ gameId, turn }: Pick<TableView, "gameId" | "turn">) => `${gameId}/${turn}`;

/**
 * A table, as one player or spectator sees it. Get one from a method of `Client`.
 *
 * Read its updates with `for await`. The first is there at once, and the loop ends when the table
 * closes. If you leave the loop, the next loop continues from the same place.
 */
export class Table implements AsyncIterable<TableUpdate> {
  /** The view of the last update that was read. */
  view!: TableView;
  private readonly token: string;
  private readonly unread = new Inbox<TableUpdate>();
  private readonly stream: TableStream;
  private readonly deals: DealObserver;
  private readonly opened: Promise<void>;
  private readonly ended: Promise<void>;
  private onFirstUpdate = () => {};
  private failure: unknown;
  private lastMovedTurn = "";
  /** The game that was seen in progress, and whose deal has yet to be checked. */
  private uncheckedGame = "";
  private checked?: { gameId: string; findings: DealFindings };

  private constructor(
    private readonly client: BaseClient,
    private readonly options: TableOptions,
    start: { tableId: string; inviteCode?: string; cursor?: string },
  ) {
    const { legalPlays = true, unseen = false, dealStore } = options;
    const watch = { ...start, options: { legalPlays, unseen, smallMessages: true } };
    this.token = client.token;
    this.deals = new DealObserver(dealStore);
    this.stream = new TableStream(client.connection, this.token, watch, (update) =>
      this.receive(update),
    );
    this.opened = new Promise((resolve) => {
      this.onFirstUpdate = resolve;
    });
    this.ended = this.stream.run().then(
      () => this.unread.end(),
      (error) => this.stop(error),
    );
  }

  /** Opens a table's stream, and waits for its first update. @internal */
  static async open(
    client: BaseClient,
    options: TableOptions,
    start: { tableId: string; inviteCode?: string; cursor?: string },
  ): Promise<Table> {
    const table = new Table(client, options, start);
    await Promise.race([table.opened, table.ended]);
    if (!table.view) throw table.failure;
    return table;
  }

  get id(): string {
    return this.view.table.tableId;
  }

  /** Whether the stream is open. It is false while the stream is being resumed. */
  get connected(): boolean {
    return this.stream.connected;
  }

  /** The result of each fairness check, once the game in `view` has ended and been checked. */
  get dealFindings(): DealFindings | undefined {
    return this.checked?.gameId === this.view.gameId ? this.checked.findings : undefined;
  }

  /** Whether the game in `view` has ended, and its deal has passed the fairness check. */
  get dealChecked(): boolean {
    return !!this.dealFindings && !faultsOf(this.dealFindings).length;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<TableUpdate, void, undefined> {
    for (let update = await this.unread.take(); update; update = await this.unread.take()) {
      this.view = update.view;
      if (update.resync) this.lastMovedTurn = "";
      if (turnKey(this.view) === this.lastMovedTurn) this.view.myTurn = false;
      yield update;
    }
  }

  /**
   * Makes a move, such as `"pass"`, `"334455"`, a list of cards or one of `legalPlays`.
   *
   * The request names the turn in `view`, or `turn` if given, so the move can never be applied to a
   * later turn. `reading` says which play is meant, if wild cards allow several.
   */
  async move(
    move: AnyMove,
    { turn = this.view.turn, reading }: { turn?: number; reading?: Reading | undefined } = {},
  ): Promise<Receipt> {
    const message = { ...toMove(move) };
    if (reading) message.reading = { kind: reading.kind, rank: reading.rank };
    const [method, fields] = unaryMove(message);
    const answer = await this.send({ move: { turn, move: message } }, method, { turn, ...fields });
    const receipt = answer.receipt as Receipt;
    this.lastMovedTurn = turnKey({ gameId: receipt.gameId, turn });
    return receipt;
  }

  /** Lets `bot` play the current game, or else the next one, and returns the final view. */
  async playGame(bot: Bot): Promise<TableView> {
    let endedBefore = this.view.game?.toAct.length ? "" : this.view.gameId;
    if (!this.unread.size) await this.letBotAct(bot);
    for await (const { view } of this) {
      // If the store loses writes, a game that had ended may be played again.
      if (view.game?.toAct.length) endedBefore = "";
      if (view.ending && view.gameId !== endedBefore) return view;
      if (!this.unread.size) await this.letBotAct(bot);
    }
    throw (
      this.failure ??
      new LandlordError("TABLE_CLOSED", "the table has closed", "FAILED_PRECONDITION")
    );
  }

  /** Returns the legal plays that the cards can be on this turn: none, one, or with wilds several. */
  async readings(cards: AnyCards): Promise<Play[]> {
    if (!cards.length) return [];
    const request = { ...this.position(), cards: toCards(cards) };
    return (await this.client.call("Classify", request)).playableReadings;
  }

  /** Returns every legal play, even if the view's list is cut short. That may take many calls. */
  async legalPlays(): Promise<Play[]> {
    const { game, myTurn } = this.view;
    if (!myTurn || game?.phase !== "playing") return [];
    if (this.options.legalPlays !== false && !game.omittedPlays) return game.legalPlays;
    const request = { ...this.position(), hand: toCards(game.hand) };
    return this.client.list("ListPlays", request, ({ plays }) => plays, Infinity, PLAYS_PER_PAGE);
  }

  /** Returns suggested moves for this turn, best first. `explain` adds explanations. */
  async hint({ explain = false } = {}): Promise<Suggestion[]> {
    return (await this.fullHint({ explain })).suggestions;
  }

  /**
   * Returns the `suggestions` of `hint`, and whether their order is `byPoints`. `also` is a legal
   * move that must be among them, to compare with the best.
   */
  fullHint({
    explain,
    also,
  }: {
    explain?: boolean;
    also?: AnyMove | undefined;
  } = {}): Promise<ResponseOf<"GetHint">> {
    return this.call("GetHint", { explain, also: also === undefined ? undefined : toMove(also) });
  }

  /**
   * Takes back this player's last move, if the view has `mayTakeBack`. The game becomes practice. An
   * update with a `takenBack` event then shows the position.
   */
  async takeBack(): Promise<void> {
    await this.call("TakeBack", {});
  }

  /**
   * Asks for another game, which starts when every player has asked. A coin room's table plays only
   * one game, so call `Client.roomMatch` again instead.
   */
  async playAgain(): Promise<void> {
    await this.send({ playAgain: {} }, "PlayAgain", {});
  }

  /** Agrees to end the series after the current game. `false` withdraws the vote. */
  async endSeries(agree = true): Promise<void> {
    await this.call("EndSeries", { withdraw: !agree });
  }

  /** Puts a house bot in `seat`, or by default in any free seat. */
  async addBot(level: BotLevel = "skilled", seat?: number): Promise<void> {
    await this.call("AddBot", { level, seat });
  }

  /** Removes a house bot from its seat, before or between games. */
  async removeBot(seat: number): Promise<void> {
    await this.call("RemoveBot", { seat });
  }

  /** As the host of a private table, removes another player before or between games. */
  async removePlayer(playerId: string): Promise<void> {
    await this.call("RemovePlayer", { playerId });
  }

  /** Lets a house bot play for this player, or takes the seat back. */
  async setAutoplay(enabled: boolean): Promise<void> {
    await this.call("SetAutoplay", { enabled });
  }

  /** Asks to play the next deal face up. `false` withdraws the request. */
  async showHand(enabled = true): Promise<void> {
    await this.call("ShowHand", { enabled });
  }

  /** Sends one of the fixed phrases to the table, such as `"well_played"`. */
  async emote(emote: Emote): Promise<void> {
    await this.call("SendEmote", { emote });
  }

  /** Gives up the seat, and stops following the table. */
  async leave(): Promise<void> {
    this.close();
    try {
      await this.call("LeaveTable", {});
    } catch (error) {
      if (!hasReason(error, "NOT_SEATED", "TABLE_CLOSED", "TABLE_NOT_FOUND")) throw error;
    }
  }

  /** Stops following the table, but keeps the seat. `Client.joinTable` returns to it. */
  close(): void {
    this.stop(cancelled("the table's stream is closed"));
  }

  private stop(error: unknown): void {
    this.failure ??= error;
    this.stream.close();
    if (hasReason(error, "CANCELLED")) this.unread.clear();
    this.unread.end(hasReason(error, "CANCELLED") ? undefined : error);
  }

  private receive(update: TableUpdate): void {
    const { view, resync } = update;
    this.view ??= view;
    this.onFirstUpdate();
    if (this.deals.observe(view, resync)) this.addNonce(view).catch((error) => this.stop(error));
    const faults = this.checkEndedGame(view, resync);
    if (faults.length && this.options.throwOnUnfairDeal !== false) {
      const message = `the deal of game ${view.gameId} was not fair: ${faults.join("; ")}`;
      this.stop(new LandlordError("UNFAIR_DEAL", message, "DATA_LOSS"));
    }
    this.unread.put(update);
  }

  /** Checks the deal if this view is the first with its proof, and returns any faults. */
  private checkEndedGame({ game, gameId, proof }: TableView, resync: boolean): string[] {
    if (resync) this.uncheckedGame = "";
    if (game?.toAct.length) {
      this.uncheckedGame = gameId;
      if (this.checked?.gameId === gameId) this.checked = undefined;
    } else if (game && proof && gameId === this.uncheckedGame) {
      this.uncheckedGame = "";
      this.checked = { gameId, findings: checkDeal(game, proof, this.deals.find(gameId)) };
      return faultsOf(this.checked.findings);
    }
    return [];
  }

  private async addNonce(view: TableView): Promise<void> {
    const secret = await secretBytes(this.client.connection.runtime);
    // The deal would wait for a missing nonce, so a guessable one is sent, but it proves nothing.
    const addNonce = { commitment: view.commitment, nonce: secret ?? guessableBytes(16) };
    try {
      await this.send({ addNonce }, "AddNonce", addNonce);
    } catch {
      return; // The nonce came too late, and the server deals without it.
    }
    if (secret) this.deals.recordNonce(view, secret);
  }

  /** Sends a request on the stream. If the table has closed, makes the unary call instead. */
  private async send(
    request: Init<SessionRequest>,
    method: keyof Calls,
    fields: object,
  ): Promise<{ receipt?: Receipt }> {
    const requestId = newRequestId();
    const answer = await this.stream.send({ ...request, requestId });
    if (answer?.refusal) throw fromRefusal(answer.refusal);
    if (answer) return answer;
    await this.ended;
    if (this.failure) throw this.failure;
    return (await this.call(method, { ...fields, requestId })) as { receipt?: Receipt };
  }

  private call<Method extends keyof Calls>(method: Method, fields: RequestOf<Method>) {
    const request = { ...fields, tableId: this.id };
    return this.client.connection.call<ResponseOf<Method>>(method, request, this.token);
  }

  private position() {
    const { rules, wild, toBeat } = this.view.game ?? {};
    return { rules, wild, toBeat: toBeat && playToCards(toBeat) };
  }

  /** Takes the next step for a bot's seat: asks for a game, takes the seat back, or moves. */
  private async letBotAct(bot: Bot): Promise<void> {
    const { view } = this;
    const seat = view.table.seats[view.seat ?? -1];
    if (!seat)
      throw new LandlordError("NOT_SEATED", "this player has no seat", "PERMISSION_DENIED");
    try {
      if (view.mayPlayAgain && !seat.ready) await this.playAgain();
      else if (seat.away) await this.setAutoplay(false);
      else if (view.game && view.myTurn && turnKey(view) !== this.lastMovedTurn) {
        await this.move(await bot(view.game, view), { turn: view.turn });
      }
    } catch (error) {
      if (!hasReason(error, ...TOO_LATE)) throw error;
    }
  }
}

// `Tournament`, through which an entrant, organiser or spectator follows a tournament.
import type { BaseClient } from "./baseClient";
import { cancelled, hasReason, LandlordError } from "./errors";
import type { DealResult, GetStandingsResponse, Standing, TournamentInfo } from "./gen/messages";
import { after } from "./runtime";
import { mapStream, type Stream } from "./stream";
import type { Table } from "./table";

const REJOIN_PAUSE_MS = 100;

/** The most entrants that a page of standings can have. */
const LARGEST_PAGE = 300;

export interface StandingsPage {
  standings: Standing[];
  /** The `pageToken` of the next page. Empty on the last page. */
  nextPageToken: string;
}

/**
 * A duplicate tournament or a knockout. Get one from a method of `Client` or `Admin`.
 *
 * An entrant calls `nextTable` and plays the game there, until `nextTable` returns undefined.
 */
export class Tournament {
  /** The tournament's state, as of the last call or stream message. */
  state: TournamentInfo;
  private readonly client: BaseClient;
  private readonly joinTable: ((tableId: string) => Promise<Table>) | undefined;
  private readonly address: { tournamentId: string; inviteCode: string };

  /** @internal */
  constructor(
    client: BaseClient,
    state: TournamentInfo,
    inviteCode = "",
    joinTable?: (tableId: string) => Promise<Table>,
  ) {
    this.state = state;
    this.client = client;
    this.joinTable = joinTable;
    this.address = { tournamentId: state.tournamentId, inviteCode: state.inviteCode || inviteCode };
  }

  get id(): string {
    return this.state.tournamentId;
  }

  /**
   * Waits for the entrant's next game, and joins its table. Returns undefined once the tournament
   * has ended, or the entrant has been knocked out.
   */
  async nextTable(): Promise<Table | undefined> {
    if (!this.joinTable) {
      throw new LandlordError("NOT_SEATED", "the admin key cannot play", "PERMISSION_DENIED");
    }
    for (let id = await this.nextTableId(); id; id = await this.nextTableId()) {
      try {
        return await this.joinTable(id);
      } catch (error) {
        // The table's game may have ended in the meantime.
        if (!hasReason(error, "TABLE_FULL", "TABLE_CLOSED", "TABLE_NOT_FOUND")) throw error;
      }
      await new Promise<void>((resolve) => after(REJOIN_PAUSE_MS, resolve));
    }
    return undefined;
  }

  /**
   * Gives the standings now, and again whenever they or `state` change, until the end. A knockout
   * gives only its first 20 entrants, and `state.entry` has this player's place.
   */
  watch(): Stream<Standing[]> {
    let standings: Standing[] = [];
    const responses = this.client.stream("WatchTournament", { ...this.address, standings: true });
    return mapStream(responses, (response) => {
      this.state = response.tournament;
      if (response.standingsChanged) standings = response.standings;
      return standings;
    });
  }

  /** Returns the standings, best first: those of every entrant, or of the best `limit`. */
  standings({ limit = Infinity } = {}): Promise<Standing[]> {
    const standingsOf = ({ tournament, standings }: GetStandingsResponse) => {
      this.state = tournament;
      return standings;
    };
    return this.client.list("GetStandings", this.address, standingsOf, limit, LARGEST_PAGE);
  }

  /** Returns one page of the standings. While games go on, an entrant can move between pages. */
  async standingsPage(
    page: { pageSize?: number; pageToken?: string } = {},
  ): Promise<StandingsPage> {
    const { tournament, ...rest } = await this.client.call("GetStandings", {
      ...page,
      ...this.address,
    });
    this.state = tournament;
    return rest;
  }

  /** Returns the results of the deals that every table has finished, in order. */
  async results(): Promise<DealResult[]> {
    const deals: DealResult[] = [];
    // A knockout's deal can span several pages.
    for (const part of await this.client.list(
      "ListDealResults",
      this.address,
      (page) => page.deals,
    )) {
      const last = deals[deals.length - 1];
      if (last?.dealNumber === part.dealNumber) last.tables.push(...part.tables);
      else deals.push(part);
    }
    return deals;
  }

  /** Withdraws this player. Any fee is returned before the start. After it, a house bot plays. */
  async leave(): Promise<void> {
    await this.client.call("LeaveTournament", { tournamentId: this.id });
  }

  /** Fills the empty places with house bots, and starts. Only the organiser may call it. */
  async start(): Promise<void> {
    this.state = (await this.client.call("StartTournament", { tournamentId: this.id })).tournament;
  }

  /** Cancels, and returns the fees. The organiser may before the start, and `Admin` at any time. */
  async cancel(): Promise<void> {
    this.state = (await this.client.call("CancelTournament", { tournamentId: this.id })).tournament;
  }

  /** Removes an entrant, who cannot enter again. Only the organiser may call it. */
  async remove(playerId: string): Promise<void> {
    const request = { tournamentId: this.id, playerId };
    this.state = (await this.client.call("RemoveEntrant", request)).tournament;
  }

  /** Lets a house bot play for an entrant in `state.awaited`. Only the organiser may call it. */
  async handToBot(playerId: string): Promise<void> {
    const request = { tournamentId: this.id, playerId };
    this.state = (await this.client.call("HandSeatToBot", request)).tournament;
  }

  private async nextTableId(): Promise<string> {
    for await (const { tournament } of this.client.stream("WatchTournament", this.address)) {
      this.state = tournament;
      const { status, entry } = tournament;
      if (status === "finished" || status === "cancelled" || entry?.knockedOut) return "";
      if (!entry || entry.removed) {
        const why = entry ? "the organiser removed this player" : "this player has not entered";
        throw new LandlordError("NOT_SEATED", why, "PERMISSION_DENIED");
      }
      if (entry.tableId) return entry.tableId;
    }
    throw cancelled("the client is closed");
  }
}

// Waiting in a matchmaking queue for a table.
import type { BaseClient, RequestOf } from "./baseClient";
import { cancelled, hasReason } from "./errors";
import type { Ticket } from "./gen/messages";

export interface WaitOptions {
  /** Called with the player's ticket whenever it changes, to show the progress of the search. */
  onTicket?: ((ticket: Ticket) => void) | undefined;
}

/** One wait in a queue. @internal */
export class QueueWait {
  private joining?: Promise<{ ticket: Ticket }>;
  private leaving = false;

  constructor(
    private readonly client: BaseClient,
    private readonly request: RequestOf<"JoinQueue">,
    private readonly onTicket: WaitOptions["onTicket"],
  ) {}

  /** Waits until the player is seated, and returns the table's id. A lapsed ticket is renewed. */
  async run(): Promise<string> {
    while (!this.leaving) {
      this.joining = this.client.call("JoinQueue", this.request);
      let ticket: Ticket | undefined = (await this.joining).ticket;
      while (ticket?.status === "waiting") ticket = await this.finalTicket();
      if (ticket?.status === "matched") return ticket.tableId;
      if (ticket?.status === "left") break;
    }
    throw cancelled("the player left the queue");
  }

  /** Leaves the queue. If a table was found first, `run` still returns it, because it counts. */
  async leave(): Promise<void> {
    this.leaving = true;
    // Otherwise the two calls could reach the server in the wrong order.
    await this.joining?.catch(() => {});
    try {
      await this.client.call("LeaveQueue", this.room);
    } catch (error) {
      if (!hasReason(error, "NOT_FOUND")) throw error;
    }
  }

  private get room() {
    return { queue: this.request.queue, roomId: this.request.roomId };
  }

  /** Watches the ticket until its stream ends. Returns its last state, unless it was deleted. */
  private async finalTicket(): Promise<Ticket | undefined> {
    let last: Ticket | undefined;
    const tickets = this.client.stream("WatchTicket", this.room);
    try {
      for await (const { ticket } of tickets) {
        last = ticket;
        this.onTicket?.(ticket);
      }
    } catch (error) {
      if (hasReason(error, "NOT_FOUND")) return undefined;
      throw error;
    }
    return last;
  }
}

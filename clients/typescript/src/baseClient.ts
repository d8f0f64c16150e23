// The base class of `Client` and `Admin`.
import type { Init } from "./codec";
import { Connection, type ConnectionOptions } from "./connection";
import type { Calls, Streams } from "./gen/messages";
import { resumableStream, type Stream } from "./stream";

/** One server's HTTP address, or the addresses of several servers of one deployment. */
export type Servers = string | readonly string[];

/** The request of a unary method. Any field may be left out. */
export type RequestOf<Method extends keyof Calls> = Init<Calls[Method]["request"]>;
export type ResponseOf<Method extends keyof Calls> = Calls[Method]["response"];

/** A method's request, without the fields that the SDK fills in. */
export type Fields<Method extends keyof Calls> = Omit<RequestOf<Method>, "requestId" | "options">;

/** A table's stream is read through `Table`, which applies its changes and resumes it. */
export type StreamMethod = Exclude<keyof Streams, "Watch">;

const PAGE_SIZE = 100;

export class BaseClient {
  /** @internal */
  readonly connection: Connection;

  constructor(
    servers: Servers,
    options: ConnectionOptions,
    /** The secret that is sent with each call: a player's token, or the admin key. */
    public token: string,
  ) {
    this.connection = new Connection(servers, options);
  }

  /** Calls any unary method of the API, with the token, a request id and retries. */
  call<Method extends keyof Calls>(
    method: Method,
    request?: RequestOf<Method>,
  ): Promise<ResponseOf<Method>> {
    return this.connection.call(method, request ?? {}, this.token);
  }

  /** Reads a queue ticket, a tournament or the results feed. A broken stream is opened again. */
  stream<Method extends StreamMethod>(
    method: Method,
    request?: Init<Streams[Method]["request"]>,
  ): Stream<Streams[Method]["response"]> {
    return resumableStream(this.connection, method, request ?? {}, this.token);
  }

  /** Opens every stream again now. Call it when the network changes, or the app is shown again. */
  reconnect(): void {
    this.connection.reconnect();
  }

  /** Ends every stream, and fails every unfinished call with `CANCELLED`. Seats are kept. */
  close(): void {
    this.connection.close();
  }

  /** Returns up to `limit` items of a paged list. @internal */
  async list<Method extends keyof Calls, Item>(
    method: Method,
    request: RequestOf<Method>,
    itemsOf: (page: ResponseOf<Method>) => Item[],
    limit = Infinity,
    largestPage = PAGE_SIZE,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (let pageToken = ""; items.length < limit; ) {
      const pageSize = Math.min(limit - items.length, largestPage);
      const page = await this.call(method, { ...request, pageSize, pageToken });
      items.push(...itemsOf(page));
      pageToken = (page as { nextPageToken: string }).nextPageToken;
      if (!pageToken) break;
    }
    return items.slice(0, limit);
  }
}

// Sends each call to one of a deployment's servers, and retries it under one request id.
import { type Attempt, pathOf } from "./attempt";
import { decode, encode } from "./codec";
import { cancelled, mustResume, unreachable } from "./errors";
import { messages } from "./gen/schema";
import { HttpCall } from "./http";
import { Replicas } from "./replicas";
import { Retry, type RetryContext } from "./retry";
import { findRuntime, newRequestId, type Runtime } from "./runtime";
import { SocketCall } from "./socket";

/** All times are in milliseconds. */
export interface ConnectionOptions extends Runtime {
  /** How long a server may be silent before the SDK tries again. Default: 10,000. */
  timeout?: number | undefined;
  /** How long a call is retried. Default: 60,000, or 5,000 until a server has answered once. */
  patience?: number | undefined;
  /** How long a broken stream is retried, which may be `Infinity`. Default: `patience`. */
  streamPatience?: number | undefined;
  /** Whether a call or move that gets `RATE_LIMITED` waits and tries again. Default: true. */
  retryRateLimited?: boolean | undefined;
  /** Called with true when the SDK starts waiting for a server, and with false when it stops. */
  onOutage?: ((waiting: boolean) => void) | undefined;
}

const TIMEOUT_MS = 10_000;
const PATIENCE_MS = 60_000;
/** A server that has never answered is more likely mistyped than restarting. */
const FIRST_CONTACT_PATIENCE_MS = 5000;
/** These calls wait for a bot to think, or read every wallet. */
const SLOW_METHODS = ["GetHint", "ReviewGame", "AnalysePosition", "AnswerExercise", "AuditCoins"];
const SLOW_TIMEOUT_MS = 120_000;

/** @internal */
export class Connection implements RetryContext {
  readonly replicas: Replicas;
  readonly runtime: Runtime;
  readonly timeout: number;
  readonly retryRateLimited: boolean;
  hasAnswered = false;
  private readonly running = new Map<Retry, { isStream: boolean }>();
  private readonly probes = new Set<HttpCall | SocketCall>();
  private outages = 0;
  private closed = false;

  constructor(
    servers: string | readonly string[],
    private readonly options: ConnectionOptions,
  ) {
    for (const name of ["timeout", "patience", "streamPatience"] as const) {
      const ms = options[name];
      const [least, most] = name === "timeout" ? [1, 2 ** 28] : [0, Infinity];
      if (ms !== undefined && !(typeof ms === "number" && ms >= least && ms <= most)) {
        throw new TypeError(`${name} must be from ${least} to ${most} milliseconds, not ${ms}`);
      }
    }
    this.replicas = new Replicas(servers, (server) => this.probe(server));
    this.runtime = findRuntime(options);
    this.timeout = options.timeout ?? TIMEOUT_MS;
    this.retryRateLimited = options.retryRateLimited ?? true;
  }

  async call<Response>(method: string, request: object, token: string): Promise<Response> {
    const json = encodeRequest(method, request);
    const retry = this.begin(method, token, `${json.tableId ?? ""}`, false);
    try {
      for (;;) {
        const attempt = retry.next();
        const call = this.unary(attempt, json);
        retry.interrupt = (error) => call.close(error);
        try {
          const response = await call.read().finally(() => call.close());
          if (!response) throw unreachable(attempt.server, "it hung up without an answer");
          retry.succeeded();
          return decode<Response>(`${method}Response`, response);
        } catch (error) {
          await retry.waitOrThrow(error);
        }
      }
    } finally {
      this.end(retry);
    }
  }

  /** Registers a call or stream, so that `close` can cancel it. The caller must call `end`. */
  begin(method: string, token: string, tableId: string, isStream: boolean): Retry {
    if (this.closed) throw cancelled("the client is closed");
    if (typeof token !== "string" || !/^[ -~]*$/.test(token)) {
      throw new TypeError("a token or key is text with only printable ASCII characters");
    }
    const { patience, streamPatience = patience } = this.options;
    const policy = {
      timeout: Math.max(this.timeout, SLOW_METHODS.includes(method) ? SLOW_TIMEOUT_MS : 0),
      patience: () =>
        (isStream ? streamPatience : patience) ??
        (this.hasAnswered ? PATIENCE_MS : FIRST_CONTACT_PATIENCE_MS),
      retryRateLimited: isStream || this.retryRateLimited,
    };
    const retry = new Retry(this, policy, { method, token, tableId });
    this.running.set(retry, { isStream });
    return retry;
  }

  end(retry: Retry): void {
    this.running.delete(retry);
    retry.setOutage(false);
  }

  openStream(attempt: Attempt, request: unknown): SocketCall {
    return new SocketCall(this.runtime.WebSocket, attempt, request, this.timeout / 2);
  }

  countOutage(change: 1 | -1): void {
    this.outages += change;
    if (this.outages === (change > 0 ? 1 : 0)) this.options.onOutage?.(change > 0);
  }

  reconnect(): void {
    const error = mustResume("the stream was reopened");
    for (const [retry, { isStream }] of this.running) if (isStream) retry.interrupt(error);
  }

  close(): void {
    this.closed = true;
    for (const retry of this.running.keys()) retry.cancel(cancelled("the client is closed"));
    for (const probe of this.probes) probe.close();
  }

  private unary(attempt: Attempt, request: unknown): HttpCall | SocketCall {
    const { fetch, WebSocket } = this.runtime;
    if (fetch) return new HttpCall(fetch, attempt, request);
    return new SocketCall(WebSocket, attempt, request);
  }

  private async probe(server: string): Promise<void> {
    const attempt = { server, method: "GetSignInTerms", token: "", tableId: "" };
    const call = this.unary({ ...attempt, timeout: () => this.timeout }, {});
    this.probes.add(call);
    if (await call.read().catch(() => false)) this.replicas.markHealthy(server);
    call.close();
    this.probes.delete(call);
  }
}

/** Returns a request's JSON. It adds a request id, and asks for small messages. @internal */
export function encodeRequest(method: string, request: object): Record<string, unknown> {
  pathOf(method);
  const type = `${method}Request`;
  const json = encode(type, request);
  if (messages[type]?.requestId) json.requestId ||= newRequestId();
  if (messages[type]?.options) json.options = { smallMessages: true, ...(json.options as object) };
  return json;
}

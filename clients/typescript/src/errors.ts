// Defines `LandlordError`, builds it from each kind of failure, and says which to retry.
import { decode } from "./codec";
import type {
  Ambiguity,
  Ban,
  ErrorDetail,
  ErrorReason,
  Impossibility,
  Play,
  Refusal,
  Shortfall,
} from "./gen/messages";

const CODES = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

/** To refuse a call, the server closes its socket with this number plus the gRPC status code. */
const CLOSE_CODE_BASE = 4000;
const CLOSE_TOO_LARGE = 1009;
const HTTP_REQUEST_TIMEOUT = 408;

/** The name of a gRPC status code. */
export type Code = (typeof CODES)[number];

/** Why a call failed: one of the API's reasons, or one that the SDK adds. */
export type Reason =
  | Exclude<ErrorReason, "">
  /** No server answered. */
  | "UNREACHABLE"
  /** A deal failed its check. */
  | "UNFAIR_DEAL"
  /** The client or table was closed, or the player left the queue. */
  | "CANCELLED"
  /** The failure came with no reason, as from a proxy. */
  | "UNKNOWN";

/** A call failed, and the SDK will not retry it. `message` explains why, in English. */
export class LandlordError extends Error {
  override readonly name = "LandlordError";
  /** The exact cause, if the reason has several, such as `"TOO_MANY_TABLES"`. Otherwise `""`. */
  readonly detail: ErrorDetail;
  /** The limit that `detail` refers to, or 0. */
  readonly limit: number;
  /** With the reason `"BANNED"`: why the player is banned, and any end time. */
  readonly ban: Ban | undefined;
  /** With the reason `"AMBIGUOUS"`: the plays that the move could mean. Any of them is a move. */
  readonly readings: Play[];
  /** With the reason `"NOT_ENOUGH_COINS"`: the coins that are `needed` and `available`. */
  readonly shortfall: Shortfall | undefined;
  /** For an impossible position: the seat, the card and the numbers of its `detail`. */
  readonly impossibility: Impossibility | undefined;

  constructor(
    readonly reason: Reason,
    message: string,
    readonly code: Code = "UNKNOWN",
    details: {
      detail?: ErrorDetail | undefined;
      limit?: number | undefined;
      ban?: Ban | undefined;
      ambiguity?: Ambiguity | undefined;
      shortfall?: Shortfall | undefined;
      impossibility?: Impossibility | undefined;
    } = {},
  ) {
    super(message);
    this.detail = details.detail ?? "";
    this.limit = details.limit ?? 0;
    this.ban = details.ban;
    this.shortfall = details.shortfall;
    this.impossibility = details.impossibility;
    this.readings = details.ambiguity?.readings ?? [];
  }
}

export const hasReason = (error: unknown, ...reasons: Reason[]) =>
  error instanceof LandlordError && reasons.includes(error.reason);

/** Returns whether the error is a fault of one replica, so that another should be tried. */
export const isReplicaFault = ({ code, reason }: LandlordError) =>
  code === "UNAVAILABLE" && reason !== "BOTS_UNAVAILABLE" && reason !== "WATCHER_TOO_SLOW";

/** Returns whether the request may succeed if it is sent again soon, with the same id. */
export const isTransient = ({ code, reason }: LandlordError) =>
  code === "UNAVAILABLE" && reason !== "BOTS_UNAVAILABLE";

export const unreachable = (server: string, cause: string) =>
  new LandlordError("UNREACHABLE", `cannot reach ${server}: ${cause}`, "UNAVAILABLE");

/** A server was silent for too long, as a frozen one is. */
export class Timeout extends LandlordError {
  constructor(server: string, cause = "it does not answer") {
    super("UNREACHABLE", `cannot reach ${server}: ${cause}`, "UNAVAILABLE");
  }
}

/** Returns an error that makes a stream resume, and does not blame its server. */
export const mustResume = (why: string) =>
  new LandlordError("WATCHER_TOO_SLOW", why, "UNAVAILABLE");

export const cancelled = (why: string) => new LandlordError("CANCELLED", why, "CANCELLED");

export const fromRefusal = (refusal: Refusal) =>
  new LandlordError(refusal.reason || "UNKNOWN", refusal.message, CODES[refusal.code], refusal);

/** Returns the error for a socket that closed abnormally. A refusal's text is `REASON: message`. */
export function fromClose(server: string, code = 0, text = ""): LandlordError {
  if (code === CLOSE_TOO_LARGE) {
    return new LandlordError("UNKNOWN", "the request is too large", "RESOURCE_EXHAUSTED");
  }
  const [, reason, message = ""] = /^([A-Z_]+): (.*)/s.exec(text) ?? [];
  if (code < CLOSE_CODE_BASE || !reason) return unreachable(server, "the connection was lost");
  return new LandlordError(reason as Reason, message, CODES[code - CLOSE_CODE_BASE]);
}

/** The body of an error in the Connect protocol. */
export interface ConnectError {
  code?: unknown;
  message?: string;
  details?: { type?: string; debug?: ErrorInfo }[];
}

interface ErrorInfo {
  reason?: Reason;
  metadata?: { detail?: ErrorDetail; limit?: string };
}

export function fromHttp(server: string, status: number, body: ConnectError = {}): LandlordError {
  const code = CODES.find((name) => name.toLowerCase() === body.code);
  if (code) {
    const detail = (type: string) => body.details?.find((one) => one.type === type)?.debug;
    const ban = detail("landlord.v1.Ban");
    const shortfall = detail("landlord.v1.Shortfall");
    const impossibility = detail("landlord.v1.Impossibility");
    const { reason = "UNKNOWN", metadata } = detail("google.rpc.ErrorInfo") ?? {};
    return new LandlordError(reason, body.message ?? code, code, {
      detail: metadata?.detail,
      limit: Number(metadata?.limit ?? 0),
      ban: reason === "BANNED" ? decode<Ban>("Ban", ban) : undefined,
      shortfall: shortfall && decode<Shortfall>("Shortfall", shortfall),
      impossibility: impossibility && decode<Impossibility>("Impossibility", impossibility),
      ambiguity: decode<Ambiguity>("Ambiguity", detail("landlord.v1.Ambiguity")),
    });
  }
  // The answer is not the engine's. It may be from a proxy, or from a Wi-Fi login page.
  const cause = `it answered with HTTP status ${status}, and not as a Landlord War server`;
  if (status === 429) return new LandlordError("RATE_LIMITED", cause, "RESOURCE_EXHAUSTED");
  const isFinal = status >= 400 && status < 500 && status !== HTTP_REQUEST_TIMEOUT;
  return isFinal ? new LandlordError("UNKNOWN", `${server}: ${cause}`) : unreachable(server, cause);
}

// Reads the reason for a failed call, and decides whether to retry it.
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";
import type { Play } from "../gen/landlord/v1/cards_pb";
import { BanSchema, ErrorReason } from "../gen/landlord/v1/errors_pb";

/** A refusal that came over a WebSocket. */
export class Refused extends Error {
  constructor(
    readonly reason: ErrorReason,
    readonly code = Code.FailedPrecondition,
    /** The plays that an ambiguous move could mean. */
    readonly readings: Play[] = [],
    readonly closeReason = "",
  ) {
    super(ErrorReason[reason]);
  }
}

export const reasonNamed = (name = "") =>
  ErrorReason[name as keyof typeof ErrorReason] ?? ErrorReason.UNSPECIFIED;

const codeOf = (error: unknown) =>
  (error instanceof Refused ? error : ConnectError.from(error)).code;

/** Returns an error's reason. Over HTTP, the reason is field 1 of its `google.rpc.ErrorInfo`. */
export function reasonOf(error: unknown): ErrorReason {
  if (error instanceof Refused) return error.reason;
  for (const detail of ConnectError.from(error).details) {
    if (!("type" in detail) || detail.type !== "google.rpc.ErrorInfo") continue;
    const reader = new BinaryReader(detail.value);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (field === 1) return reasonNamed(reader.string());
      reader.skip(wireType);
    }
  }
  return ErrorReason.UNSPECIFIED;
}

/**
 * Returns the details of a ban. On a WebSocket, the close reason has three parts, separated by ":
 * ". The last part is the operator's reason for the ban.
 */
export const banOf = (error: unknown) =>
  error instanceof Refused
    ? { reason: error.closeReason.split(": ").slice(2).join(": "), endTime: undefined }
    : ConnectError.from(error).findDetails(BanSchema)[0];

/** Returns whether the call may succeed if it is sent again soon. */
export function isTransient(error: unknown): boolean {
  if (reasonOf(error) === ErrorReason.BOTS_UNAVAILABLE) return false;
  return codeOf(error) === Code.Unavailable || isUnreachable(error);
}

/** Returns whether no server answered. A failed `fetch` has no code, so it counts as Unknown. */
export function isUnreachable(error: unknown): boolean {
  const lost = [Code.Unavailable, Code.Unknown, Code.DeadlineExceeded];
  return !reasonOf(error) && lost.includes(codeOf(error));
}

/** Returns whether a stream that ended with this error should be opened again. */
export function canResume(error: unknown): boolean {
  const slow = [ErrorReason.RATE_LIMITED, ErrorReason.WATCHER_TOO_SLOW];
  return !reasonOf(error) || isTransient(error) || slow.includes(reasonOf(error));
}

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";
import type { Play } from "../gen/landlord/v1/cards_pb";
import { BanSchema, ErrorReason } from "../gen/landlord/v1/errors_pb";

/** A refusal that came over a WebSocket. */
export class Refused extends Error {
  constructor(
    readonly reason: ErrorReason,
    readonly code = Code.FailedPrecondition,
    /** What an ambiguous move could mean. */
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

/** Over HTTP, the reason is the first field of a refusal's `google.rpc.ErrorInfo`. */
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

/** The operator's words come last in what a socket says as it closes. */
export const banOf = (error: unknown) =>
  error instanceof Refused
    ? { reason: error.closeReason.split(": ").slice(2).join(": "), endTime: undefined }
    : ConnectError.from(error).findDetails(BanSchema)[0];

/** Whether the same call may work in a moment. A failed `fetch` has no code of its own. */
export function isTransient(error: unknown): boolean {
  if (reasonOf(error) === ErrorReason.BOTS_UNAVAILABLE) return false;
  return codeOf(error) === Code.Unavailable || isUnreachable(error);
}

export function isUnreachable(error: unknown): boolean {
  const lost = [Code.Unavailable, Code.Unknown, Code.DeadlineExceeded];
  return !reasonOf(error) && lost.includes(codeOf(error));
}

/** Whether a stream that broke so is worth opening again. */
export function canResume(error: unknown): boolean {
  const slow = [ErrorReason.RATE_LIMITED, ErrorReason.WATCHER_TOO_SLOW];
  return !reasonOf(error) || isTransient(error) || slow.includes(reasonOf(error));
}

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";

/** The reason in a refusal's `google.rpc.ErrorInfo`, of which it is the first field. */
export function reasonOf(error: unknown): ErrorReason {
  for (const detail of ConnectError.from(error).details) {
    if (!("type" in detail) || detail.type !== "google.rpc.ErrorInfo") continue;
    const reader = new BinaryReader(detail.value);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (field !== 1) reader.skip(wireType);
      else
        return ErrorReason[reader.string() as keyof typeof ErrorReason] ?? ErrorReason.UNSPECIFIED;
    }
  }
  return ErrorReason.UNSPECIFIED;
}

/** Whether the same call may work in a moment. A failed `fetch` has no code of its own. */
export function isPassing(error: unknown): boolean {
  const reason = reasonOf(error);
  if (reason === ErrorReason.BOTS_UNAVAILABLE) return false;
  return ConnectError.from(error).code === Code.Unavailable || isUnreachable(error);
}

export function isUnreachable(error: unknown): boolean {
  const lost = [Code.Unavailable, Code.Unknown, Code.DeadlineExceeded];
  return !reasonOf(error) && lost.includes(ConnectError.from(error).code);
}

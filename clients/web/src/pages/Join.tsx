import { useEffect, useState } from "preact/hooks";
import { tables, tournaments } from "../api";
import { reasonOf } from "../api/errors";
import { useAnswer } from "../api/hooks";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";
import { forward, go } from "../routes";
import { Form, TextField } from "../ui/controls";
import { Interlude } from "../ui/layout";
import { notify } from "../ui/notices";
import { t } from "../words";

/** The screen that a code leads to: a seat, a full table to watch, or a tournament. */
async function redeem(inviteCode: string): Promise<string[]> {
  try {
    const { view } = await tables.joinTable({ inviteCode });
    return ["table", view?.table?.tableId ?? ""];
  } catch (error) {
    const reason = reasonOf(error);
    if (reason === ErrorReason.TABLE_FULL) {
      const { view } = await tables.getView({ inviteCode });
      notify(t().fullSoWatching);
      return ["table", view?.table?.tableId ?? "", inviteCode];
    }
    if (reason !== ErrorReason.TABLE_NOT_FOUND) throw error;
    const found = await tournaments
      .getTournament({ inviteCode })
      .catch(() => Promise.reject(error));
    return ["tournament", found.tournament?.tournamentId ?? "", inviteCode];
  }
}

export function Join({ inviteCode }: { inviteCode: string }) {
  const { value, error } = useAnswer(() => redeem(inviteCode));
  useEffect(() => value && forward(...value), [value]);
  return <Interlude error={error} />;
}

/** Takes a code, or a whole invite link. */
export function CodeForm() {
  const [text, setText] = useState("");
  const code = text.replace(/.*\//, "").normalize("NFKC").replace(/\s/g, "");
  return (
    <Form action={async () => go(...(await redeem(code)))} submit={t().join} look="inline">
      <TextField label={t().inviteCode} value={text} set={setText} required />
    </Form>
  );
}

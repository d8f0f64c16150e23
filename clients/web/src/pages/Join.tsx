// Joins a table or opens a tournament from an invite code, a link or a room number.
import { LandlordError } from "landlord-war";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { detailOf, reasonOf } from "../api/errors";
import { useQuery } from "../api/hooks";
import { navigate, redirect } from "../routes";
import { joinAndOpen } from "../table/tournament";
import { Form, TextField } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { notify } from "../ui/notices";
import { reworded, t } from "../words";

/**
 * Returns the code in a link, a chat message or typed text. An invite code has 12 characters, and a
 * watch code has 32. A room number has 6 digits.
 */
function extractCode(text: string): string {
  const plain = text.normalize("NFKC");
  const linked = plain.match(/#\/(?:join|watch|(?:table|tournament)\/\w+)\/(\w{32}|\w{12})/)?.[1];
  const quoted = plain.match(/\b([0-9A-Z]{32}|[0-9A-Z]{12})\b/)?.[0];
  return linked ?? quoted ?? plain.match(/\b\d{6}\b/)?.[0] ?? plain.replace(/\W/g, "");
}

/** Opens what a code is for: a seat, a table to watch or a tournament. Returns the route to it. */
async function resolveCode(inviteCode: string): Promise<string[]> {
  if (!inviteCode) throw new LandlordError("NOT_FOUND", "the code is empty");
  if (/^\d{6}$/.test(inviteCode)) return enterByNumber(inviteCode);
  try {
    return await enterTable(inviteCode);
  } catch (error) {
    if (reasonOf(error) !== "TABLE_NOT_FOUND" || detailOf(error)) throw error;
    // The code may have been meant for a table, so the refusal must not speak of a tournament.
    const { tournament } = await call("GetTournament", { inviteCode }).catch((error) => {
      throw reasonOf(error) === "NOT_FOUND"
        ? new LandlordError("NOT_FOUND", "no such code")
        : error;
    });
    return ["tournament", tournament.tournamentId, inviteCode];
  }
}

/** Takes a seat at once, because a room number does not let anyone look at its table first. */
async function enterByNumber(inviteCode: string): Promise<string[]> {
  const { view } = await call("JoinTable", { inviteCode }).catch((error) => {
    throw reworded(error, { TABLE_NOT_FOUND: "wrongNumber" });
  });
  return ["table", view.table.tableId];
}

async function enterTable(inviteCode: string): Promise<string[]> {
  const { view } = await call("GetView", { inviteCode });
  const { tableId, rules, seats } = view.table;
  if (inviteCode.length === view.watchCode.length) return ["watch", view.watchCode];
  // The table's screen explains a lost seat, and takes it back from a bot when it can.
  if (["removed", "given_to_bot"].includes(view.departure)) return ["table", tableId, inviteCode];
  // The deal starts as soon as the last player sits. So ask the player about showing their hand
  // before they sit.
  const hasRoom = seats.some(({ occupant }) => !occupant);
  if (rules?.showHands && hasRoom && view.seat === undefined) return ["table", tableId, inviteCode];
  try {
    await call("JoinTable", { inviteCode });
    return ["table", tableId];
  } catch (error) {
    if (reasonOf(error) !== "TABLE_FULL") throw error;
    notify(t().fullSoWatching);
    return ["table", tableId, inviteCode];
  }
}

export function Join({ inviteCode }: { inviteCode: string }) {
  const { value, error } = useQuery(() =>
    resolveCode(extractCode(`#/join/${inviteCode}`.replace(/-/g, ""))),
  );
  useEffect(() => value && redirect(...value), [value]);
  return <StatusScreen error={error} />;
}

/** Takes the player's seat at a tournament's table, back from a bot if need be, and opens it. */
export function Seat({ tableId }: { tableId: string }) {
  const { error } = useQuery(() => joinAndOpen(tableId));
  return <StatusScreen error={error} />;
}

/** A form that accepts a code or a whole invite link. */
export function CodeForm() {
  const [text, setText] = useState("");
  return (
    <Form
      action={async () => navigate(...(await resolveCode(extractCode(text))))}
      submit={t().join}
      look="inline"
    >
      <TextField label={t().codeOrNumber} value={text} set={setText} required />
    </Form>
  );
}

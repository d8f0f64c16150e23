// Where this browser's player sat. One whose seat went to a bot can then be told, and look on.
import { login } from "../api/login";
import type { TableView } from "../gen/landlord/v1/table_pb";
import { load, save } from "../storage";
import { notify } from "../ui/notices";
import { t } from "../words";

const TABLES_KEPT = 20;

interface Sat {
  playerId?: string;
  tableId?: string;
  inviteCode: string;
  seated: boolean;
}

const all = () => load<Sat[]>("seats", (seats) => seats.every((sat) => sat.inviteCode)) ?? [];

const isAt = (tableId: string | undefined) => (sat: Sat) =>
  sat.tableId === tableId && sat.playerId === login.peek()?.playerId;

export const codeFor = (tableId: string) => all().find(isAt(tableId))?.inviteCode ?? "";

export function noteSeat({ table, seat, inviteCode }: TableView): void {
  const before = all().find(isAt(table?.tableId));
  const seated = seat !== undefined;
  if (seated === !!before?.seated) return;
  if (!seated) notify(t().seatLost);
  const sat = { playerId: login.peek()?.playerId, tableId: table?.tableId, inviteCode, ...before };
  forgetSeat(table?.tableId);
  save("seats", [{ ...sat, seated }, ...all()].slice(0, TABLES_KEPT));
}

export function forgetSeat(tableId: string | undefined): void {
  save(
    "seats",
    all().filter((sat) => !isAt(tableId)(sat)),
  );
}

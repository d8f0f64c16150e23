// Keeps a player at their table while they replay or review its last game.

import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { goBack, link, previousRoute, redirect, route } from "../routes";
import { Banner } from "../ui/Banner";
import { notify } from "../ui/notices";
import { t } from "../words";
import { hasSeat, useLeaveGuard } from "./leave";
import { tableOfRoute } from "./seatHistory";
import { useTable } from "./useTable";

/** The table at which the player on the replay's screen has a seat. */
const keptTableId = signal<string | undefined>(undefined);

/** Goes back from a replay: to the screen before it, or after a reload to the player's table. */
export function leaveReplay(): void {
  const tableId = keptTableId.peek();
  if (tableId && !previousRoute()) redirect("table", tableId);
  else goBack(...(tableId ? ["table", tableId] : []));
}

export function BackToTable() {
  const tableId = keptTableId.value;
  if (!tableId) return null;
  return (
    <a class="button small primary" href={link("table", tableId)}>
      {t().backToTable}
    </a>
  );
}

/** Does nothing unless the screen replays or analyses the last game of the player's table. */
export function KeptSeat() {
  const [tableId] = useState(() => tableOfRoute(route.peek()));
  return tableId ? <AtTable tableId={tableId} /> : null;
}

/** Follows the table, which shows the server that the player is still there. */
function AtTable({ tableId }: { tableId: string }) {
  const { view, error } = useTable(tableId, "");
  const seated = view ? hasSeat(view) : !error;
  useEffect(() => {
    keptTableId.value = seated ? tableId : undefined;
    return () => {
      keptTableId.value = undefined;
    };
  }, [seated]);

  const status = seated ? view?.table.status : undefined;
  const playing = status === "playing";
  useLeaveGuard(playing ? undefined : view);
  // A player who opened the replay during a game chose to, so only a new game takes them back.
  const sawBreak = useRef(false);
  useEffect(() => {
    if (status && !playing) sawBreak.current = true;
    if (!playing || !sawBreak.current) return;
    notify(t().nextGameStarted);
    redirect("table", tableId);
  }, [status]);

  const lost = view && t().departure[view.departure];
  if (lost) return <Banner text={lost} />;
  if (!view || !seated) return null;
  if (playing) return <Banner text={view.myTurn ? t().yourTurn : t().nextGameStarted} />;
  const others = view.table.seats.filter(
    ({ occupant, away }, seat) => seat !== view.seat && occupant?.playerId && !away,
  );
  const awaited = view.mayPlayAgain && others.length > 0 && others.every(({ ready }) => ready);
  return awaited ? <Banner text={t().othersWait} /> : null;
}

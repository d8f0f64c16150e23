import type { Ticket } from "landlord-war";
import { useEffect, useRef } from "preact/hooks";
import { call, client } from "../api";
import { useStream } from "../api/hooks";
import { useSecondsUntil } from "../api/time";
import { Fan } from "../art/Fan";
import { GAMES, type Game } from "../games";
import { redirect } from "../routes";
import { Button } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { notify } from "../ui/notices";
import { t } from "../words";

/** The screen shown while the player waits in a matchmaking queue. */
export function QueuePage({ name }: { name: string }) {
  const queue = name === "rated" ? name : (GAMES[name as Game]?.queue ?? "quick");
  const { value, error } = useStream(() => client.stream("WatchTicket", { queue }), queue);
  const ticket = value?.ticket;
  const waiting = useRef(true);
  const moveOn = (ticket: Ticket | undefined) => {
    if (!ticket || ticket.status === "waiting") return;
    waiting.current = false;
    if (ticket.status === "matched") return redirect("table", ticket.tableId);
    if (ticket.status === "lapsed") notify(t().lapsed);
    redirect(queue === "rated" ? "competition" : "leisure");
  };
  useEffect(() => moveOn(ticket), [ticket]);
  // Closing this screen also leaves the queue. Otherwise the player could be seated in a game
  // without knowing it.
  useEffect(
    () => () => {
      if (waiting.current) call("LeaveQueue", { queue }).catch(() => {});
    },
    [],
  );
  const seconds = useSecondsUntil(ticket?.fillTime);
  const spread = Math.round(ticket?.ratingWindow ?? 0);
  return (
    <StatusScreen error={error}>
      <div class="searching">
        <Fan />
      </div>
      <h1>{t().searching}</h1>
      <p class="soft">
        {ticket?.fillTime
          ? t().botsJoinIn(Math.max(0, seconds))
          : spread
            ? t().ratingWindow(spread)
            : "\u00a0"}
      </p>
      <Button action={async () => moveOn((await call("LeaveQueue", { queue })).ticket)}>
        {t().cancel}
      </Button>
    </StatusScreen>
  );
}

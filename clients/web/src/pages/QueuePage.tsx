import { useEffect, useRef } from "preact/hooks";
import { lobby } from "../api";
import { useStream } from "../api/hooks";
import { watch } from "../api/socket";
import { useSecondsUntil } from "../api/time";
import { Fan } from "../art/Fan";
import { LobbyService, Queue, type Ticket, TicketStatus } from "../gen/landlord/v1/lobby_pb";
import { redirect } from "../routes";
import { Button } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { notify } from "../ui/notices";
import { QUEUES } from "../variants";
import { t } from "../words";

/** The screen shown while the player waits in a matchmaking queue. */
export function QueuePage({ name }: { name: string }) {
  const queue = QUEUES[name] ?? Queue.QUICK;
  const { value, error } = useStream(
    (signal) => watch(LobbyService.method.watchTicket, { queue }, signal),
    queue,
  );
  const ticket = value?.ticket;
  const waiting = useRef(true);
  const moveOn = (ticket: Ticket | undefined) => {
    if (!ticket || ticket.status === TicketStatus.WAITING) return;
    waiting.current = false;
    if (ticket.status === TicketStatus.MATCHED) return redirect("table", ticket.tableId);
    if (ticket.status === TicketStatus.LAPSED) notify(t().lapsed);
    redirect(queue === Queue.RATED ? "competition" : "leisure");
  };
  useEffect(() => moveOn(ticket), [ticket]);
  // Closing this screen also leaves the queue. Otherwise the player could be seated in a game
  // without knowing it.
  useEffect(
    () => () => {
      if (waiting.current) lobby.leaveQueue({ queue }).catch(() => {});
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
      <Button action={async () => moveOn((await lobby.leaveQueue({ queue })).ticket)}>
        {t().cancel}
      </Button>
    </StatusScreen>
  );
}

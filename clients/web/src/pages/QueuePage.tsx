import type { Ticket } from "landlord-war";
import { useEffect, useRef } from "preact/hooks";
import { call, client } from "../api";
import { reasonOf } from "../api/errors";
import { useQuery, useStream } from "../api/hooks";
import { useSecondsUntil } from "../api/time";
import { Fan } from "../art/Fan";
import { RoomName } from "../coins/Rooms";
import { GAMES, type Game } from "../games";
import { redirect } from "../routes";
import { Button } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { notify } from "../ui/notices";
import { t } from "../words";

/** The screen shown while the player waits in the queue of a game or of a coin room. */
export function QueuePage({ name, roomId }: { name?: string; roomId?: string }) {
  const queue = name === "rated" ? name : (GAMES[name as Game]?.queue ?? "quick");
  const room = roomId === undefined ? { queue } : { roomId };
  const { value, error } = useStream(() => client.stream("WatchTicket", room));
  // The server deletes a ticket a few minutes after its player has vanished.
  const deleted = reasonOf(error) === "NOT_FOUND";
  const ticket = value?.ticket;
  const waiting = useRef(true);
  const moveOn = (ticket: Pick<Ticket, "status" | "tableId"> | undefined) => {
    if (!ticket || ticket.status === "waiting") return;
    waiting.current = false;
    if (ticket.status === "matched") return redirect("table", ticket.tableId);
    if (ticket.status === "lapsed") notify(roomId ? t().coins.lapsed : t().lapsed);
    redirect(roomId ? "" : queue === "rated" ? "competition" : "leisure");
  };
  useEffect(() => moveOn(deleted ? { status: "lapsed", tableId: "" } : ticket), [ticket, deleted]);
  // Closing this screen also leaves the queue. Otherwise the player could be seated in a game
  // without knowing it.
  useEffect(
    () => () => {
      if (waiting.current) call("LeaveQueue", room).catch(() => {});
    },
    [],
  );
  const seconds = useSecondsUntil(ticket?.fillTime);
  const spread = Math.round(ticket?.ratingWindow ?? 0);
  return (
    <StatusScreen error={deleted ? undefined : error}>
      <div class="searching">
        <Fan />
      </div>
      <h1>{t().searching}</h1>
      {roomId && <RoomName roomId={roomId} />}
      <p class="soft">
        {ticket?.fillTime
          ? t().botsJoinIn(Math.max(0, seconds))
          : spread
            ? t().ratingWindow(spread)
            : "\u00a0"}
      </p>
      {queue === "rated" && <RatingNote />}
      <Button action={async () => moveOn((await call("LeaveQueue", room)).ticket)}>
        {t().cancel}
      </Button>
    </StatusScreen>
  );
}

/** Warns an established player that some games do not count. The opponents are not known yet. */
function RatingNote() {
  const rating = useQuery(() => call("GetPlayer")).value?.player.rating;
  return rating && !rating.provisional ? <small>{t().newGuestsDoNotCount}</small> : null;
}

// The line under the stakes. It says the most urgent thing that the cards do not show.

import type { Occupant, TableView } from "landlord-war";
import { useContext, useEffect } from "preact/hooks";
import { call } from "../api";
import { useSecondsUntil } from "../api/time";
import { Button } from "../ui/controls";
import { notify } from "../ui/notices";
import { nameOf, t } from "../words";
import { handToBot, noShowOf, TableTournament } from "./tournament";

export function StatusBar({ view }: { view: TableView }) {
  const tournament = useContext(TableTournament);
  const { table, game, departure, ratingEffect } = view;
  if (view.voidTime) return <WaitingForBots view={view} />;
  if (t().departure[departure] && view.seat === undefined) return <LostSeat view={view} />;
  // Only the host of a tournament is told whom its tables wait for, including the other tables.
  const awaited = tournament && noShowOf(tournament, table);
  if (tournament && awaited) {
    const text = t().waitingFor(shortName(awaited));
    return <Bar text={text} handOver={() => handToBot(tournament, awaited)} />;
  }
  if (table.status === "playing") {
    const seat = table.seats.findIndex((one, seat) => one.disconnected && seat !== view.seat);
    const text = seat >= 0 && t().isAway(shortName(table.seats[seat]?.occupant));
    if (text && view.mayHandToBot) {
      return <Bar text={text} handOver={() => call("AddBot", { tableId: table.tableId, seat })} />;
    }
    if (text && tournament) return <Bar text={`${text} ${t().hostCanHandOver}`} />;
  }
  if (view.practice && table.status === "playing") return <Bar text={t().coach.practiceNote} />;
  const isUndecided = !view.ending && (ratingEffect === "none" || game?.landlord === undefined);
  const rating = isUndecided && t().ratingEffect[ratingEffect];
  return rating ? <Bar text={rating} /> : null;
}

function Bar({ text, handOver }: { text: string; handOver?(): unknown }) {
  return (
    <section class="bar">
      <p role="status">{text}</p>
      {handOver && (
        <Button look="small primary" action={handOver}>
          {t().handToBot}
        </Button>
      )}
    </section>
  );
}

const NAME_LENGTH = 12;

/** Returns a name that is short enough for one line. */
function shortName(occupant: Occupant | undefined): string {
  const letters = [...nameOf(occupant)];
  return letters.slice(0, NAME_LENGTH).join("") + (letters.length > NAME_LENGTH ? "…" : "");
}

function WaitingForBots({ view }: { view: TableView }) {
  const seconds = Math.max(0, useSecondsUntil(view.voidTime));
  return (
    <section class="bar stalled">
      <b role="status">{t().waitingForBots}</b>
      <p>{t().voidIn(seconds)}</p>
    </section>
  );
}

/** Says why the player has no seat. If a bot has it, takes it back as soon as the table allows. */
function LostSeat({ view: { departure, table } }: { view: TableView }) {
  const { tableId, status } = table;
  const hasBot = departure === "given_to_bot";
  // A series gives the seat back during a game too.
  const mayReturn =
    hasBot &&
    status !== "closed" &&
    (!!table.series || status === "waiting" || status === "between_games");
  useEffect(() => {
    // If the seat has gone to someone else by now, the player goes on watching.
    if (mayReturn)
      call("JoinTable", { tableId }).then(
        () => notify(t().seatIsBack),
        () => {},
      );
  }, [mayReturn]);
  const later = hasBot && !mayReturn && status === "playing" ? ` ${t().backAfterGame}` : "";
  return <Bar text={t().departure[departure] + later} />;
}

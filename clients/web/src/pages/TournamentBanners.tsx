// Tells a player who is on another screen when one of their tournaments needs them.

import { signal } from "@preact/signals";
import type { TournamentInfo } from "landlord-war";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { call } from "../api";
import { useSecondsUntil } from "../api/time";
import { navigateGuarded, route } from "../routes";
import { handToBot, isSolo, noShowOf, useTournament } from "../table/tournament";
import { Banner } from "../ui/Banner";
import { Button } from "../ui/controls";
import { Name } from "../ui/layout";
import { nameOf, t } from "../words";

/** How often to look for an entry that was made elsewhere, such as by the operator. */
const LIST_POLL_MS = 10_000;

const shownId = signal("");

/** Says that the screen is this tournament's page or table, which needs no banner about it. */
export function useShowsTournament(tournamentId: string): void {
  useLayoutEffect(() => {
    shownId.value = tournamentId;
    return () => {
      if (shownId.peek() === tournamentId) shownId.value = "";
    };
  }, [tournamentId]);
}

const mayNeedPlayer = (tournament: TournamentInfo) => !isSolo(tournament) && !tournament.removed;

export function TournamentBanners() {
  const [ids, setIds] = useState<string[]>([]);
  // A player enters or leaves a tournament on its page, so the list is read again after that page.
  const [screen, openId] = route.value;
  const pageId = screen === "tournament" ? openId : undefined;
  useEffect(() => {
    let active = true;
    // Later readings only add to the list, so that the news of a cancellation stays up.
    const read = (keep: boolean) =>
      call("ListTournaments", { mine: true, unfinished: true }).then(
        ({ tournaments }) => {
          const listed = tournaments.filter(mayNeedPlayer).map((one) => one.tournamentId);
          if (active) setIds((known) => [...new Set([...(keep ? known : []), ...listed])]);
        },
        () => {},
      );
    const addNew = () => read(true);
    read(false);
    const timer = setInterval(addNew, LIST_POLL_MS);
    addEventListener("focus", addNew);
    return () => {
      active = false;
      clearInterval(timer);
      removeEventListener("focus", addNew);
    };
  }, [pageId]);
  return <>{ids.map((id) => id !== pageId && <TournamentBanner key={id} tournamentId={id} />)}</>;
}

function newsOf(tournament: TournamentInfo): string | undefined {
  const { entry, status } = tournament;
  if (tournament.removed) return t().youWereRemoved;
  if (entry && status === "cancelled") return t().wasCancelled;
  if (!entry || entry.withdrawn) return undefined;
  const hasDeal = entry.tableId || entry.dealTime;
  // Between rounds an absent entrant has no deal yet, but will miss the next one unless they return.
  if (entry.absent && (hasDeal || entry.mayWithdraw)) return t().botPlaysForYou;
  if (!hasDeal) return undefined;
  if (entry.dealNumber === 1) return t().hasStarted;
  return entry.tableId ? t().nextDealReady : t().nextDealSoon;
}

function TournamentBanner({ tournamentId }: { tournamentId: string }) {
  const tournament = useTournament(tournamentId);
  const [dismissed, setDismissed] = useState("");
  const { tableId = "", dealTime } = tournament?.entry ?? {};
  const seconds = useSecondsUntil(dealTime);
  const text = tournament && newsOf(tournament);
  const [screen, id] = route.value;
  const isThere = shownId.value === tournamentId || (screen === "table" && id === tableId);
  // The banner comes back for each new table, even if the player dismissed the last one.
  const occasion = `${tournament?.status} ${tournament?.removed} ${tableId}`;
  if (!tournament || isThere) return null;
  if (!text || dismissed === occasion) return <AwaitedBanner tournament={tournament} />;
  const open = () =>
    tableId ? navigateGuarded("seat", tableId) : navigateGuarded("tournament", tournamentId);
  const name = tournament.name || t().tournament;
  return (
    <Banner
      text={text}
      detail={<Name text={seconds > 0 ? `${t().seconds(seconds)} · ${name}` : name} />}
      close={() => setDismissed(occasion)}
    >
      <Button look="small primary" action={open}>
        {tableId ? t().toTheTable : t().open}
      </Button>
    </Banner>
  );
}

/** Tells the host that a table without clocks is waiting for an entrant. */
function AwaitedBanner({ tournament }: { tournament: TournamentInfo }) {
  const entrant = noShowOf(tournament);
  if (!entrant) return null;
  return (
    <Banner text={t().awaited} detail={<Name text={nameOf(entrant)} />}>
      <Button look="small primary" action={() => handToBot(tournament, entrant)}>
        {t().handToBot}
      </Button>
    </Banner>
  );
}

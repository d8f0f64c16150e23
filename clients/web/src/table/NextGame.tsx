// The buttons and progress shown after a game, which differ by mode.

import type { Mode, Table, TableInfo, TableView } from "landlord-war";
import { useContext, useEffect } from "preact/hooks";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { useSecondsUntil } from "../api/time";
import { AfterCoinGame } from "../coins/AfterCoinGame";
import { RatingLines } from "../pages/RatingChange";
import { link, redirect } from "../routes";
import { Button } from "../ui/controls";
import { runAction } from "../ui/notices";
import { t } from "../words";
import { cutOf, placeOf } from "./Knockout";
import { isOver, joinAndOpen, TableTournament } from "./tournament";

interface Props {
  view: TableView;
  table: TableInfo;
  won: boolean | undefined;
  live: Table;
}

export const openTable = ({ view }: { view: TableView }) => redirect("table", view.table.tableId);

export function NextGame(props: Props) {
  const Next = props.table.currency ? AfterCoinGame : (NEXT[props.table.mode] ?? Again);
  return <Next {...props} />;
}

function Again({ table: { status, series }, live }: Props) {
  return status === "closed" ? (
    <a class="button large primary" href={link("leisure")}>
      {t().newGame}
    </a>
  ) : (
    <Button look="large primary" action={() => live.playAgain()}>
      {series ? t().nextGame : t().playAgain}
    </Button>
  );
}

function AfterRated({ view: { gameId } }: Props) {
  const { value: game } = useQuery(
    async () =>
      (await call("ListGames", { pageSize: 5 })).games.find((game) => game.gameId === gameId),
    gameId,
    (game) => (game ? 0 : 1000),
  );
  const change = game?.ratingChange;
  return (
    <>
      <p class="progress">{change && <RatingLines change={change} />}</p>
      <a class="button large primary" href={link("competition")}>
        {t().newGame}
      </a>
    </>
  );
}

function AfterDeal({ table: { contestId, tableId, rules } }: Props) {
  const tournament = useContext(TableTournament);
  const entry = tournament?.entry;
  const next = entry?.tableId === tableId ? "" : entry?.tableId;
  const seconds = useSecondsUntil(entry?.dealTime);
  // If the next table has a clock, the player is taken there without being asked.
  const autoJoin = rules?.bidTime?.duration !== undefined && !entry?.absent;
  useEffect(() => {
    if (next && autoJoin) runAction(() => joinAndOpen(next));
  }, [next, autoJoin]);
  const over = tournament && (isOver(tournament) || entry?.knockedOut);
  const place = tournament && placeOf(tournament);
  return (
    <>
      {place && (
        <p class="progress">
          <b>{place}</b>
          {!over && <small>{cutOf(tournament)}</small>}
        </p>
      )}
      {next ? (
        <Button look="large primary" action={() => joinAndOpen(next)}>
          {t().nextDeal}
        </Button>
      ) : (
        !over && (
          <p class="progress">{seconds > 0 ? t().nextDealIn(seconds) : t().waitingForTables}</p>
        )
      )}
      <a class={over ? "button large primary" : "button"} href={link("tournament", contestId)}>
        {t().standings}
      </a>
    </>
  );
}

function AfterRung({ view: { ending }, table: { contestId } }: Props) {
  const { value } = useQuery(() => call("GetLadder"));
  const rung = value?.ladder.rungs.find(({ rungId }) => rungId === contestId);
  if (!rung) return null;
  // After a void game, the rung's wins and losses may still be those of an earlier match.
  const counted = ending === "played_out" || ending === "abandoned";
  const [won, lost] = [counted && rung.matchWon, counted && rung.matchLost];
  const start = async () =>
    openTable(await call("StartLadderGame", { rungId: won ? "" : contestId }));
  return (
    <>
      {counted && (
        <p class="progress">
          {won ? t().matchWon : lost ? t().matchLost : t().firstTo(rung.winsNeeded)}{" "}
          <b>
            {rung.wins} : {rung.losses}
          </b>
        </p>
      )}
      <Button look="large primary" action={start}>
        {won ? t().nextMatch : lost ? t().tryAgain : t().nextGame}
      </Button>
    </>
  );
}

function AfterPuzzle({ table: { contestId }, won }: Props) {
  const start = async () =>
    openTable(await call("StartPuzzle", { puzzleId: contestId, next: won }));
  return (
    <Button look="large primary" action={start}>
      {won ? t().nextPuzzle : t().tryAgain}
    </Button>
  );
}

const NEXT: Partial<Record<Mode, typeof AfterRung>> = {
  rated: AfterRated,
  tournament: AfterDeal,
  ladder: AfterRung,
  puzzle: AfterPuzzle,
};

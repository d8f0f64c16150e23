// The buttons and progress shown after a game, which differ by mode.
import { useEffect } from "preact/hooks";
import { challenges, players } from "../api";
import { useQuery, useStream } from "../api/hooks";
import { watch } from "../api/socket";
import { useSecondsUntil } from "../api/time";
import { Ending } from "../gen/landlord/v1/game_pb";
import { Mode, type Table, TableStatus, type TableView } from "../gen/landlord/v1/table_pb";
import { TournamentService } from "../gen/landlord/v1/tournament_pb";
import { link, redirect } from "../routes";
import { Button } from "../ui/controls";
import { Score } from "../ui/layout";
import { runAction } from "../ui/notices";
import { formatNumber, t } from "../words";
import type { SendAction } from "./session";
import { isOver, joinAndOpen } from "./tournament";

interface Props {
  view: TableView;
  table: Table;
  won: boolean | undefined;
  sendAction: SendAction;
}

export const openTable = ({ view }: { view?: TableView }) =>
  redirect("table", view?.table?.tableId ?? "");

export function NextGame(props: Props) {
  const Next = NEXT[props.table.mode] ?? Again;
  return <Next {...props} />;
}

function Again({ table: { status, series }, sendAction }: Props) {
  return status === TableStatus.CLOSED ? (
    <a class="button large primary" href={link("leisure")}>
      {t().newGame}
    </a>
  ) : (
    <Button look="large primary" action={() => sendAction({ case: "playAgain", value: {} })}>
      {series ? t().nextGame : t().playAgain}
    </Button>
  );
}

function AfterRated({ view: { gameId } }: Props) {
  const { value: game } = useQuery(
    async () =>
      (await players.listGames({ pageSize: 5 })).games.find((game) => game.gameId === gameId),
    gameId,
    (game) => (game ? 0 : 1000),
  );
  const change = game?.ratingChange;
  return (
    <>
      <p class="progress">
        {change && (
          <>
            {t().rating} <b>{formatNumber(Math.round(change.after))}</b>{" "}
            <Score value={Math.round(change.after) - Math.round(change.before)} />
          </>
        )}
      </p>
      <a class="button large primary" href={link("competition")}>
        {t().newGame}
      </a>
    </>
  );
}

function AfterDeal({ table: { contestId, tableId, rules } }: Props) {
  const tournament = useStream(
    (signal) =>
      watch(TournamentService.method.watchTournament, { tournamentId: contestId }, signal),
    contestId,
  ).value?.tournament;
  const entry = tournament?.entry;
  const next = entry?.tableId === tableId ? "" : entry?.tableId;
  const seconds = useSecondsUntil(entry?.dealTime);
  // If the next table has a clock, the player is taken there without being asked.
  const autoJoin = rules?.bidTime?.limit.case === "duration" && !entry?.absent;
  useEffect(() => {
    if (next && autoJoin) runAction(() => joinAndOpen(next));
  }, [next, autoJoin]);
  const over = tournament && isOver(tournament);
  return (
    <>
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
  const { value } = useQuery(() => challenges.getLadder({}));
  const rung = value?.ladder?.rungs.find(({ rungId }) => rungId === contestId);
  if (!rung) return null;
  // After a void game, the rung's wins and losses may still be those of an earlier match.
  const counted = ending === Ending.PLAYED_OUT || ending === Ending.ABANDONED;
  const [won, lost] = [rung.wins, rung.losses].map((games) => counted && games >= rung.winsNeeded);
  const start = async () =>
    openTable(await challenges.startLadderGame({ rungId: won ? "" : contestId }));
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
    openTable(await challenges.startPuzzle({ puzzleId: contestId, next: won }));
  return (
    <Button look="large primary" action={start}>
      {won ? t().nextPuzzle : t().tryAgain}
    </Button>
  );
}

const NEXT: Partial<Record<Mode, typeof AfterRung>> = {
  [Mode.RATED]: AfterRated,
  [Mode.TOURNAMENT]: AfterDeal,
  [Mode.LADDER]: AfterRung,
  [Mode.PUZZLE]: AfterPuzzle,
};

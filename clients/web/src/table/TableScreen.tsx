// The screen for playing or watching at a live table.

import { layoutOf, type Table, type TableInfo, type TableView } from "landlord-war";
import type { ComponentChildren } from "preact";
import { call } from "../api";
import { WildRank } from "../art/Card";
import { WhyHint } from "../coach/WhyHint";
import { TableLayout } from "../games";
import { useShowsTournament } from "../pages/TournamentBanners";
import { link } from "../routes";
import { Button } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { useTitleAlert } from "../ui/title";
import { t } from "../words";
import { Actions } from "./Actions";
import { Board } from "./Board";
import { Clock } from "./Clock";
import { Effects, ScreenReaderLog } from "./Effects";
import { Bubble } from "./Emotes";
import { Hand, HiddenHand } from "./Hand";
import { HandicapAndAside } from "./Handicap";
import { useTableKeys } from "./keys";
import { useLeaveGuard } from "./leave";
import { openTable } from "./NextGame";
import { showCounter, useForcedPass } from "./preferences";
import { Result } from "./Result";
import { RemoveOccupant } from "./SeatControls";
import { Stakes } from "./Stakes";
import { AutoplayNotice } from "./StandIn";
import { StatusBar } from "./StatusBar";
import { type SeatView, seatViewsOf, showsGame } from "./seatViews";
import { useSounds } from "./sounds";
import { Toolbar } from "./Toolbar";
import { TableTournament, useTournament } from "./tournament";
import { useTurn } from "./turn";
import { type TableState, useTable } from "./useTable";
import { WaitingPanel } from "./WaitingPanel";

export function TableScreen({ tableId, inviteCode }: { tableId: string; inviteCode: string }) {
  const state = useTable(tableId, inviteCode);
  const { live, view, error } = state;
  if (!live || !view) return <StatusScreen error={error} />;
  const { mode, contestId } = view.table;
  // A player who was removed may still watch through the link for spectators, which has no id.
  if (view.departure === "removed" && tableId) {
    return <Removed tournamentId={mode === "tournament" ? contestId : ""} />;
  }
  const table = (
    <LiveTable {...state} live={live} view={view} table={view.table} inviteCode={inviteCode} />
  );
  return (
    <WildRank value={view.game?.wild ?? 0}>
      <TableLayout value={layoutOf(view.table.rules)}>
        {mode === "tournament" ? (
          <InTournament tournamentId={contestId}>{table}</InTournament>
        ) : (
          table
        )}
      </TableLayout>
    </WildRank>
  );
}

function InTournament({
  tournamentId,
  children,
}: {
  tournamentId: string;
  children: ComponentChildren;
}) {
  const tournament = useTournament(tournamentId);
  useShowsTournament(tournamentId);
  if (tournament?.removed) return <Removed tournamentId={tournamentId} />;
  return <TableTournament value={tournament}>{children}</TableTournament>;
}

/** Takes the table's place for a player whom the host has removed from it, or from its tournament. */
function Removed({ tournamentId }: { tournamentId: string }) {
  useShowsTournament(tournamentId);
  return (
    <StatusScreen>
      <div role="alert">
        <h1>{tournamentId ? t().youWereRemoved : t().departure.removed}</h1>
      </div>
      {tournamentId && <p class="soft">{t().removedAbout}</p>}
      <div class="buttons">
        <a class="button primary" href={link()}>
          {t().home}
        </a>
        {tournamentId && (
          <a class="button" href={link("tournament", tournamentId)}>
            {t().standings}
          </a>
        )}
      </div>
    </StatusScreen>
  );
}

type Props = TableState & {
  view: TableView;
  table: TableInfo;
  inviteCode: string;
  live: Table;
};

function LiveTable({ view, table, events, live, inviteCode }: Props) {
  const turn = useTurn(view, live);
  useTableKeys(view, turn);
  useForcedPass(view, turn);
  useSounds(view, events);
  useTitleAlert(view.myTurn && t().yourTurn);
  useLeaveGuard(view);

  const game = showsGame(view) ? view.game : undefined;
  const inPlay = !!game?.toAct.length;
  const bottomSeat = view.seat ?? 0;
  const seatViews = seatViewsOf(view);
  const renderAction = (seatView: SeatView) => {
    const { seat, acting, status } = seatView;
    if (seat === view.seat && inPlay && (status === "autoplay" || status === "away")) {
      return <AutoplayNotice tableId={table.tableId} seatView={seatView} />;
    }
    if (seat !== view.seat || !game) return acting && <Clock view={view} />;
    if (turn.mine) {
      const clock = view.deadline && <Clock view={view} />;
      return <Actions game={game} turn={turn} hasHints={view.aids?.hints} clock={clock} />;
    }
    if (turn.sending) return <p class="advice sending">{t().sending}</p>;
    return acting && <Clock view={view} />;
  };
  const top =
    game &&
    (table.mode === "puzzle" ? (
      <PuzzleGoal table={table} />
    ) : (
      <Stakes game={game} showCounter={showCounter.value && inPlay} />
    ));
  const cards = game?.hand.length ? game.hand : seatViews[bottomSeat]?.open;
  const toggle = inPlay && view.seat !== undefined ? turn.toggle : undefined;
  const hand = cards ? (
    <Hand key={turn.deal} cards={cards} chosen={turn.chosen} toggle={toggle} />
  ) : (
    <HiddenHand key={turn.deal} count={game?.cardsLeft[bottomSeat] ?? 0} />
  );
  const clearSelection = ({ target }: MouseEvent) => {
    if (!(target as Element).closest("a, button, dialog, .hand, .toolbar")) turn.clear();
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Esc does the same, wherever the focus is.
    <main
      class="screen"
      data-turn={view.myTurn ? `${view.turn}` : undefined}
      onClick={clearSelection}
    >
      <Toolbar view={view} table={table} />
      <Board
        seatViews={seatViews}
        bottomSeat={bottomSeat}
        top={top}
        renderAction={renderAction}
        renderBadge={({ seat }) => (
          <>
            <Bubble seat={seat} events={events} />
            <RemoveOccupant view={view} table={table} seat={seat} live={live} />
          </>
        )}
        hand={hand}
      >
        {game && (
          <HandicapAndAside
            handicap={game.rules?.bidding === "points" ? undefined : game.handicap}
            aside={game.aside}
            seatViews={seatViews}
          />
        )}
        <Effects events={events} />
        {!game && <WaitingPanel view={view} table={table} inviteCode={inviteCode} />}
        {game && !inPlay && (
          <Result key={view.gameId} view={view} table={table} live={live} inviteCode={inviteCode} />
        )}
        <StatusBar view={view} />
      </Board>
      {turn.asksWhy && <WhyHint view={view} live={live} turn={turn} />}
      <ScreenReaderLog view={view} events={events} />
    </main>
  );
}

function PuzzleGoal({ table }: { table: TableInfo }) {
  const restart = async () => openTable(await call("StartPuzzle", { puzzleId: table.contestId }));
  return (
    <div class="goal">
      <p>{t().puzzleGoal}</p>
      <Button look="small" action={restart}>
        {t().startOver}
      </Button>
    </div>
  );
}

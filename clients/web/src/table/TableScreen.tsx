// The screen for playing or watching at a live table.

import { layoutOf, type Table, type TableInfo, type TableView } from "landlord-war";
import type { ComponentChildren } from "preact";
import { call } from "../api";
import { useSecondsUntil } from "../api/time";
import { WildRank } from "../art/Card";
import { TableLayout } from "../games";
import { useShowsTournament } from "../pages/TournamentBanners";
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
  const table = (
    <LiveTable {...state} live={live} view={view} table={view.table} inviteCode={inviteCode} />
  );
  const { mode, contestId } = view.table;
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
  return <TableTournament value={tournament}>{children}</TableTournament>;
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
    if (turn.mine) return <Actions view={view} game={game} turn={turn} />;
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
        {view.voidTime && <WaitingForBots view={view} />}
      </Board>
      <ScreenReaderLog view={view} events={events} />
    </main>
  );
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

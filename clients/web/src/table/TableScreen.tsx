import { useEffect } from "preact/hooks";
import { challenges, tables } from "../api";
import { useSecondsUntil } from "../api/time";
import { WildRank } from "../art/Card";
import type { GameView } from "../gen/landlord/v1/game_pb";
import { Mode, type Table, type TableView } from "../gen/landlord/v1/table_pb";
import { Button } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { formatNumber, t } from "../words";
import { Actions } from "./Actions";
import { Board, Kitty, LastMove } from "./Board";
import { Clock } from "./Clock";
import { Counter } from "./Counter";
import { Commentary, Effects } from "./Effects";
import { Bubble } from "./Emotes";
import { Hand, HiddenHand } from "./Hand";
import { useTableKeys } from "./keys";
import { openTable } from "./NextGame";
import { showCounter, useForcedPass } from "./preferences";
import { Result } from "./Result";
import { RemoveBot } from "./Seating";
import { type Place, placesOf, showsGame } from "./scene";
import { type Ask, type Following, useTable } from "./session";
import { useSounds } from "./sounds";
import { Toolbar } from "./Toolbar";
import { useTurn } from "./turn";
import { Waiting } from "./Waiting";

export function TableScreen({ tableId, inviteCode }: { tableId: string; inviteCode: string }) {
  const following = useTable(tableId, inviteCode);
  const { view, error } = following;
  if (!view?.table) return <StatusScreen error={error} />;
  return (
    <WildRank value={view.game?.wild ?? 0}>
      <LiveTable {...following} view={view} table={view.table} inviteCode={inviteCode} />
    </WildRank>
  );
}

type Props = Following & { view: TableView; table: Table; inviteCode: string; ask: Ask };

function LiveTable({ view, table, events, ask, inviteCode }: Props) {
  const turn = useTurn(view, ask);
  useTableKeys(view, turn);
  useForcedPass(view, turn);
  useSounds(view, events);
  useEffect(() => {
    document.title = view.myTurn ? `${t().yourTurn} · ${t().title}` : t().title;
    return () => {
      document.title = t().title;
    };
  }, [view.myTurn, t()]);

  const game = showsGame(view) ? view.game : undefined;
  const inPlay = !!game?.toAct.length;
  const near = view.seat ?? 0;
  const places = placesOf(view);
  const instead = (place: Place) => {
    const { seat, acting, status } = place;
    if (seat === view.seat && inPlay && (status === "autoplay" || status === "away")) {
      return <StandIn tableId={table.tableId} place={place} />;
    }
    if (seat !== view.seat || !game) return acting && <Clock view={view} />;
    if (turn.mine) return <Actions view={view} game={game} turn={turn} />;
    if (turn.sending) return <p class="advice sending">{t().sending}</p>;
    return acting && <Clock view={view} />;
  };
  const top =
    game &&
    (table.mode === Mode.PUZZLE ? (
      <PuzzleGoal table={table} />
    ) : (
      <Stakes game={game} showCounter={showCounter.value && inPlay} />
    ));
  const cards = game?.hand.length ? game.hand : places[near]?.open;
  const toggle = inPlay && view.seat !== undefined ? turn.toggle : undefined;
  const hand = cards ? (
    <Hand key={turn.deal} cards={cards} chosen={turn.chosen} toggle={toggle} />
  ) : (
    <HiddenHand key={turn.deal} count={game?.cardsLeft[near] ?? 0} />
  );
  const putBack = ({ target }: MouseEvent) => {
    if (!(target as Element).closest("a, button, dialog, .hand, .toolbar")) turn.clear();
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Esc does the same, wherever the focus is.
    <main class="screen" data-turn={view.myTurn ? `${view.turn}` : undefined} onClick={putBack}>
      <Toolbar view={view} table={table} />
      <Board
        places={places}
        near={near}
        top={top}
        instead={instead}
        beside={({ seat }) => (
          <>
            <Bubble seat={seat} events={events} />
            <RemoveBot view={view} table={table} seat={seat} ask={ask} />
          </>
        )}
        hand={hand}
      >
        <Effects events={events} />
        {!game && <Waiting view={view} table={table} inviteCode={inviteCode} />}
        {game && !inPlay && (
          <Result key={view.gameId} view={view} table={table} ask={ask} inviteCode={inviteCode} />
        )}
        {view.voidTime && <Stalled view={view} />}
      </Board>
      <Commentary view={view} events={events} />
    </main>
  );
}

function Stakes({ game, showCounter }: { game: GameView; showCounter: boolean }) {
  return (
    <>
      <div class="stakes">
        <p>
          <small>{t().stake}</small>
          <b>{formatNumber(game.rules?.baseStake ?? 1)}</b>
        </p>
        <Kitty cards={game.kitty} wild={game.wild} />
        <p>
          <small>{t().multiplier}</small>
          <b key={`${game.multiplier}`} class="multiplier">
            ×{formatNumber(game.multiplier)}
          </b>
        </p>
      </div>
      {showCounter && game.unseen.length > 0 && <Counter unseen={game.unseen} wild={game.wild} />}
    </>
  );
}

function Stalled({ view }: { view: TableView }) {
  const seconds = Math.max(0, useSecondsUntil(view.voidTime));
  return (
    <section class="sheet centre stalled">
      <div role="status">
        <h2>{t().waitingForBots}</h2>
      </div>
      <p class="soft">{t().voidIn(seconds)}</p>
    </section>
  );
}

function PuzzleGoal({ table }: { table: Table }) {
  const restart = async () =>
    openTable(await challenges.startPuzzle({ puzzleId: table.contestId }));
  return (
    <div class="goal">
      <p>{t().puzzleGoal}</p>
      <Button look="small" action={restart}>
        {t().startOver}
      </Button>
    </div>
  );
}

function StandIn({ tableId, place }: { tableId: string; place: Place }) {
  return (
    <div class="actions stand-in">
      {place.last ? <LastMove place={place} /> : <p class="advice">{t().botPlaysForYou}</p>}
      <Button look="primary" action={() => tables.setAutoplay({ tableId, enabled: false })}>
        {t().takeOver}
      </Button>
    </div>
  );
}

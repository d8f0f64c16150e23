import { useEffect, useState } from "preact/hooks";
import { challenges, tables } from "../api";
import type { GameView } from "../gen/landlord/v1/game_pb";
import { Mode, type Table, type TableView } from "../gen/landlord/v1/table_pb";
import { load, save } from "../saved";
import { Button } from "../ui/controls";
import { Interlude } from "../ui/layout";
import { figure, t } from "../words";
import { Actions } from "./Actions";
import { Board, Kitty } from "./Board";
import { Clock } from "./Clock";
import { Counter } from "./Counter";
import { Commentary, Effects } from "./Effects";
import { Bubble } from "./Emotes";
import { type Following, useTable } from "./follow";
import { Hand, HiddenHand } from "./Hand";
import { useTableKeys } from "./keys";
import { openTable } from "./NextGame";
import { Result } from "./Result";
import { type Place, placesOf, showsGame } from "./scene";
import { Toolbar } from "./Toolbar";
import { useTurn } from "./turn";
import { Waiting } from "./Waiting";

export function TableScreen({ tableId, inviteCode }: { tableId: string; inviteCode: string }) {
  const following = useTable(tableId, inviteCode);
  const { view, error, lost } = following;
  return (
    <>
      {view?.table ? (
        <LiveTable {...following} view={view} table={view.table} inviteCode={inviteCode} />
      ) : (
        <Interlude error={error} />
      )}
      {lost && (
        <p class="notice" role="status">
          {t().reconnecting}
        </p>
      )}
    </>
  );
}

type Props = Following & { view: TableView; table: Table; inviteCode: string };

function LiveTable({ view, table, events, stream, inviteCode }: Props) {
  const turn = useTurn(view, stream);
  useTableKeys(view, turn);
  const [counting, setCounting] = useState(load<boolean>("counter", () => true) !== false);
  const toggleCounter = () => {
    save("counter", !counting);
    setCounting(!counting);
  };
  useEffect(() => {
    document.title = view.myTurn ? `${t().yourTurn} · ${t().title}` : t().title;
    return () => {
      document.title = t().title;
    };
  }, [view.myTurn, t()]);

  const game = showsGame(view) ? view.game : undefined;
  const inPlay = !!game?.toAct.length;
  const near = view.seat ?? 0;
  const instead = ({ seat, acting, status }: Place) => {
    if (seat === view.seat && inPlay && (status === "autoplay" || status === "away")) {
      return <StandIn tableId={table.tableId} />;
    }
    if (seat !== view.seat || !game) return acting && <Clock view={view} />;
    if (turn.mine) return <Actions view={view} game={game} turn={turn} />;
    return acting && !view.myTurn && <Clock view={view} />;
  };
  const top =
    game &&
    (table.mode === Mode.PUZZLE ? (
      <PuzzleGoal table={table} />
    ) : (
      <Stakes game={game} counting={counting && inPlay} />
    ));
  const cards = game?.hand.length ? game.hand : game?.openHands[near]?.cards;
  const toggle = inPlay && view.seat !== undefined ? turn.toggle : undefined;
  const hand = cards ? (
    <Hand key={turn.deal} cards={cards} chosen={turn.chosen} toggle={toggle} />
  ) : (
    <HiddenHand key={turn.deal} count={game?.cardsLeft[near] ?? 0} />
  );
  return (
    <main class="screen" data-turn={view.myTurn ? `${view.turn}` : undefined}>
      <Toolbar view={view} table={table} counting={counting} toggleCounter={toggleCounter} />
      <Board
        places={placesOf(view)}
        near={near}
        top={top}
        instead={instead}
        bubble={({ seat }) => <Bubble seat={seat} events={events} />}
        hand={hand}
      >
        <Effects events={events} />
        {!game && <Waiting view={view} table={table} inviteCode={inviteCode} />}
        {game && !inPlay && (
          <Result key={view.gameId} view={view} table={table} inviteCode={inviteCode} />
        )}
      </Board>
      <Commentary view={view} events={events} />
    </main>
  );
}

function Stakes({ game, counting }: { game: GameView; counting: boolean }) {
  return (
    <>
      <div class="stakes">
        <p>
          <small>{t().stake}</small>
          <b>{figure(game.rules?.baseStake ?? 1)}</b>
        </p>
        <Kitty cards={game.kitty} />
        <p>
          <small>{t().multiplier}</small>
          <b key={`${game.multiplier}`} class="multiplier">
            ×{figure(game.multiplier)}
          </b>
        </p>
      </div>
      {counting && game.unseen.length > 0 && <Counter unseen={game.unseen} />}
    </>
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

function StandIn({ tableId }: { tableId: string }) {
  return (
    <div class="actions">
      <p class="advice">{t().botPlaysForYou}</p>
      <Button look="large primary" action={() => tables.setAutoplay({ tableId, enabled: false })}>
        {t().takeOver}
      </Button>
    </div>
  );
}

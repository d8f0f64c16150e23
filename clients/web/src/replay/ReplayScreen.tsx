// The screen that steps through a recorded game.

import { type GameRecord, type GetRecordResponse, layoutOf, type RecordFormat } from "landlord-war";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { login } from "../api/login";
import { WildRank } from "../art/Card";
import { DealCheck } from "../deal/DealCheck";
import { TableLayout } from "../games";
import { navigate, previousRoute } from "../routes";
import { Board, Kitty } from "../table/Board";
import { Hand } from "../table/Hand";
import { HandicapAndAside } from "../table/Handicap";
import { ScoreBreakdown } from "../table/Result";
import { Share } from "../table/Share";
import { Button, LanguageButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { Loaded, StatusScreen } from "../ui/layout";
import { formatPercent, formatTime, t, winnerName } from "../words";
import { seatViewsAfter } from "./frames";
import { ReviewMoves } from "./Review";
import { WinChanceChart } from "./WinChanceChart";

const STEP_MS = 1100;

type Read = (format?: RecordFormat) => Promise<GetRecordResponse>;

export function ReplayScreen({ gameId, inviteCode }: { gameId: string; inviteCode: string }) {
  const back = () => (previousRoute() ? history.back() : navigate());
  return (
    <FetchedReplay
      read={(format) => call("GetRecord", { gameId, inviteCode, format })}
      back={back}
    />
  );
}

/** Replays a game from its share code. It needs no login. */
export function SharedReplay({ shareCode }: { shareCode: string }) {
  return (
    <FetchedReplay
      read={(format) => call("GetSharedRecord", { shareCode, format })}
      back={navigate}
    />
  );
}

interface Source {
  read: Read;
  back(): void;
}

function FetchedReplay(source: Source) {
  const { value, error } = useQuery(source.read);
  if (!value) return <StatusScreen error={error} />;
  return (
    <TableLayout value={layoutOf(value.record.rules)}>
      <Replay {...value} {...source} />
    </TableLayout>
  );
}

function Replay({ record, outline, read, back }: Source & GetRecordResponse) {
  const { gameId, outcome, contestId } = record;
  const puzzle = record.mode === "puzzle";
  // Earlier steps belong to deals in which nobody called. The record does not have their cards.
  const [first, last] = [outline.dealStart, record.steps.length];
  const [at, setAt] = useState(first);
  const [running, setRunning] = useState(false);
  const show = (step: number) => {
    setRunning(false);
    setAt(Math.max(first, Math.min(last, step)));
  };
  const toggle = () => {
    if (at === last) setAt(first);
    setRunning(!running);
  };
  useEffect(() => {
    if (at === last) setRunning(false);
    if (!running || at === last) return;
    const timer = setTimeout(() => setAt(at + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [running, at]);
  useKeys((key) => {
    const steps: Record<string, number> = {
      arrowleft: at - 1,
      arrowright: at + 1,
      home: first,
      end: last,
    };
    const step = steps[key];
    return key === " " ? toggle : step !== undefined && (() => show(step));
  });

  const seat = record.players.findIndex(({ playerId }) => playerId === login.value?.playerId);
  const bottomSeat = Math.max(seat, 0);
  const seatViews = seatViewsAfter(record, outline, at);
  const download = (format: RecordFormat, extension: string) => async () => {
    const { content } = await read(format);
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), {
      href,
      download: `${gameId}.${extension}`,
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const hasLandlord = seatViews.some(({ role }) => role);
  const wild = hasLandlord ? record.wild : 0;
  const handicap = hasLandlord && record.rules?.bidding !== "points" ? outline.handicap : undefined;
  const tryAgain = async () => {
    const { view } = await call("StartPuzzle", { puzzleId: contestId });
    navigate("table", view.table.tableId);
  };
  return (
    <WildRank value={wild}>
      <main class="screen replay">
        <header class="toolbar">
          <Button look="quiet" icon="back" label={t().back} action={back} />
          <h1>
            {puzzle ? `${t().mode[record.mode]} ${contestId}` : t().replay}{" "}
            <small class="name">{formatTime(record.endTime)}</small>
          </h1>
          {puzzle && seat >= 0 && (
            <Button look="small primary" action={tryAgain}>
              {t().tryAgain}
            </Button>
          )}
          <LanguageButton />
        </header>
        <Board
          seatViews={seatViews}
          bottomSeat={bottomSeat}
          top={record.kitty.length > 0 && <Kitty cards={record.kitty} wild={wild} />}
          hand={<Hand cards={seatViews[bottomSeat]?.open ?? []} />}
        >
          <HandicapAndAside handicap={handicap} aside={record.aside} seatViews={seatViews} />
        </Board>
        <div class="transport">
          <Button
            look="quiet"
            icon="back"
            label={t().previousMove}
            repeats
            action={() => show(at - 1)}
          />
          <Button
            look="primary"
            icon={running ? "pause" : "play"}
            label={running ? t().pause : t().run}
            action={toggle}
          />
          <Button
            look="quiet"
            icon="next"
            label={t().nextMove}
            repeats
            action={() => show(at + 1)}
          />
          <input
            type="range"
            aria-label={t().move}
            min={first}
            max={last}
            value={at}
            onInput={(event) => show(event.currentTarget.valueAsNumber)}
          />
          <span>
            {at - first} / {last - first}
          </span>
        </div>
        <aside>
          {seat >= 0 && last > first && (
            <ReviewPanel record={record} first={first} last={last} at={at} show={show} />
          )}
          <h2>{outcome ? winnerName(outcome) : t().ending[record.ending]}</h2>
          {outcome && !puzzle && (
            <ScoreBreakdown
              outcome={outcome}
              players={record.players}
              stake={record.rules?.baseStake ?? 1}
            />
          )}
          <div class="buttons">
            {seat >= 0 && <Share gameId={gameId} />}
            {record.proof && <DealCheck gameId={gameId} read={read} />}
            <Button look="small" icon="save" action={download("text", "ddz")}>
              {t().asText}
            </Button>
            <Button look="small" icon="save" action={download("json", "json")}>
              JSON
            </Button>
          </div>
        </aside>
      </main>
    </WildRank>
  );
}

interface ReviewPanelProps {
  record: GameRecord;
  first: number;
  last: number;
  at: number;
  show(step: number): void;
}

function ReviewPanel({ record: { gameId, steps, outcome }, ...position }: ReviewPanelProps) {
  const query = useQuery(() => call("ReviewGame", { gameId }));
  const latest = query.value?.review.moves.findLast((move) => move.stepNumber <= position.at);
  const review = query.value?.review;
  const won = outcome && (outcome.landlord === review?.seat) === outcome.landlordWon;
  const misled =
    outcome && latest && latest === review?.moves.at(-1) && latest.winChance > 0.5 !== won;
  return (
    <>
      <h2>
        {t().winChance} {latest && <b>{formatPercent(latest.winChance)}</b>}
      </h2>
      {misled && <p class="soft">{t().wasHidden}</p>}
      <Loaded query={query}>
        {({ review }) =>
          review && (
            <>
              <WinChanceChart review={review} {...position} />
              <ReviewMoves review={review} steps={steps} at={position.at} show={position.show} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

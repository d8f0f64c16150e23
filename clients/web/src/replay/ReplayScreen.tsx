// The screen that steps through a recorded game.

import { type GetRecordResponse, layoutOf, type RecordFormat } from "landlord-war";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { login } from "../api/login";
import { WildRank } from "../art/Card";
import type { GameSource } from "../coach/analyse";
import { FromReplay } from "../coach/FromReplay";
import { DealCheck } from "../deal/DealCheck";
import { TableLayout } from "../games";
import { navigate, previousRoute } from "../routes";
import { Board, Kitty } from "../table/Board";
import { Hand } from "../table/Hand";
import { HandicapAndAside } from "../table/Handicap";
import { BackToTable, leaveReplay } from "../table/KeptSeat";
import { Factors, Scores } from "../table/Scoring";
import { Share } from "../table/Share";
import { Button, LanguageButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { StatusScreen } from "../ui/layout";
import { formatTime, t, winnerName } from "../words";
import { seatViewsAfter } from "./frames";
import { CurrentMove, isMistake, ReviewPanel } from "./Review";

const STEP_MS = 1100;

/** A record. If it came from a share code, `seat` is that of the player who shared it. */
type Fetched = GetRecordResponse & { seat?: number };
type Read = (format?: RecordFormat) => Promise<Fetched>;

export function ReplayScreen({ gameId, inviteCode }: { gameId: string; inviteCode: string }) {
  return (
    <FetchedReplay
      read={(format) => call("GetRecord", { gameId, inviteCode, format })}
      game={{ gameId, inviteCode }}
    />
  );
}

/** Replays a game from its share code. It needs no login. */
export function SharedReplay({ shareCode }: { shareCode: string }) {
  return (
    <FetchedReplay
      read={(format) => call("GetSharedRecord", { shareCode, format })}
      game={{ shareCode }}
    />
  );
}

interface Source {
  read: Read;
  game: GameSource;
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

/** The step that a replay last showed, to which the player returns from its analysis. */
let bookmark: { gameId: string; at: number } | undefined;

function Replay({ record, outline, seat: sharer, read, game }: Source & Fetched) {
  const { gameId, outcome, contestId } = record;
  const puzzle = record.mode === "puzzle";
  // Earlier steps belong to deals in which nobody called. The record does not have their cards.
  const [first, last] = [outline.dealStart, record.steps.length];
  const seat = record.players.findIndex(({ playerId }) => playerId === login.value?.playerId);
  const bottomSeat = sharer ?? Math.max(seat, 0);
  const reviews = seat === bottomSeat && last > first;
  const query = useQuery(async () =>
    reviews ? (await call("ReviewGame", { gameId })).review : undefined,
  );
  const review = query.value;
  // Until the player picks a step, a review shows their costliest move.
  const [picked, setAt] = useState(() =>
    previousRoute()?.[0]?.endsWith("-analysis") && bookmark?.gameId === gameId
      ? bookmark.at
      : undefined,
  );
  const at = picked ?? review?.costliest[0]?.stepNumber ?? first;
  bookmark = { gameId, at };
  const [running, setRunning] = useState(false);
  const show = (step: number) => {
    setRunning(false);
    setAt(Math.max(first, Math.min(last, step)));
  };
  const toggle = () => {
    setAt(at === last ? first : at);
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
      <main class="replay">
        <div class="screen">
          <header class="toolbar">
            <Button look="quiet" icon="back" label={t().back} action={leaveReplay} />
            <h1>
              {reviews ? t().review : t().replay}{" "}
              <small class="name">
                {puzzle ? `${t().mode.puzzle} ${contestId}` : formatTime(record.endTime)}
              </small>
              {record.practice && <span class="tag gold">{t().coach.practice}</span>}
            </h1>
            {puzzle && seat >= 0 && (
              <Button look="small primary" action={tryAgain}>
                {t().tryAgain}
              </Button>
            )}
            <BackToTable />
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
          {reviews && <CurrentMove query={query} record={record} at={at} />}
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
            <Button
              look="quiet below"
              icon="down"
              label={t().moreBelow}
              action={() => scrollBy({ top: innerHeight / 2 })}
            />
          </div>
        </div>
        <aside class="scrolls">
          <FromReplay
            game={game}
            seatViews={seatViews}
            seat={bottomSeat}
            first={first}
            last={last}
            at={at}
            atMistake={!!review?.moves.some((move) => move.stepNumber === at && isMistake(move))}
          />
          {review && (
            <ReviewPanel
              review={review}
              steps={record.steps}
              won={outcome && (outcome.landlord === seat) === outcome.landlordWon}
              first={first}
              at={at}
              show={show}
            />
          )}
          <h2>{outcome ? winnerName(outcome) : t().ending[record.ending]}</h2>
          {record.practice && <p class="soft">{t().coach.practiceNote}</p>}
          {outcome && !puzzle && (
            <>
              <Scores outcome={outcome} players={record.players} seat={seat} />
              <Factors
                outcome={outcome}
                players={record.players}
                rules={record.rules}
                steps={record.steps}
              />
            </>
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

// The review of a player's moves: one move under the board, and the worst ones in the side panel.

import type { GameRecord, Review, ReviewedMove, Step, Suggestion } from "landlord-war";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api";
import { type Query, useQuery } from "../api/hooks";
import { HandRow } from "../art/Card";
import { MoveView, PlayView } from "../art/Play";
import { candidateOf, WhyButton, WhyDialog } from "../coach/Why";
import { estimates } from "../table/estimates";
import { hasCall } from "../table/seatViews";
import { Loaded } from "../ui/layout";
import { formatExpected, formatPercent, seatName, t } from "../words";
import { WinChanceChart } from "./WinChanceChart";

interface Props {
  review: Review;
  steps: Step[];
  /** The number of the step that the board shows. */
  at: number;
}

const latestMove = ({ moves }: Review, at: number) =>
  moves.findLast(({ stepNumber }) => stepNumber <= at);

const isOwn = ({ actor }: ReviewedMove) => actor !== "house" && actor !== "timeout";

export const isMistake = (move: ReviewedMove) => isOwn(move) && !!move.better;

/** Returns the review in one sentence. */
function summary({ moves, costliest }: Review): string {
  if (!moves.some(isOwn)) return t().noOwnMoves;
  return costliest.length ? t().stepToSee : t().noMistakes;
}

interface CurrentProps {
  query: Query<Review | undefined>;
  record: GameRecord;
  at: number;
}

/** Draws the review of the player's last move at or before step `at`. */
export function CurrentMove({ query, record, at }: CurrentProps) {
  const [asked, ask] = useState<ReviewedMove>();
  return (
    <>
      <section class="position" aria-label={t().position}>
        <Loaded query={query}>
          {(review) => {
            if (!review) return null;
            const move = latestMove(review, at);
            if (!move) return <p class="basis soft">{summary(review)}</p>;
            const isWorst = move.stepNumber === review.costliest[0]?.stepNumber;
            const inCardPlay = move.step?.play || move.step?.choice === "pass";
            return (
              <Comparison move={move} steps={record.steps} title={isWorst ? t().costliestOne : ""}>
                {isMistake(move) && inCardPlay && <WhyButton action={() => ask(move)} />}
              </Comparison>
            );
          }}
        </Loaded>
      </section>
      {asked && <WhyBetter move={asked} record={record} close={() => ask(undefined)} />}
    </>
  );
}

interface WhyProps {
  move: ReviewedMove;
  record: GameRecord;
  close(): void;
}

function WhyBetter({ move, record: { gameId, players }, close }: WhyProps) {
  const query = useQuery(async () => {
    const { review } = await call("ReviewGame", { gameId, explain: true });
    return review.moves.find(({ stepNumber }) => stepNumber === move.stepNumber) ?? move;
  });
  const pick = ({ better, step = {}, ...made }: ReviewedMove) => [
    { ...made, label: t().youPlayed, step },
    ...(better ? [candidateOf(t().better, better)] : []),
  ];
  const names = players.map((player, seat) =>
    seat === move.step?.seat ? t().coach.place.you : seatName(player, seat),
  );
  const setting = { names, byPoints: move.byPoints };
  return <WhyDialog query={query} pick={pick} setting={setting} close={close} />;
}

interface PanelProps extends Props {
  /** Whether the player's side won. It is absent for a void game. */
  won: boolean | undefined;
  first: number;
  show(step: number): void;
}

/** Draws the player's worst moves, their chance to win, and what they held at the current move. */
export function ReviewPanel({ review, steps, won, first, at, show }: PanelProps) {
  const latest = latestMove(review, at);
  const misled =
    won !== undefined && latest && latest === review.moves.at(-1) && latest.winChance > 0.5 !== won;
  const select = ({ stepNumber }: ReviewedMove) => {
    show(stepNumber);
    // On a phone, this list is below the board.
    scrollTo(0, 0);
  };
  return (
    <>
      <h2>{t().costliest}</h2>
      {!review.costliest.length && <p class="soft">{summary(review)}</p>}
      {review.costliest.map((move) => (
        <button
          key={move.stepNumber}
          type="button"
          class="lesson"
          aria-current={move.stepNumber === at}
          onClick={() => select(move)}
        >
          <Comparison move={move} steps={steps} />
        </button>
      ))}
      <h2>
        {t().winChance} {latest && <b>{formatPercent(latest.winChance)}</b>}
      </h2>
      {misled && <p class="soft">{t().wasHidden}</p>}
      <WinChanceChart review={review} first={first} last={steps.length} at={at} show={show} />
      {latest && (
        <div class="before">
          <span>
            <small>{t().handBefore}</small>
            <HandRow cards={latest.hand} />
          </span>
          {latest.toBeat && (
            <span>
              <small>{t().toBeat}</small>
              <PlayView play={latest.toBeat} />
            </span>
          )}
        </div>
      )}
    </>
  );
}

interface ComparisonProps {
  move: ReviewedMove;
  steps: Step[];
  title?: string;
  /** A button for the first line. */
  children?: ComponentChildren;
}

/** Draws a move beside a better one. A move that was made for the player is not judged. */
function Comparison({ move, steps, title, children }: ComparisonProps) {
  const { step, stepNumber, byPoints, actor } = move;
  const called = hasCall(steps.slice(0, stepNumber - 1));
  const better = isOwn(move) ? move.better : undefined;
  const lost = better && loss(move, better);
  const option = (label: string, figures: Suggestion | ReviewedMove, made: Step | undefined) => (
    <span>
      <small>{[label, ...estimates(figures, byPoints)].join(" · ")}</small>
      <MoveView step={made} called={called} />
    </span>
  );
  const notOwn = actor === "timeout" ? t().playedByTimeout : t().playedByBot;
  return (
    <>
      <span class="basis">
        {children}
        {title && <b>{title} </b>}
        {lost && (
          <>
            <b class="loss">{lost}</b>
            {" · "}
          </>
        )}
        {isOwn(move) ? basis(move) : notOwn}
      </span>
      {option(t().youPlayed, move, step)}
      {better && option(t().better, better, { choice: better.move?.choice, play: better.play })}
    </>
  );
}

/** Returns what the move was judged by, and why a better move can have the lower other figure. */
function basis({ better, byPoints, winChance }: ReviewedMove): string {
  const judged = byPoints ? t().judgedByPoints : t().judgedByChance;
  if (!better) return `${judged} ${t().noneBetter}`;
  const winsLess = Math.round(100 * (better.winChance ?? 0)) < Math.round(100 * winChance);
  return byPoints && winsLess ? t().scoresMoreWinsLess : judged;
}

/**
 * Returns how much worse a move was than the better move, or "" if the difference rounds to zero.
 * The two figures are rounded before they are subtracted, so that the three numbers shown agree.
 */
function loss(move: ReviewedMove, better: Suggestion): string {
  const gap = (made = 0, best = 0, scale = 1) =>
    Math.round(scale * best) - Math.round(scale * made);
  const tenths = gap(move.expectedPoints, better.expectedPoints, 10);
  if (move.byPoints) return tenths > 0 ? t().points(formatExpected(-tenths / 10)) : "";
  const lost = gap(move.winChance, better.winChance, 100);
  return lost > 0 ? `−${lost}%` : "";
}

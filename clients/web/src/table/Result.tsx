import type { Table, TableInfo, TableView } from "landlord-war";
import { useState } from "preact/hooks";
import { call } from "../api";
import { Icon } from "../art/Icon";
import { DealCheck } from "../deal/DealCheck";
import { link } from "../routes";
import { Button } from "../ui/controls";
import { t, winnerName } from "../words";
import { NextGame } from "./NextGame";
import { Factors, Scores } from "./Scoring";
import { ShowHand, TakeSeat } from "./SeatControls";
import { Countdown, EndSeriesVote } from "./Series";
import { Share } from "./Share";

interface Props {
  view: TableView;
  table: TableInfo;
  live: Table;
  /** The code that a spectator used to open the table. */
  inviteCode: string;
}

/** The panel shown when a game ends: who won, the scores, and what the player can do next. */
export function Result({ view, table, live, inviteCode }: Props) {
  const [folded, setFolded] = useState(false);
  const { gameId } = view;
  const { outcome, seat, rules, handicap, history = [] } = view.game ?? {};
  const won =
    outcome && seat !== undefined ? outcome.landlordWon === (seat === outcome.landlord) : undefined;
  const side = outcome && winnerName(outcome);
  const watchCode = seat === undefined ? view.watchCode : "";
  const puzzle = table.mode === "puzzle";
  const verdict = puzzle ? (won ? t().solved : t().notSolved) : won ? t().youWin : t().youLose;
  const scored = outcome && !view.withheld && !puzzle && { outcome, players: view.playedBy };
  if (folded) {
    return (
      <div class="unfold">
        <Button look="primary" action={() => setFolded(false)}>
          {t().showResult}
        </Button>
      </div>
    );
  }
  return (
    <section class={`sheet result ${won ? "won" : ""}`} aria-label={t().result}>
      <header>
        <h2>{won === undefined ? (side ?? t().ending[view.ending]) : verdict}</h2>
        <p>
          {won !== undefined && side}
          {outcome?.spring && !puzzle && <span class="tag gold">{t().spring}</span>}
          {outcome && !!handicap && <span class="tag">{t().handicapOf(handicap)}</span>}
        </p>
        <Button look="quiet" icon="close" label={t().seeTable} action={() => setFolded(true)} />
      </header>
      {view.ending === "bots_unavailable" && <p class="soft">{t().voidForBots}</p>}
      {view.withheld && <p class="soft">{t().withheld}</p>}
      {scored && (
        <>
          <Scores {...scored} seat={seat} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
          <div class="details scrolls" tabIndex={0}>
            <Factors {...scored} rules={rules} steps={history} />
          </div>
        </>
      )}
      <div class="onward">
        {view.practice && <p class="progress">{t().coach.practiceNote}</p>}
        <EndSeriesVote view={view} table={table} />
        <Countdown view={view} table={table} />
        {table.status !== "closed" && <ShowHand view={view} table={table} />}
        {view.seat === undefined ? (
          <TakeSeat view={view} table={table} inviteCode={inviteCode} />
        ) : (
          <NextGame view={view} table={table} won={won} live={live} />
        )}
      </div>
      {!view.withheld && (
        <div class="buttons">
          <a class="button small" href={link("replay", gameId, watchCode)}>
            <Icon name="chart" />
            {seat !== undefined ? t().review : t().replay}
          </a>
          {seat !== undefined && <Share gameId={gameId} />}
          {view.proof && (
            <DealCheck
              gameId={gameId}
              read={() => call("GetRecord", { gameId, inviteCode: watchCode })}
            />
          )}
        </div>
      )}
    </section>
  );
}

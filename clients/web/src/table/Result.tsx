import type { Occupant, Outcome, Table, TableInfo, TableView } from "landlord-war";
import { useState } from "preact/hooks";
import { call } from "../api";
import { Icon } from "../art/Icon";
import { DealCheck } from "../deal/DealCheck";
import { link } from "../routes";
import { Button } from "../ui/controls";
import { BotTag, Name, Score } from "../ui/layout";
import { formatCompact, formatSigned, seatName, t, winnerName } from "../words";
import { NextGame } from "./NextGame";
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
  const { outcome, seat, rules, handicap } = view.game ?? {};
  const won =
    outcome && seat !== undefined ? outcome.landlordWon === (seat === outcome.landlord) : undefined;
  const side = outcome && winnerName(outcome);
  const watchCode = seat === undefined ? view.watchCode : "";
  const puzzle = table.mode === "puzzle";
  const verdict = puzzle ? (won ? t().solved : t().notSolved) : won ? t().youWin : t().youLose;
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
    <section class={`sheet centre result ${won ? "won" : ""}`} aria-label={t().result}>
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
      {outcome && !view.withheld && !puzzle && (
        <ScoreBreakdown outcome={outcome} players={view.playedBy} stake={rules?.baseStake ?? 1} />
      )}
      <EndSeriesVote view={view} table={table} />
      <Countdown view={view} table={table} />
      <div class="onward">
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

interface AccountProps {
  outcome: Outcome;
  players: (Occupant | undefined)[];
  stake: number;
}

const digitsStyle = (figures: string[]) => ({
  "--digits": `${Math.max(...figures.map(({ length }) => length))}`,
});

/**
 * Draws how a game was scored, with a column for each seat. The multipliers are in the peasants'
 * columns, because the peasants' payments can have different multipliers.
 */
export function ScoreBreakdown({
  outcome: { payments, scores, landlord },
  players,
  stake,
}: AccountProps) {
  const causes = [...new Set(payments.flatMap(({ factors }) => factors.map(({ cause }) => cause)))];
  const order = Object.keys(t().cause);
  const capped = payments.some(
    ({ factors, multiplier }) => factors.reduce((all, { value }) => all * value, 1) > multiplier,
  );
  const row = (label: string, cell: (payment: Outcome["payments"][number]) => string) => (
    <tr key={label} style={digitsStyle(payments.map(cell))}>
      <th scope="row">{label}</th>
      {payments.map((payment) => (
        <td key={payment.peasant}>{cell(payment)}</td>
      ))}
      <td />
    </tr>
  );
  const seats = [...payments.map(({ peasant }) => peasant ?? 0), landlord ?? 0];
  return (
    <div class="account" data-seats={seats.length}>
      <table>
        <thead>
          <tr>
            <td />
            {seats.map((seat) => (
              <th key={seat} scope="col">
                <Name text={seatName(players[seat], seat)} />
                <BotTag who={players[seat]} />
                <small>{seat === landlord ? t().landlord : t().peasant}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row(t().baseStake, () => formatCompact(stake))}
          {causes
            .toSorted((a, b) => order.indexOf(a) - order.indexOf(b))
            .map((cause) =>
              row(t().cause[cause], ({ factors }) => {
                const factor = factors.find((factor) => factor.cause === cause);
                return factor ? `×${formatCompact(factor.value)}` : "–";
              }),
            )}
          {capped && row(t().cappedAt, ({ multiplier }) => `×${formatCompact(multiplier)}`)}
          {payments.some(({ caps }) => caps.length) &&
            row(t().series.purseLimit, ({ amount, caps }) =>
              caps.length ? formatCompact(amount) : "–",
            )}
        </tbody>
        <tfoot>
          <tr style={digitsStyle(scores.map((score) => formatSigned(score, formatCompact)))}>
            <th scope="row">{t().score}</th>
            {seats.map((seat) => (
              <td key={seat}>
                <Score value={scores[seat] ?? 0} />
              </td>
            ))}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

import { useState } from "preact/hooks";
import { Icon } from "../art/Icon";
import { DealCheck } from "../deal/DealCheck";
import type { Outcome } from "../gen/landlord/v1/game_pb";
import { Mode, type Occupant, type Table, type TableView } from "../gen/landlord/v1/table_pb";
import { link } from "../routes";
import { Button } from "../ui/controls";
import { Name, Score } from "../ui/layout";
import { figure, seatName, t } from "../words";
import { NextGame } from "./NextGame";

interface Props {
  view: TableView;
  table: Table;
  inviteCode: string;
}

export function Result({ view, table, inviteCode }: Props) {
  const [folded, setFolded] = useState(false);
  // A seat may change hands while the result is still on screen.
  const [players] = useState(table.seats.map((seat) => seat.occupant));
  const { outcome, seat, rules } = view.game ?? {};
  const won =
    outcome && seat !== undefined ? outcome.landlordWon === (seat === outcome.landlord) : undefined;
  const side = outcome && (outcome.landlordWon ? t().landlordWins : t().peasantsWin);
  const puzzle = table.mode === Mode.PUZZLE;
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
        </p>
        <Button look="quiet" icon="close" label={t().seeTable} action={() => setFolded(true)} />
      </header>
      {view.withheld && <p class="soft">{t().withheld}</p>}
      {outcome && !view.withheld && !puzzle && (
        <Account outcome={outcome} players={players} stake={rules?.baseStake ?? 1} />
      )}
      <NextGame view={view} table={table} won={won} />
      {!view.withheld && (
        <div class="buttons">
          <a
            class="button small"
            href={link("replay", view.gameId, seat === undefined ? inviteCode : "")}
          >
            <Icon name="chart" />
            {seat === undefined ? t().replay : t().review}
          </a>
          {view.proof && <DealCheck gameId={view.gameId} inviteCode={inviteCode} />}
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

/** A column for each seat. The factors stand under the peasants, whose payments they make. */
export function Account({ outcome: { payments, scores, landlord }, players, stake }: AccountProps) {
  const causes = [...new Set(payments.flatMap(({ factors }) => factors.map(({ cause }) => cause)))];
  const capped = payments.some(
    ({ factors, multiplier }) => factors.reduce((all, { value }) => all * value, 1) > multiplier,
  );
  const row = (label: string, cell: (payment: Outcome["payments"][number]) => string) => (
    <tr key={label}>
      <th scope="row">{label}</th>
      {payments.map((payment) => (
        <td key={payment.peasant}>{cell(payment)}</td>
      ))}
      <td />
    </tr>
  );
  const seats = [...payments.map(({ peasant }) => peasant ?? 0), landlord ?? 0];
  return (
    <table class="account">
      <thead>
        <tr>
          <td />
          {seats.map((seat) => (
            <th key={seat} scope="col">
              <Name text={seatName(players[seat], seat)} />
              <small>{seat === landlord ? t().landlord : t().peasant}</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {row(t().baseStake, () => figure(stake))}
        {causes.toSorted().map((cause) =>
          row(t().cause[cause], ({ factors }) => {
            const factor = factors.find((factor) => factor.cause === cause);
            return factor ? `×${figure(factor.value)}` : "–";
          }),
        )}
        {capped && row(t().cappedAt, ({ multiplier }) => `×${figure(multiplier)}`)}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">{t().score}</th>
          {seats.map((seat) => (
            <td key={seat}>
              <Score value={scores[seat] ?? 0} />
            </td>
          ))}
        </tr>
      </tfoot>
    </table>
  );
}

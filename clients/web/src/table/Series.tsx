// The controls for a series: its progress, its score sheet, and the vote to end it early.

import type { Series, TableInfo, TableView } from "landlord-war";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { useSecondsUntil } from "../api/time";
import { Button, Segments } from "../ui/controls";
import { BotTag, Dialog, Name, Score } from "../ui/layout";
import { formatCompact, formatSigned, seatName, t } from "../words";

interface Props {
  view: TableView;
  table: TableInfo;
}

/** The delay before the final score sheet opens, so that the last result can be read first. */
const FINAL_SHEET_MS = 2500;

export function SeriesLength({ value, set }: { value: number; set(games: number): void }) {
  const options = [0, 3, 6, 9, 12].map((games): [number, string] => [
    games,
    games ? `${games}` : t().series.endless,
  ]);
  return <Segments label={t().series.length} value={value} set={set} options={options} />;
}

/** The toolbar's button for the score sheet. The sheet opens by itself when the series ends. */
export function SeriesButton({ view, table, series }: Props & { series: Series }) {
  const [open, setOpen] = useState(false);
  const { games, sheet, ending } = series;
  useEffect(() => {
    if (!ending || !sheet.length) return;
    const timer = setTimeout(() => setOpen(true), FINAL_SHEET_MS);
    return () => clearTimeout(timer);
  }, [ending]);
  const number = Math.max(1, sheet.length + Number(table.status === "playing"));
  const proposed = !ending && table.seats.some(({ agreesToEnd }) => agreesToEnd);
  const title = ending ? t().series.finalSheet : t().series.sheet;
  return (
    <>
      <Button
        look={`small series-count ${proposed ? "primary" : ""}`}
        label={`${title}: ${t().series.game(number, games)}`}
        action={() => setOpen(true)}
      >
        {number}/{games}
      </Button>
      {open && (
        <Dialog title={title} close={() => setOpen(false)}>
          <p class="soft">{ending ? t().series.ending[ending] : t().series.game(number, games)}</p>
          <Sheet table={table} series={series} />
          <EndSeriesVote view={view} table={table} offered />
        </Dialog>
      )}
    </>
  );
}

function Sheet({ table: { seats }, series }: { table: TableInfo; series: Series }) {
  const figures = [
    ...seats.map(({ score }) => score),
    ...series.sheet.flatMap(({ scores }) => scores),
  ];
  const digits = Math.max(...figures.map((score) => formatSigned(score, formatCompact).length));
  return (
    <div class="account" data-seats={seats.length} style={{ "--digits": `${digits}` }}>
      <table>
        <thead>
          <tr>
            <td />
            {seats.map(({ occupant }, seat) => (
              <th key={seat} scope="col">
                <Name text={seatName(occupant, seat)} />
                <BotTag who={occupant} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {series.sheet.map(({ gameId, scores }, index) => (
            <tr key={gameId}>
              <th scope="row">{t().series.line(index + 1)}</th>
              {scores.map((score, seat) => (
                <td key={seat}>
                  <Score value={score} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">{t().series.total}</th>
            {seats.map(({ score }, seat) => (
              <td key={seat}>
                <Score value={score} />
              </td>
            ))}
          </tr>
          {seats.some(({ purse }) => purse !== undefined) && (
            <tr>
              <th scope="row">{t().series.purse}</th>
              {seats.map(({ purse }, seat) => (
                <td key={seat}>{purse === undefined ? "–" : formatCompact(purse)}</td>
              ))}
            </tr>
          )}
        </tfoot>
      </table>
    </div>
  );
}

/**
 * Draws the vote to end a series. If `offered` is false, it appears only after a player has voted.
 */
export function EndSeriesVote({ view, table, offered }: Props & { offered?: boolean }) {
  const { tableId, seats, series, status } = table;
  const names = seats.flatMap(({ occupant, agreesToEnd }, seat) =>
    agreesToEnd ? [seatName(occupant, seat)] : [],
  );
  if (!series || series.ending || !view.game || !(offered || names.length)) return null;
  const withdraw = seats[view.seat ?? -1]?.agreesToEnd;
  const words = t().series;
  return (
    <div class="agreement">
      <p class="soft" role="status">
        {names.length ? words.wantToEnd(names) : words.howToEnd}{" "}
        {status === "playing" && words.afterThisGame}
      </p>
      {withdraw !== undefined && (
        <Button look="small" action={() => call("EndSeries", { tableId, withdraw })}>
          {withdraw ? words.playOn : names.length ? words.agree : words.propose}
        </Button>
      )}
    </div>
  );
}

/** Draws a countdown in an operator's match: the wait for its players, or for its next game. */
export function Countdown({ view, table: { status } }: Props) {
  const seconds = Math.max(0, useSecondsUntil(view.deadline));
  if (!view.deadline || status === "shuffling") return null;
  const words = status === "waiting" ? t().series.voidIn : t().nextDealIn;
  return <p class="soft">{words(seconds)}</p>;
}

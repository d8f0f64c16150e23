import type { TableInfo, TableView } from "landlord-war";
import { fullLink, link } from "../routes";
import { Copyable } from "../ui/controls";
import { Spinner } from "../ui/layout";
import { t } from "../words";
import { AddBot, ShowHand, TakeSeat } from "./SeatControls";
import { Countdown, EndSeriesVote } from "./Series";

interface Props {
  view: TableView;
  table: TableInfo;
  /** The code that a spectator used to open the table. */
  inviteCode: string;
}

/** The panel in the middle of a table while no game is in progress. */
export function WaitingPanel({ view, table, inviteCode }: Props) {
  const { status } = table;
  if (status === "closed") {
    return (
      <section class="sheet centre">
        <h2>{t().tableClosed}</h2>
        <a class="button primary" href={link()}>
          {t().home}
        </a>
      </section>
    );
  }
  if (status !== "waiting") {
    return (
      <section class="centre pause">
        <Spinner />
        <h2>{status === "shuffling" ? t().shuffling : t().waitingForOthers}</h2>
        <Countdown view={view} table={table} />
        <EndSeriesVote view={view} table={table} />
      </section>
    );
  }
  return (
    <section class="sheet centre waiting">
      <h2>{t().waitingForPlayers}</h2>
      {view.deadline ? (
        <Countdown view={view} table={table} />
      ) : view.seat === undefined ? (
        <TakeSeat view={view} table={table} inviteCode={inviteCode} />
      ) : (
        <>
          {view.roomNumber ? (
            <p class="room-number">
              <small>{t().roomNumber}</small> <span class="invite-code">{view.roomNumber}</span>
            </p>
          ) : (
            <p class="invite-code" title={t().inviteCode}>
              {view.inviteCode}
            </p>
          )}
          <Copyable label={t().inviteLink} text={fullLink("join", view.inviteCode)} />
          <ShowHand view={view} table={table} />
          <AddBot view={view} table={table} />
          <EndSeriesVote view={view} table={table} offered />
        </>
      )}
    </section>
  );
}

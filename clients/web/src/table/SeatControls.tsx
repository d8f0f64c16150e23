// The controls that change who sits at a table, while no game is in progress.

import type { Table, TableInfo, TableView } from "landlord-war";
import { useState } from "preact/hooks";
import { call } from "../api";
import { confirmAction } from "../ui/confirmation";
import { Button, Switch } from "../ui/controls";
import { LevelPicker, useLevel } from "../ui/LevelPicker";
import { runAction } from "../ui/notices";
import { nameOf, seatName, t } from "../words";
import { codeFor } from "./seatHistory";

interface Props {
  view: TableView;
  table: TableInfo;
}

/**
 * A button that lets a spectator take a free seat. `inviteCode` is the code that opened the table.
 * If that code is a watch code, which is longer than an invite code, it cannot take a seat.
 */
export function TakeSeat({ view, table, inviteCode }: Props & { inviteCode: string }) {
  const [showHand, setShowHand] = useState(false);
  const { tableId, status, rules } = table;
  const code = [inviteCode, codeFor(tableId)].find(
    (code) => code && code.length < view.watchCode.length,
  );
  const invited = !table.private || code || view.departure === "absent";
  if (status !== "waiting" || !invited || view.departure === "removed") return null;
  if (table.series?.sheet.length) return null;
  return (
    <>
      {rules?.showHands && <Switch label={t().showMyHand} value={showHand} set={setShowHand} />}
      <Button
        look="primary"
        action={() => call("JoinTable", { tableId, inviteCode: code, showHand })}
      >
        {t().takeSeat}
      </Button>
    </>
  );
}

export function ShowHand({ view, table: { tableId, rules, seats } }: Props) {
  if (!rules?.showHands || view.seat === undefined) return null;
  const set = (enabled: boolean) => runAction(() => call("ShowHand", { tableId, enabled }));
  return <Switch label={t().showMyHand} value={!!seats[view.seat]?.showHand} set={set} />;
}

export function AddBot({ view, table }: Props) {
  const { tableId, seats } = table;
  const picker = useLevel();
  const vacant = seats.findIndex(({ occupant }) => !occupant);
  // Once a series has begun, a player who is away but not disconnected already has a stand-in.
  const inSeries = !!table.series?.sheet.length;
  const away = seats.findIndex(
    ({ away, disconnected }, seat) => (inSeries ? disconnected : away) && seat !== view.seat,
  );
  const name = nameOf(seats[away]?.occupant);
  const add = (seat: number) => () => call("AddBot", { tableId, level: picker.level, seat });
  const warning = (inSeries ? t().series.standIn : t().giveSeatWarning)(name);
  const replace = () => confirmAction({ title: t().giveSeatToBot, warning, action: add(away) });
  return (
    <>
      {away >= 0 && <p class="soft">{t().isAway(name)}</p>}
      {(vacant >= 0 || (away >= 0 && table.private)) && (
        <>
          <LevelPicker {...picker} />
          <Button look="primary" icon="robot" action={vacant >= 0 ? add(vacant) : replace}>
            {vacant >= 0 ? t().addBot : t().giveSeatToBot}
          </Button>
        </>
      )}
    </>
  );
}

/** The host's button that frees a seat: a house bot's, or at a private table a person's. */
export function RemoveOccupant({ view, table, seat, live }: Props & { seat: number; live: Table }) {
  const { tableId, mode, status, seats } = table;
  const occupant = seats[seat]?.occupant;
  const idle = status === "waiting" || status === "between_games";
  const host = seats.findIndex(({ occupant, away }) => occupant?.playerId && !away);
  if (!(idle && mode === "leisure" && occupant && view.seat === host)) return null;
  if (table.series?.sheet.length || view.deadline) return null;
  const { playerId } = occupant;
  if (playerId && !(table.private && seat > host)) return null;
  const remove = async () => {
    await (playerId
      ? call("RemovePlayer", { tableId, playerId })
      : call("RemoveBot", { tableId, seat }));
    // Asking for another game closes the result and shows the invite code. The player needs that
    // code to invite someone to the free seat.
    if (view.mayPlayAgain) await live.playAgain();
  };
  const title = t().removeOccupant(seatName(occupant, seat));
  const warning = playerId ? t().removePlayerWarning : table.gamesPlayed && t().removeBotWarning;
  const askIfNeeded = () =>
    warning ? confirmAction({ title, warning, yes: t().remove, action: remove }) : remove();
  return <Button look="remove" icon="dash" label={title} action={askIfNeeded} />;
}

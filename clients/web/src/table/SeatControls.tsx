// The controls that change who sits at a table, while no game is in progress.
import { useState } from "preact/hooks";
import { tables } from "../api";
import { Mode, type Table, TableStatus, type TableView } from "../gen/landlord/v1/table_pb";
import { confirmAction } from "../ui/confirmation";
import { Button, Switch } from "../ui/controls";
import { LevelPicker, useLevel } from "../ui/LevelPicker";
import { runAction } from "../ui/notices";
import { nameOf, seatName, t } from "../words";
import { codeFor } from "./seatHistory";
import type { SendAction } from "./session";

interface Props {
  view: TableView;
  table: Table;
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
  if (status !== TableStatus.WAITING || (table.private && !code)) return null;
  if (table.series?.sheet.length) return null;
  return (
    <>
      {rules?.showHands && <Switch label={t().showMyHand} value={showHand} set={setShowHand} />}
      <Button
        look="primary"
        action={() => tables.joinTable({ tableId, inviteCode: code, showHand })}
      >
        {t().takeSeat}
      </Button>
    </>
  );
}

export function ShowHand({ view, table: { tableId, rules, seats } }: Props) {
  if (!rules?.showHands || view.seat === undefined) return null;
  const set = (enabled: boolean) => runAction(() => tables.showHand({ tableId, enabled }));
  return <Switch label={t().showMyHand} value={!!seats[view.seat]?.showHand} set={set} />;
}

export function AddBot({ view, table }: Props) {
  const { tableId, seats } = table;
  const picker = useLevel();
  const vacant = seats.findIndex(({ occupant }) => !occupant);
  const away = seats.findIndex(({ away }, seat) => away && seat !== view.seat);
  const name = nameOf(seats[away]?.occupant);
  const add = (seat: number) => () => tables.addBot({ tableId, level: picker.level, seat });
  const warning = (table.series?.sheet.length ? t().series.standIn : t().giveSeatWarning)(name);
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

export function RemoveBot({
  view,
  table,
  seat,
  sendAction,
}: Props & { seat: number; sendAction: SendAction }) {
  const { tableId, mode, status, seats } = table;
  const bot = seats[seat]?.occupant;
  const idle = status === TableStatus.WAITING || status === TableStatus.BETWEEN_GAMES;
  const host = seats.findIndex(({ occupant, away }) => occupant?.playerId && !away);
  if (!(idle && mode === Mode.LEISURE && bot?.houseLevel && view.seat === host)) return null;
  if (table.series?.sheet.length || view.deadline) return null;
  const remove = async () => {
    await tables.removeBot({ tableId, seat });
    // Asking for another game closes the result and shows the invite code. The player needs that
    // code to invite someone to the free seat.
    if (view.mayPlayAgain) await sendAction({ case: "playAgain", value: {} });
  };
  const title = t().removeBot(seatName(bot, seat));
  const askIfScored = () =>
    table.gamesPlayed
      ? confirmAction({ title, warning: t().removeBotWarning, yes: t().remove, action: remove })
      : remove();
  return <Button look="remove" icon="dash" label={title} action={askIfScored} />;
}

import { useState } from "preact/hooks";
import { tables } from "../api";
import { Mode, type Table, TableStatus, type TableView } from "../gen/landlord/v1/table_pb";
import { RulesSummary } from "../pages/HouseRules";
import { fullLink, go } from "../routes";
import { Button, Copyable, LanguageButton } from "../ui/controls";
import { Dialog } from "../ui/layout";
import { t } from "../words";
import { EmoteButton } from "./Emotes";

/** The page from which a table of each mode is reached. */
export const pageOf = (mode: Mode) =>
  mode >= Mode.LADDER ? "master" : mode >= Mode.RATED ? "competition" : "leisure";

interface Props {
  view: TableView;
  table: Table;
  counting: boolean;
  toggleCounter(): void;
}

export function Toolbar({ view, table, counting, toggleCounter }: Props) {
  const [open, setOpen] = useState<"about" | "leave">();
  const { tableId, mode, status } = table;
  const mine =
    view.seat === undefined || status === TableStatus.CLOSED ? undefined : table.seats[view.seat];
  const playing = status === TableStatus.PLAYING;
  const close = () => setOpen(undefined);
  const stepOut = () => go(pageOf(mode));
  const leave = async () => {
    await tables.leaveTable({ tableId });
    stepOut();
  };
  // The Master mode has no clock, so its games simply wait.
  const back = !mine || mode >= Mode.LADDER ? stepOut : playing ? () => setOpen("leave") : leave;
  return (
    <header class="toolbar">
      <Button look="quiet" icon="back" label={t().leaveTable} action={back} />
      <h1>
        <span class="name">
          {t().mode[mode]} {mode === Mode.PUZZLE && table.contestId}
        </span>
        {view.seat === undefined && <span class="tag">{t().watching}</span>}
      </h1>
      {table.aids && playing && (
        <Button
          look="quiet"
          icon="counter"
          label={t().counter}
          pressed={counting}
          action={toggleCounter}
        />
      )}
      {mine && playing && mode < Mode.LADDER && (
        <Button
          look="quiet"
          icon="robot"
          label={t().autoplay}
          pressed={mine.autoplay}
          action={() => tables.setAutoplay({ tableId, enabled: !mine.autoplay })}
        />
      )}
      {mine && table.aids && <EmoteButton tableId={tableId} />}
      <Button look="quiet" icon="info" label={t().aboutTable} action={() => setOpen("about")} />
      <LanguageButton />
      {open === "about" && (
        <Dialog title={t().aboutTable} close={close}>
          {view.inviteCode && mode !== Mode.TOURNAMENT && (
            <Copyable label={t().watchLink} text={fullLink("watch", view.inviteCode)} />
          )}
          <h3>{t().houseRules}</h3>
          <RulesSummary rules={table.rules} />
          <h3>{t().keyboard}</h3>
          <dl class="facts">
            {t().keys.map(([keys, does]) => (
              <div key={keys}>
                <dt>{does}</dt>
                <dd>
                  <kbd>{keys}</kbd>
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
      {open === "leave" && (
        <Dialog title={t().leaveTable} close={close}>
          <p>{t().leaveWarning}</p>
          <div class="buttons">
            <Button action={close}>{t().keepPlaying}</Button>
            <Button look="danger" action={leave}>
              {t().leave}
            </Button>
          </div>
        </Dialog>
      )}
    </header>
  );
}

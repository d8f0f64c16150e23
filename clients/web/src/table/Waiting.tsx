import { useState } from "preact/hooks";
import { tables } from "../api";
import { BotLevel } from "../gen/landlord/v1/bot_pb";
import { type Table, TableStatus, type TableView } from "../gen/landlord/v1/table_pb";
import { LevelPicker } from "../pages/LevelPicker";
import { fullLink, link } from "../routes";
import { Button, Copyable } from "../ui/controls";
import { Spinner } from "../ui/layout";
import { t } from "../words";

interface Props {
  view: TableView;
  table: Table;
  /** The code with which a spectator came. */
  inviteCode: string;
}

/** The middle of a table at which no game is on. */
export function Waiting({ view, table: { status, tableId }, inviteCode }: Props) {
  const [level, setLevel] = useState(BotLevel.SKILLED);
  if (status === TableStatus.CLOSED) {
    return (
      <section class="sheet centre">
        <h2>{t().tableClosed}</h2>
        <a class="button primary" href={link()}>
          {t().home}
        </a>
      </section>
    );
  }
  if (status !== TableStatus.WAITING) {
    return (
      <section class="centre pause">
        <Spinner />
        <h2>{status === TableStatus.SHUFFLING ? t().shuffling : t().waitingForOthers}</h2>
      </section>
    );
  }
  return (
    <section class="sheet centre">
      <h2>{t().waitingForPlayers}</h2>
      {view.seat === undefined ? (
        <Button look="primary" action={() => tables.joinTable({ tableId, inviteCode })}>
          {t().takeSeat}
        </Button>
      ) : (
        <>
          <p class="invite-code" title={t().inviteCode}>
            {view.inviteCode}
          </p>
          <Copyable label={t().inviteLink} text={fullLink("join", view.inviteCode)} />
          <LevelPicker level={level} set={setLevel} />
          <Button look="primary" icon="robot" action={() => tables.addBot({ tableId, level })}>
            {t().addBot}
          </Button>
        </>
      )}
    </section>
  );
}

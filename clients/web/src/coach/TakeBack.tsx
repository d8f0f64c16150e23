import type { TableView } from "landlord-war";
import { call } from "../api";
import { confirmAction } from "../ui/confirmation";
import { Button } from "../ui/controls";
import { t } from "../words";

/** Takes back the player's last move. It asks first if the game would stop counting. */
export function TakeBack({ view: { mayTakeBack, practice, ending, table } }: { view: TableView }) {
  if (!mayTakeBack) return null;
  const action = () => call("TakeBack", { tableId: table.tableId });
  const title = t().coach.takeBack;
  const warning = ending ? t().coach.takeBackEnded : t().coach.takeBackWarning;
  const ask = () => confirmAction({ title, warning, action });
  return <Button look="quiet" icon="undo" label={title} action={practice ? action : ask} />;
}

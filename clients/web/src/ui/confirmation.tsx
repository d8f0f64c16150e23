// The dialog that asks the player to confirm an action that cannot be undone.
import { signal } from "@preact/signals";
import { route } from "../routes";
import { t } from "../words";
import { Button } from "./controls";
import { Dialog } from "./layout";

interface Confirmation {
  title: string;
  warning: string;
  /** The labels of the two buttons. They default to the title and to Cancel. */
  yes?: string;
  no?: string;
  action(): unknown;
}

const pending = signal<Confirmation | undefined>(undefined);

const close = () => {
  pending.value = undefined;
};

route.subscribe(close);

export function confirmAction(confirmation: Confirmation): void {
  pending.value = confirmation;
}

export function ConfirmationDialog() {
  if (!pending.value) return null;
  const { title, warning, yes = title, no = t().cancel, action } = pending.value;
  const agree = async () => {
    await action();
    close();
  };
  return (
    <Dialog title={title} close={close}>
      <p>{warning}</p>
      <div class="buttons">
        <Button action={close}>{no}</Button>
        <Button look="danger" action={agree}>
          {yes}
        </Button>
      </div>
    </Dialog>
  );
}

// Sends and shows emotes, the fixed messages between players.

import { useState } from "preact/hooks";
import { tables } from "../api";
import { Emote, EmoteSchema, type Event } from "../gen/landlord/v1/table_pb";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/layout";
import { t } from "../words";

const EMOTES = EmoteSchema.values.map(({ number }) => number as Emote).filter(Boolean);

const look = (emote: Emote) => (emote >= Emote.LAUGH ? "face" : "phrase");

export function EmoteButton({ tableId }: { tableId: string }) {
  const [open, setOpen] = useState(false);
  const send = (emote: Emote) => {
    setOpen(false);
    return tables.sendEmote({ tableId, emote });
  };
  return (
    <>
      <Button look="quiet" icon="smile" label={t().emotes} action={() => setOpen(true)} />
      {open && (
        <Dialog title={t().emotes} close={() => setOpen(false)}>
          <div class="emotes">
            {EMOTES.map((emote) => (
              <Button key={emote} look={look(emote)} action={() => send(emote)}>
                {t().emote[emote]}
              </Button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

export function Bubble({ seat, events }: { seat: number; events: Event[] }) {
  const last = events.findLast(({ kind }) => kind.case === "emoted" && kind.value.seat === seat);
  if (last?.kind.case !== "emoted") return null;
  const { emote } = last.kind.value;
  return (
    <span key={`${last.sequence}`} class={`bubble ${look(emote)}`} aria-hidden="true">
      {t().emote[emote]}
    </span>
  );
}

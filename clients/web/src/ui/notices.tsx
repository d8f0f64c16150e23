// Short messages that appear over the screen.
import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { outage } from "../api";
import { reasonOf } from "../api/errors";
import { login } from "../api/login";
import { route } from "../routes";
import { explain, t } from "../words";

const notice = signal<{ text: string; isRefusal: boolean } | undefined>(undefined);

function show(text: string, isRefusal: boolean): void {
  const shown = { text, isRefusal };
  notice.value = shown;
  setTimeout(() => hide(shown), 3000 + 40 * text.length);
}

function hide(shown: typeof notice.value): void {
  if (notice.peek() === shown) notice.value = undefined;
}

/** Tells the player some news, which stays up if they go to another screen. */
export const notify = (text: string) => show(text, false);

/** Says why an action failed. The notice goes once another action works or the screen changes. */
export const refuse = (text: string) => show(text, true);

route.subscribe(() => notice.peek()?.isRefusal && hide(notice.peek()));
// No notice outlasts the login that it was for.
computed(() => login.value?.playerId).subscribe(() => hide(notice.peek()));

/** Runs an action that the player asked for, and shows a notice if it fails. */
export async function runAction(action: () => unknown): Promise<void> {
  const earlier = notice.peek();
  try {
    await action();
    if (earlier?.isRefusal) hide(earlier);
  } catch (error) {
    // A move is cancelled if the player leaves the table before its answer comes.
    if (reasonOf(error) !== "CANCELLED") refuse(explain(error));
  }
}

export function Notice() {
  const element = useRef<HTMLDivElement>(null);
  const shown = notice.value;
  // The notice is a popover, so that it appears above any open dialog.
  useLayoutEffect(() => {
    element.current?.togglePopover?.(false);
    if (shown) element.current?.togglePopover?.(true);
  }, [shown]);
  return (
    <div ref={element} class="notice" popover="manual" role="alert" hidden={!shown}>
      {shown?.text}
    </div>
  );
}

export function Reconnecting() {
  if (!outage.value) return null;
  return (
    <p class="notice" role="status">
      {t().reconnecting}
    </p>
  );
}

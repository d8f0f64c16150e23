import { useLayoutEffect } from "preact/hooks";
import { runAction } from "./notices";

/** Keys for the whole screen. `actionFor` gets a lower-case name, and may ignore it. */
export function useKeys(actionFor: (key: string) => (() => unknown) | false | undefined): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const target = event.target as Element;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("dialog[open]") || target.closest("input")) return;
      // Enter and Space belong to a focused button or link, but a card leaves Enter to the table.
      if (key === " " && target.closest("a, button")) return;
      if (key === "enter" && target.closest("a, .button")) return;
      const action = actionFor(key);
      if (!action) return;
      event.preventDefault();
      if (!event.repeat || key.startsWith("arrow")) runAction(action);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

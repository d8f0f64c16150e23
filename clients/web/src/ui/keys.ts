import { useLayoutEffect } from "preact/hooks";
import { runAction } from "./notices";

/**
 * Adds keyboard shortcuts for the whole screen. `actionFor` gets a key's name in lower case, and
 * returns the action for that key, if there is one.
 */
export function useKeys(actionFor: (key: string) => (() => unknown) | false | undefined): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const target = event.target as Element;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("dialog[open]") || target.closest("input, select")) return;
      // A focused button or link handles Enter and Space itself. On a focused card, Enter plays.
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

// The tab's title, which calls back a player who is looking at another tab.
import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { t } from "../words";

const alerts = signal<{ text: string }[]>([]);

effect(() => {
  document.title = [...alerts.value.map(({ text }) => text), t().title].join(" · ");
});

/** Puts `text` at the start of the title while the component is drawn. */
export function useTitleAlert(text: string | false | undefined): void {
  useEffect(() => {
    if (!text) return;
    const alert = { text };
    alerts.value = [alert, ...alerts.peek()];
    return () => {
      alerts.value = alerts.peek().filter((other) => other !== alert);
    };
  }, [text]);
}

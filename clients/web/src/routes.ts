// Routing. The URL's fragment names the screen, so a reload returns to the same screen, and an
// invite code never reaches a server's log.
import { signal } from "@preact/signals";

/** Parses the fragment. It ignores a full stop or words that a chat app has added to a link. */
const read = () =>
  location.hash
    .replace(/^#\/?/, "")
    .split("/")
    .map((part) => part.match(/^\w+([.-]\w+)*/)?.[0] ?? "");

export const route = signal(read());

let previous: string[] | undefined;

/** Returns the previous route, or undefined if this is the first screen since the page loaded. */
export const previousRoute = () => previous;

addEventListener("hashchange", () => {
  previous = route.peek();
  route.value = read();
});

export function link(...parts: string[]): string {
  return `#/${parts.filter(Boolean).join("/")}`;
}

export function navigate(...parts: string[]): void {
  location.hash = link(...parts);
}

/** Navigates and replaces the current history entry, so that Back skips this screen. */
export function redirect(...parts: string[]): void {
  location.replace(link(...parts));
}

export function fullLink(...parts: string[]): string {
  return new URL(link(...parts), location.href).href;
}

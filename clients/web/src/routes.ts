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

/**
 * Decides whether the player may go to a route. It returns true if it has asked them first, in which
 * case it navigates by itself once they agree.
 */
export type Guard = (to: string[]) => boolean;

let guard: Guard | undefined;

/** Guards the current screen against Back and Forward. Returns a function that ends the guard. */
export function setGuard(value: Guard): () => void {
  guard = value;
  return () => {
    if (guard === value) guard = undefined;
  };
}

/** The state of each history entry that has been shown. A new entry has no state. */
const VISITED = "visited";

history.replaceState(VISITED, "");

addEventListener("hashchange", ({ oldURL }) => {
  // A page cannot cancel the browser's Back, so the address is put back instead.
  if (history.state === VISITED && guard?.(read())) return history.pushState(VISITED, "", oldURL);
  history.replaceState(VISITED, "");
  previous = route.peek();
  route.value = read();
});

export function link(...parts: string[]): string {
  return `#/${parts.filter(Boolean).join("/")}`;
}

export function navigate(...parts: string[]): void {
  location.hash = link(...parts);
}

/** Navigates, unless the current screen's guard asks the player first. */
export function navigateGuarded(...parts: string[]): void {
  if (!guard?.(parts)) navigate(...parts);
}

/** Navigates and replaces the current history entry, so that Back skips this screen. */
export function redirect(...parts: string[]): void {
  location.replace(link(...parts));
}

export function fullLink(...parts: string[]): string {
  return new URL(link(...parts), location.href).href;
}

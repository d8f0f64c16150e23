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

/**
 * How many of this page's history entries come before the current one. Each entry that has been
 * shown has that number as its state, and a new entry has none.
 */
let depth: number = Number.isInteger(history.state) ? history.state : 0;
let isRedirecting = false;

history.replaceState(depth, "");

addEventListener("hashchange", ({ oldURL }) => {
  const isVisited = Number.isInteger(history.state);
  depth = isVisited ? history.state : isRedirecting ? depth : depth + 1;
  isRedirecting = false;
  // A page cannot cancel the browser's Back, so the address is put back instead.
  if (isVisited && guard?.(read())) return history.pushState(++depth, "", oldURL);
  history.replaceState(depth, "");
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
  isRedirecting = location.hash !== link(...parts);
  location.replace(link(...parts));
}

/** Changes the address, for a reload or a copied link, but not the screen or the route. */
export function rewriteAddress(...parts: string[]): void {
  history.replaceState(depth, "", link(...parts));
}

/** Goes to the screen before this one. If this one was the first, goes to the given route. */
export function goBack(...parts: string[]): void {
  if (depth > 0) history.back();
  else redirect(...parts);
}

export function fullLink(...parts: string[]): string {
  return new URL(link(...parts), location.href).href;
}

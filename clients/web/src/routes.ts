// The address's fragment names the screen, so a reload returns to it and no invite code is logged.
import { signal } from "@preact/signals";

/** A link from a chat may have a full stop, or words, stuck to its end. */
const read = () =>
  location.hash
    .replace(/^#\/?/, "")
    .split("/")
    .map((part) => part.match(/^\w+([.-]\w+)*/)?.[0] ?? "");

export const route = signal(read());

let previous: string[] | undefined;

/** The screen before this one, unless the visit began here. */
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

/** Goes on from a screen to which Back should not return. */
export function redirect(...parts: string[]): void {
  location.replace(link(...parts));
}

export function fullLink(...parts: string[]): string {
  return new URL(link(...parts), location.href).href;
}

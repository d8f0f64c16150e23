// The address's fragment names the screen, so a reload returns to it and no invite code is logged.
import { signal } from "@preact/signals";

const read = () => location.hash.replace(/^#\/?/, "").split("/");

export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

export function link(...parts: string[]): string {
  return `#/${parts.filter(Boolean).join("/")}`;
}

export function go(...parts: string[]): void {
  location.hash = link(...parts);
}

/** Goes on from a screen to which Back should not return. */
export function forward(...parts: string[]): void {
  location.replace(link(...parts));
}

export function fullLink(...parts: string[]): string {
  return new URL(link(...parts), location.href).href;
}

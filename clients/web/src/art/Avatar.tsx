// Draws a player's picture.

import { useMemo } from "preact/hooks";

export type Role = "landlord" | "peasant";

const TINTS = ["#f2c879", "#9fd3c0", "#f0a99a", "#a9c4ee", "#cdb4e6", "#c5da8f"];

interface Props {
  /** The id selects the colours, so that a player looks the same on every screen. */
  id: string;
  bot?: boolean;
  /** The role whose hat and coat to draw. */
  part?: Role;
}

export function Avatar({ id, bot, part }: Props) {
  return useMemo(() => <Portrait id={id} bot={bot} part={part} />, [id, bot, part]);
}

function Portrait({ id, bot, part }: Props) {
  const hash = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  const coat = part === "landlord" ? "#b8322c" : part ? "#3f6b8f" : "#35504a";
  return (
    <svg class="avatar" viewBox="0 0 64 64" aria-hidden="true">
      <rect width="64" height="64" fill={TINTS[hash % TINTS.length]} />
      <path d="M8 66q2-16 24-16t24 16Z" fill={coat} />
      {bot ? <Robot /> : <Person />}
      {part === "landlord" && <Landlord />}
      {part === "peasant" && <StrawHat />}
    </svg>
  );
}

function Person() {
  return (
    <>
      <circle cx="16.5" cy="37" r="3.5" fill="#f0c49c" />
      <circle cx="47.5" cy="37" r="3.5" fill="#f0c49c" />
      <ellipse cx="32" cy="36" rx="15.5" ry="17" fill="#fbdab8" />
      <path d="M16 34q-2-19 16-19t16 19q-3-8-8-10-9 6-21 4Z" fill="#33262a" />
      <circle cx="26" cy="36.5" r="1.9" fill="#33262a" />
      <circle cx="38" cy="36.5" r="1.9" fill="#33262a" />
      <circle cx="22" cy="42" r="2.6" fill="#f5ab93" />
      <circle cx="42" cy="42" r="2.6" fill="#f5ab93" />
      <path d="M27.5 45q4.5 5.5 9 0Z" fill="#a63a32" />
    </>
  );
}

function Robot() {
  return (
    <>
      <path d="M31 13h2v9h-2ZM12 32h40v10H12Z" fill="#71858f" />
      <circle cx="32" cy="13" r="3" fill="#e2574c" />
      <rect x="15.5" y="21" width="33" height="31" rx="11" fill="#eef3f4" />
      <rect x="19.5" y="30" width="25" height="11" rx="5.5" fill="#22333d" />
      <circle cx="26.5" cy="35.5" r="2.5" fill="#6ff0dc" />
      <circle cx="37.5" cy="35.5" r="2.5" fill="#6ff0dc" />
      <path d="M28 46q4 3.5 8 0Z" fill="#71858f" />
    </>
  );
}

function Landlord() {
  return (
    <>
      <circle cx="32" cy="7.5" r="3.2" fill="#e0a52c" />
      <path d="M15 26q0-17 17-17t17 17Z" fill="#b8322c" />
      <rect x="13.5" y="22" width="37" height="7" rx="3" fill="#3a1a1c" />
      <rect x="28" y="20.5" width="8" height="9" rx="2.5" fill="#f6cf72" />
      <circle cx="32" cy="25" r="2" fill="#1f9d74" />
      <path d="M32 42q-6-2-11 6 8 0 11-4 3 4 11 4-5-8-11-6Z" fill="#33262a" />
    </>
  );
}

function StrawHat() {
  return (
    <>
      <path d="M32 6 61 27q-29 7-58 0Z" fill="#e6b955" />
      <path d="M32 6 17 29.5M32 6v24.5M32 6l15 23.5" stroke="#c4933a" fill="none" />
      <path d="M3 27q29 7 58 0" stroke="#a67628" stroke-width="1.6" fill="none" />
    </>
  );
}

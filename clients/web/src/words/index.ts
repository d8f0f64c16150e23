// The current language, and the names and number formats that several screens use.
import { effect, signal } from "@preact/signals";
import {
  type Choice,
  type ErrorReason,
  LandlordError,
  type Layout,
  type Occupant,
  type Outcome,
  type Play,
  Rank,
  type Reason,
  type Rules,
  type Time,
} from "landlord-war";
import { type Face, isJoker, rankLabel } from "../cards";
import { gamesOf } from "../games";
import { load, save } from "../storage";
import { en } from "./en";
import { zh } from "./zh";

const WORDS = { en, "zh-Hans": zh };
type Language = keyof typeof WORDS;

function preferred(): Language {
  const known = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag));
  return known?.toLowerCase().startsWith("zh") ? "zh-Hans" : "en";
}

const language = signal(
  load<Language>("language", (name) => Object.hasOwn(WORDS, name)) ?? preferred(),
);

effect(() => {
  document.documentElement.lang = language.value;
  // The manifest has the name under which the page is added to a home screen.
  const manifest = language.value === "en" ? "en.webmanifest" : "zh.webmanifest";
  document.querySelector("link[rel=manifest]")?.setAttribute("href", manifest);
});

/**
 * Returns the current language's text. A component that calls this function is redrawn when the
 * language changes.
 */
export const t = () => WORDS[language.value];

export function switchLanguage(): void {
  language.value = language.value === "en" ? "zh-Hans" : "en";
  save("language", language.value);
}

type Rewording = keyof typeof en.reworded;

/** An error that the page explains better than its reason does, because it knows the request. */
export class Reworded extends Error {
  constructor(readonly key: Rewording) {
    super(key);
  }
}

/** Returns the error, or a `Reworded` if `keys` has one for its reason and it has no detail. */
export function reworded(error: unknown, keys: Partial<Record<Reason, Rewording>>): unknown {
  const key = error instanceof LandlordError && !error.detail && keys[error.reason];
  return key ? new Reworded(key) : error;
}

/** Returns an error's explanation. The server's own message is not used, as it is only English. */
export function explain(error: unknown): string {
  if (error instanceof Reworded) return t().reworded[error.key];
  if (!(error instanceof LandlordError)) return t().refusal[""];
  const { reason, detail, limit, ban, shortfall, impossibility } = error;
  if (shortfall)
    return t().coins.shortfall(formatNumber(shortfall.needed), formatNumber(shortfall.available));
  if (ban?.reason) return t().banned(ban.reason, formatTime(ban.endTime));
  if (reason === "UNREACHABLE") return t().unreachable;
  const { seat = 0, card, given = 0, least = 0, most = 0 } = impossibility ?? {};
  const names = { seat: t().positionSeat(seat), card: card ? cardName(card) : "" };
  const details = {
    ...t().detail(formatNumber(limit)),
    ...t().impossible({ ...names, given, least, most }),
  };
  const exact = detail && details[detail];
  return exact || (t().refusal[reason as ErrorReason] ?? t().refusal[""]);
}

type Named = Pick<Occupant, "name"> & Partial<Pick<Occupant, "houseLevel">>;

/** Matches the name that the server gives a house bot. In a tournament it ends in a number. */
const matchLevelName = ({ name, houseLevel }: Named) =>
  houseLevel && new RegExp(`^(?:${en.level[houseLevel]} bot(?: (\\d+))?)?$`).exec(name ?? "");

/** Returns whether this is a house bot to which the operator has not given a name of its own. */
export const isNamedByLevel = (occupant: Named) => !!matchLevelName(occupant);

/** Returns a player's display name. A house bot that has no number gets its seat's letter. */
export function seatName(occupant: Named | undefined, seat: number | undefined): string {
  if (!occupant) return t().emptySeat;
  const match = matchLevelName(occupant);
  if (!match) return occupant.name || t().deletedPlayer;
  const mark = match[1] ?? "ABCD"[seat ?? -1] ?? "";
  return `${t().houseBot(t().level[occupant.houseLevel ?? ""])} ${mark}`.trim();
}

/** Returns the display name of a player who is not at a table. */
export const nameOf = (occupant: Named | undefined) => seatName(occupant, undefined);

/** Returns a choice's name. Chinese has different words for declining to call and to rob. */
export const choiceName = (choice: Choice, called: boolean) =>
  choice === "decline" && called ? t().noRob : t().choice[choice];

export function cardName({ rank, suit, standsFor = rank }: Face, wild?: Rank): string {
  if (isJoker(rank)) return rank === Rank.RED_JOKER ? t().redJoker : t().blackJoker;
  const name = t().card(rankLabel(rank), t().suit[suit]);
  return rank === wild ? t().wildCard(name, standsFor === rank ? "" : rankLabel(standsFor)) : name;
}

export const gameName = (rules: Rules | undefined) =>
  gamesOf(rules)
    .map((game) => t().gameInfo[game].name)
    .join(" + ") || t().gameInfo.classic.name;

export const winnerName = ({ landlordWon, payments }: Outcome) =>
  landlordWon ? t().landlordWins : t().peasantsWin(payments.length);

/** Returns a play's name. With two decks bombs differ in size, so a bomb's name has its size. */
export function playName({ kind, tier, cards }: Play, { decks }: Layout): string {
  if (kind === "bomb" && decks > 1) return t().bombOf(cards.length);
  if (!tier) return t().kind[kind];
  return tier === "soft_bomb" ? t().softBomb : t().wildBomb;
}

export const formatNumber = (value: number) => value.toLocaleString(language.value);

/**
 * Formats a number. A number of eight or more digits is abbreviated, so that it fits on a phone.
 */
export const formatCompact = (value: number) =>
  value < 1e7
    ? formatNumber(value)
    : value.toLocaleString(language.value, { notation: "compact", maximumSignificantDigits: 5 });

/** Formats a number in at most six characters, rounded down so that it never shows too much. */
export const formatShort = (value: number) =>
  value < 1e5
    ? formatNumber(value)
    : value.toLocaleString(language.value, {
        notation: "compact",
        maximumSignificantDigits: 3,
        roundingMode: "trunc",
      });

export const formatSigned = (value: number, format = formatNumber) =>
  value < 0 ? `−${format(-value)}` : `${value > 0 ? "+" : ""}${format(Math.abs(value))}`;

export const formatPercent = (share: number) => `${Math.round(share * 100)}%`;

/** Formats what mistakes cost, as a share of a won game. */
export const formatLoss = (share: number) => `${(share * 100).toFixed(1)}%`;

/** Formats expected points, with one decimal place if they are under 100. */
export const formatExpected = (points: number) =>
  formatSigned(
    Math.abs(points) < 100 ? Math.round(10 * points) / 10 : Math.round(points),
    formatCompact,
  );

export const formatTime = (time: Time | undefined) =>
  time
    ? new Date(time).toLocaleString(language.value, {
        dateStyle: "medium",
        timeStyle: "short",
      })
    : "";

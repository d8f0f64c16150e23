// The language, and the words for things that several screens show.
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import { effect, signal } from "@preact/signals";
import { isUnreachable, reasonOf } from "../api/errors";
import { type Face, isJoker, rankLabel } from "../cards";
import { Rank } from "../gen/landlord/v1/cards_pb";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";
import { Choice, type Step } from "../gen/landlord/v1/game_pb";
import type { Occupant } from "../gen/landlord/v1/table_pb";
import { load, save } from "../saved";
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
});

/** The words of the language in use. A component that calls it is redrawn on a switch. */
export const t = () => WORDS[language.value];

export function switchLanguage(): void {
  language.value = language.value === "en" ? "zh-Hans" : "en";
  save("language", language.value);
}

/** Their causes vary, so the server's own message follows the translation. */
const DETAILED = [
  ErrorReason.UNSPECIFIED,
  ErrorReason.INVALID_ARGUMENT,
  ErrorReason.LIMIT_REACHED,
  ErrorReason.NOT_OPEN,
];

export function explain(error: unknown): string {
  if (isUnreachable(error)) return t().unreachable;
  const reason = reasonOf(error);
  const detail = DETAILED.includes(reason) ? ` (${ConnectError.from(error).rawMessage})` : "";
  return t().refusal[reason] + detail;
}

type Named = Pick<Occupant, "name"> & Partial<Pick<Occupant, "houseLevel">>;

/** `mark` tells one house bot from another of its level. */
export function nameOf(occupant: Named | undefined, mark: string | number = ""): string {
  if (!occupant) return t().emptySeat;
  if (!occupant.houseLevel) return occupant.name;
  return `${t().houseBot(t().level[occupant.houseLevel])} ${mark}`.trim();
}

export const seatName = (occupant: Named | undefined, seat: number) =>
  nameOf(occupant, "ABC"[seat]);

/** Chinese has one word for declining to call, and another for declining to rob. */
export const choiceName = (choice: Choice, called: boolean) =>
  choice === Choice.DECLINE && called ? t().noRob : t().choice[choice];

export function cardName({ rank, suit }: Face): string {
  if (isJoker(rank)) return rank === Rank.RED_JOKER ? t().redJoker : t().blackJoker;
  return t().card(rankLabel(rank), t().suit[suit]);
}

export function stepName({ move }: Step): string {
  if (move.case !== "play") return t().choice[move.value ?? 0];
  const ranks = move.value.cards.map(({ rank }) => cardName({ rank, suit: 0 }));
  return `${t().kind[move.value.kind]} ${ranks.join(" ")}`;
}

export const figure = (value: number | bigint) => value.toLocaleString(language.value);

export const signed = (value: number | bigint) =>
  value < 0 ? `−${figure(-value)}` : `${value > 0 ? "+" : ""}${figure(value)}`;

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const when = (time: Timestamp | undefined) =>
  time
    ? timestampDate(time).toLocaleString(language.value, {
        dateStyle: "medium",
        timeStyle: "short",
      })
    : "";

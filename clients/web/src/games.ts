// The games that the page offers: the layouts, the variants, and their matchmaking queues.
import { LAYOUTS, type Layout, layoutOf, type Queue, type Rules } from "landlord-war";
import { createContext } from "preact";

export const VARIANTS = ["wildCards", "noShuffle", "showHands", "superDouble"] as const;
export type Variant = (typeof VARIANTS)[number];

/** The games of a quick match. The page's URL names a queue by its key here. */
export const GAMES = {
  classic: { queue: "quick", rules: {} },
  twoPlayers: { queue: "two_players", rules: { players: 2 } },
  fourPlayers: { queue: "four_players", rules: { players: 4 } },
  wildCards: { queue: "wild_cards", rules: { wildCards: true } },
  noShuffle: { queue: "no_shuffle", rules: { noShuffle: true } },
  showHands: { queue: "show_hands", rules: { showHands: true } },
  superDouble: { queue: "super_double", rules: { superDouble: true } },
} satisfies Record<string, { queue: Queue; rules: Rules }>;
export type Game = keyof typeof GAMES;

/** Every number of players. A listing shows only the game for three unless it is given these. */
export const PLAYER_COUNTS = LAYOUTS.map(({ players }) => players);

/** The layout of the table or the replay that is on the screen. */
export const TableLayout = createContext<Layout>(layoutOf());

/** Returns the game that a layout is without any variant. */
export const baseGame = (rules: Pick<Rules, "players"> | undefined) =>
  (({ 2: "twoPlayers", 4: "fourPlayers" }) as const)[rules?.players ?? 3] ?? "classic";

export const variantsOf = (rules: Rules | undefined) => VARIANTS.filter((name) => rules?.[name]);

/** Returns how the rules differ from the classic game: first by layout, and then by variants. */
export const gamesOf = (rules: Rules | undefined): Game[] =>
  ([baseGame(rules), ...variantsOf(rules)] as const).filter((game) => game !== "classic");

/** Returns whether the game that the rules select may have this option. */
export const allows = (rules: Rules, option: keyof Rules) =>
  !layoutOf(rules).refusedOptions.includes(option);

/** Returns the rules without the options that their game refuses. */
export const withoutRefused = (rules: Rules): Rules =>
  Object.fromEntries(Object.entries(rules).filter(([name]) => allows(rules, name as keyof Rules)));

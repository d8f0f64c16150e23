// Draws a game's scores, and the factors that they came from.

import type { Cause, Occupant, Outcome, Payment, Play, Rules, Step } from "landlord-war";
import { BotTag, Name, Score } from "../ui/layout";
import { formatCompact, seatName, t } from "../words";

interface Game {
  outcome: Outcome;
  players: (Occupant | undefined)[];
}

/** Draws a row for each seat, with the landlord's last. `seat` is the viewer's. */
export function Scores({ outcome, players, seat: mine }: Game & { seat: number | undefined }) {
  const { payments, scores, landlord = 0 } = outcome;
  return (
    <ul class="scores" aria-label={t().score}>
      {[...payments.map(({ peasant = 0 }) => peasant), landlord].map((seat) => (
        <li key={seat} class={seat === mine ? "mine" : ""}>
          <Name text={seatName(players[seat], seat)} />
          <BotTag who={players[seat]} />
          <small>{seat === landlord ? t().landlord : t().peasant}</small>
          <Score value={scores[seat] ?? 0} />
        </li>
      ))}
    </ul>
  );
}

/**
 * Draws the stake and each factor. Each peasant settles with the landlord separately, so a line that
 * does not apply to all of them names those to whom it does.
 */
export function Factors({
  outcome: { payments },
  players,
  rules,
  steps,
}: Game & { rules: Rules | undefined; steps: Step[] }) {
  const plays = steps.flatMap(({ play }) => play ?? []);
  const lines = (label: string, figureOf: (payment: Payment) => string | false) =>
    [...new Set(payments.map(figureOf))].flatMap((figure) => {
      if (!figure) return [];
      const some = payments.filter((payment) => figureOf(payment) === figure);
      return (
        <div key={label + figure}>
          <dt>
            {label}
            {some.length < payments.length &&
              some.map(({ peasant = 0 }) => (
                <Name key={peasant} text={seatName(players[peasant], peasant)} />
              ))}
          </dt>
          <dd>{figure}</dd>
        </div>
      );
    });
  const times = (factor: number) => `×${formatCompact(factor)}`;
  return (
    <dl class="facts factors">
      {lines(t().baseStake, () => formatCompact(rules?.baseStake ?? 1))}
      {Object.entries(t().cause).map(([cause, label]) =>
        lines(label, (payment) => {
          const factor = itemise(payment, plays)[cause as Item];
          return !!factor && times(factor);
        }),
      )}
      {lines(
        t().cappedAt,
        ({ factors, multiplier }) =>
          factors.reduce((all, { value }) => all * value, 1) > multiplier && times(multiplier),
      )}
      {lines(t().series.purseLimit, ({ amount, caps }) => caps.length > 0 && formatCompact(amount))}
    </dl>
  );
}

type Item = Cause | "rocket" | "wild_bomb";

/**
 * Returns a payment's factors. The server counts the rocket and the bomb of four wild cards among
 * the other bombs, but the table gives them names of their own, so they get their own items.
 */
function itemise({ factors }: Payment, plays: Play[]): Partial<Record<Item, number>> {
  const items: Partial<Record<Item, number>> = Object.fromEntries(
    factors.map(({ cause, value }) => [cause, value]),
  );
  const [bombs, each] = items.hard_bombs ? (["hard_bombs", 4] as const) : (["bombs", 2] as const);
  for (const { kind, tier } of plays) {
    const item = kind === "rocket" ? kind : tier === "wild_bomb" && tier;
    const all = items[bombs];
    if (!item || !all) continue;
    items[item] = each;
    items[bombs] = all > each ? all / each : undefined;
  }
  return items;
}

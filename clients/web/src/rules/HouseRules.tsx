// The form that edits a table's rules, and the summary that shows them.
import type { Bidding, Rules, TimeLimit } from "landlord-war";
import { allows, VARIANTS } from "../games";
import { NumberField, Segments, Switch } from "../ui/controls";
import { formatNumber, gameName, t } from "../words";

const BIDDINGS: Bidding[] = ["call_and_rob", "points"];
const CLOCKS = ["bidTime", "doubleTime", "playTime"] as const;
/** The on/off rules, each with the server's default. The form starts with these defaults. */
const SWITCHES = [
  ["callerMayRobBack", false],
  ["doubling", true],
  ["spring", true],
  ["fourWithPair", false],
] as const;

const switchesOf = (rules: Rules) => SWITCHES.filter(([name]) => allows(rules, name));

const UNLIMITED = { unlimited: true };
export const NO_CLOCKS = { bidTime: UNLIMITED, doubleTime: UNLIMITED, playTime: UNLIMITED };

const secondsOf = (time: TimeLimit | undefined) => time?.duration && time.duration / 1000;

const limitOf = (seconds: number | undefined) =>
  seconds === undefined || !Number.isFinite(seconds)
    ? undefined
    : { duration: 1000 * Math.round(seconds) };

const STANDARD_CLOCKS = { bidTime: undefined, doubleTime: undefined, playTime: undefined };

/**
 * Returns the rules, and adds the standard clocks if a public table has no clocks. Without clocks,
 * strangers could keep each other waiting for ever.
 */
export const withRequiredClocks = (rules: Rules, isPrivate: boolean): Rules =>
  isPrivate || rules.playTime !== UNLIMITED ? rules : { ...rules, ...STANDARD_CLOCKS };

interface Props {
  rules: Rules;
  set(rules: Rules): void;
  isPrivate: boolean;
  /** Why the clocks cannot be switched off, if they cannot be even in private. */
  clocksNeeded?: string;
}

export function HouseRules({ rules, set, isPrivate, clocksNeeded }: Props) {
  const change = (part: Partial<Rules>) => set({ ...rules, ...part });
  const clocked = rules.playTime !== UNLIMITED;
  return (
    <details class="house-rules">
      <summary>{t().houseRules}</summary>
      <div class="form">
        <Segments
          label={t().bidding}
          value={rules.bidding ?? "call_and_rob"}
          set={(bidding) => change({ bidding })}
          options={BIDDINGS.map((way) => [way, t().biddingWay[way]])}
        />
        {switchesOf(rules).map(([name, standard]) => (
          <Switch
            key={name}
            label={t().rule[name]}
            value={rules[name] ?? standard}
            set={(on) => change({ [name]: on })}
          />
        ))}
        {VARIANTS.filter((name) => allows(rules, name)).map((name) => (
          <Switch
            key={name}
            label={t().gameInfo[name].name}
            value={!!rules[name]}
            set={(on) => change({ [name]: on })}
          />
        ))}
        <div class="fields">
          <NumberField
            label={t().baseStake}
            hint="1"
            max={1e6}
            value={rules.baseStake}
            set={(baseStake) => change({ baseStake })}
          />
          <NumberField
            label={t().maxMultiplier}
            hint={t().none}
            max={1e9}
            value={rules.maxMultiplier}
            set={(maxMultiplier) => change({ maxMultiplier })}
          />
        </div>
        {isPrivate && !clocksNeeded ? (
          <Switch
            label={t().clocks}
            value={clocked}
            set={(on) => change(on ? STANDARD_CLOCKS : NO_CLOCKS)}
          />
        ) : (
          <small>{clocksNeeded ?? t().clocksNeeded}</small>
        )}
        {clocked && (
          <div class="fields">
            {CLOCKS.map((name, index) => (
              <NumberField
                key={name}
                label={t().rule[name]}
                hint={t().seconds([15, 10, 30][index] ?? 0)}
                max={3600}
                value={secondsOf(rules[name])}
                set={(seconds) => change({ [name]: limitOf(seconds) })}
              />
            ))}
          </div>
        )}
      </div>
    </details>
  );
}

export function RulesSummary({ rules }: { rules: Rules | undefined }) {
  if (!rules) return null;
  const facts = [
    [t().game, gameName(rules)],
    [t().bidding, t().biddingWay[rules.bidding ?? ""]],
    ...switchesOf(rules).map(([name]) => [t().rule[name], rules[name] ? t().on : t().off]),
    [t().baseStake, formatNumber(rules.baseStake ?? 1)],
    [t().maxMultiplier, rules.maxMultiplier ? `×${formatNumber(rules.maxMultiplier)}` : t().none],
    ...CLOCKS.map((name) => {
      const seconds = secondsOf(rules[name]);
      return [t().rule[name], seconds ? t().seconds(seconds) : t().noLimit];
    }),
  ];
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

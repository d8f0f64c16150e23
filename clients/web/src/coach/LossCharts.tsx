// Charts of what a player's mistakes cost.

import type { Weaknesses } from "landlord-war";
import { formatLoss, formatPercent, t } from "../words";

/** Draws a bar for each area and role. Each bar has its figure as text. */
export function AreaChart({ report }: { report: Weaknesses }) {
  const { areas, games, landlordGames, weakest } = report;
  const roles = [
    { role: "landlord", field: "asLandlord", count: landlordGames },
    { role: "peasant", field: "asPeasant", count: games - landlordGames },
  ] as const;
  const played = roles.filter(({ count }) => count > 0);
  const longest = Math.max(0.01, ...areas.flatMap((area) => [area.asLandlord, area.asPeasant]));
  return (
    <figure class="losses">
      <figcaption>
        {played.map(({ role, count }) => (
          <small key={role} data-role={role}>
            {t()[role]} · {t().games(count)}
          </small>
        ))}
      </figcaption>
      <ul>
        {areas.map((area) => (
          <li key={area.area}>
            <p>
              <b class={area.area === weakest ? "loss" : ""}>
                {t().coach.area[area.area]} {formatLoss(area.loss)}
              </b>{" "}
              <small>{t().coach.mistakesIn(area.mistakes, area.moves)}</small>
            </p>
            {played.map(({ role, field }) => (
              <small key={role} data-role={role} style={{ "--share": `${area[field] / longest}` }}>
                <span class="unseen">{t()[role]} </span>
                {formatLoss(area[field])}
              </small>
            ))}
          </li>
        ))}
      </ul>
    </figure>
  );
}

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 140, 34, 8];

/** Plots each game's loss, and the running mean. */
export function TrendChart({ series }: Pick<Weaknesses, "series">) {
  const top = Math.ceil(10 * Math.max(0.1, ...series.map(({ loss }) => loss))) / 10;
  const x = (index: number) =>
    LEFT + MARGIN + (index / (series.length - 1)) * (WIDTH - LEFT - 2 * MARGIN);
  const y = (loss: number) => MARGIN + (1 - loss / top) * (HEIGHT - 2 * MARGIN);
  const line = series.map(({ runningLoss }, index) => `${x(index)},${y(runningLoss)}`);
  return (
    <figure>
      <svg
        class="plot trend"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={t().coach.trendChart}
      >
        {[0, top / 2, top].map((loss) => (
          <g key={loss} class="rule">
            <line x1={LEFT} x2={WIDTH - MARGIN} y1={y(loss)} y2={y(loss)} />
            <text x={LEFT - 5} y={y(loss) + 3}>
              {formatPercent(loss)}
            </text>
          </g>
        ))}
        {series.map(({ gameId, loss, asLandlord }, index) => (
          <circle
            key={gameId}
            data-role={asLandlord ? "landlord" : "peasant"}
            cx={x(index)}
            cy={y(loss)}
            r={3}
          />
        ))}
        <polyline points={line.join(" ")} />
      </svg>
      <figcaption>
        <small>{t().coach.trendAbout}</small>
      </figcaption>
    </figure>
  );
}

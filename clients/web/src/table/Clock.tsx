// The countdown of the seat on turn.

import { useSecondsUntil } from "../api/time";
import { Phase } from "../gen/landlord/v1/game_pb";
import type { TableView } from "../gen/landlord/v1/table_pb";
import { t } from "../words";

export function Clock({ view: { deadline, game } }: { view: TableView }) {
  const seconds = Math.max(0, useSecondsUntil(deadline));
  if (!deadline) {
    return (
      <span class="thinking" role="img" aria-label={t().thinking}>
        <i />
        <i />
        <i />
      </span>
    );
  }
  const { bidTime, doubleTime, playTime } = game?.rules ?? {};
  const bidding = game?.phase === Phase.BIDDING;
  const { limit } =
    (bidding ? bidTime : game?.phase === Phase.DOUBLING ? doubleTime : playTime) ?? {};
  const allowed = limit?.case === "duration" ? Number(limit.value.seconds) : 0;
  return (
    <span
      class={`clock ${seconds <= 5 ? "late" : ""}`}
      role="timer"
      style={{ "--left": `${Math.min(1, seconds / (allowed || 1))}` }}
    >
      {seconds < 100 ? seconds : `${Math.ceil(seconds / 60)}′`}
    </span>
  );
}

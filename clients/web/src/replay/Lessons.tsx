import { CardRow } from "../art/Card";
import type { Move, Step } from "../gen/landlord/v1/game_pb";
import type { Review, ReviewedMove } from "../gen/landlord/v1/record_pb";
import { percent, t } from "../words";

interface Props {
  review: Review;
  at: number;
  show(step: number): void;
}

/** The costliest moves, each beside what was better. */
export function Lessons({ review: { costliest }, at, show }: Props) {
  if (!costliest.length) return <p class="soft">{t().noMistakes}</p>;
  return (
    <>
      {costliest.map((move) => (
        <button
          key={move.stepNumber}
          type="button"
          class="lesson"
          aria-current={move.stepNumber === at}
          onClick={() => show(move.stepNumber)}
        >
          <Comparison move={move} />
        </button>
      ))}
    </>
  );
}

function Comparison({ move: { step, winChance, better, cost } }: { move: ReviewedMove }) {
  return (
    <>
      <span>
        <small>
          {t().youPlayed} · {percent(winChance)}
        </small>
        <Shown move={step?.move} />
      </span>
      <span>
        <small>
          {t().better} · {percent(better?.winChance ?? winChance + cost)}
        </small>
        <Shown move={better?.move?.move} />
      </span>
      <b class="loss">−{percent(cost)}</b>
    </>
  );
}

function Shown({ move }: { move: Step["move"] | Move["move"] | undefined }) {
  if (!move?.case) return null;
  if (move.case === "text") return <b>{move.value}</b>;
  if (move.case === "choice") return <b>{t().choice[move.value]}</b>;
  return <CardRow cards={move.value.cards} size="small" />;
}

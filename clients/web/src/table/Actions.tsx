import { ranksOf } from "../cards";
import { Choice, type GameView, Phase } from "../gen/landlord/v1/game_pb";
import type { TableView } from "../gen/landlord/v1/table_pb";
import { Button } from "../ui/controls";
import { choiceName, percent, t } from "../words";
import { Clock } from "./Clock";
import { CHOICE_KEYS } from "./keys";
import { hasCall } from "./scene";
import type { Turn } from "./turn";

const MEEK = [Choice.DECLINE, Choice.NO_DOUBLE, Choice.PASS];

interface Props {
  view: TableView;
  game: GameView;
  turn: Turn;
}

export function Actions({ view, game, turn }: Props) {
  const playing = game.phase === Phase.PLAYING;
  const stuck = playing && !game.legalPlays.length;
  return (
    <div class="actions">
      <p class="advice">{advice(game, turn, stuck)}</p>
      <div class="buttons">
        {view.deadline && <Clock view={view} />}
        {game.choices.map((choice) => (
          <Button
            key={choice}
            look={MEEK.includes(choice) && !stuck ? "large" : "large primary"}
            shortcut={CHOICE_KEYS[choice]}
            action={() => turn.answer(choice)}
          >
            {choiceName(choice, hasCall(game.history))}
          </Button>
        ))}
        {view.table?.aids && !stuck && (
          <Button look="large" shortcut="h" action={turn.nextHint}>
            {t().hint}
          </Button>
        )}
        {playing && !stuck && (
          <Button
            look={turn.legalPlay ? "large primary" : "large"}
            shortcut="Enter"
            disabled={!turn.chosen.length}
            action={turn.play}
          >
            {t().play}
          </Button>
        )}
      </div>
    </div>
  );
}

function advice(game: GameView, { hint, legalPlay, chosen }: Turn, stuck: boolean): string {
  const move = hint?.move?.move;
  const chance = hint?.winChance === undefined ? "" : ` · ${t().chance(percent(hint.winChance))}`;
  if (move?.case === "choice" && !chosen.length)
    return t().suggested(choiceName(move.value, hasCall(game.history))) + chance;
  if (game.phase !== Phase.PLAYING) return "";
  if (legalPlay) {
    const hinted = move?.case === "cards" && ranksOf(move.value.cards) === ranksOf(chosen);
    const kind = t().kind[legalPlay.kind];
    return hinted ? t().suggested(kind) + chance : kind;
  }
  if (stuck) return t().nothingBeats;
  if (chosen.length) return t().notPlayable;
  return game.toBeat ? t().beat(t().kind[game.toBeat.kind]) : t().yourLead;
}

import { type Choice, type GameView, layoutOf, type Play } from "landlord-war";
import type { ComponentChildren } from "preact";
import { namePlayInHand, PlayView } from "../art/Play";
import { WhyButton } from "../coach/Why";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/layout";
import { runAction } from "../ui/notices";
import { choiceName, playName, t } from "../words";
import { estimates } from "./estimates";
import { CHOICE_KEYS } from "./keys";
import { hasCall } from "./seatViews";
import type { Turn } from "./turn";

const PASSIVE_CHOICES: Choice[] = ["decline", "no_double", "no_show", "pass"];

interface Props {
  game: GameView;
  turn: Turn;
  hasHints?: boolean;
  clock?: ComponentChildren;
  /** What to say until the player selects a card, in place of the usual advice. */
  prompt?: string;
}

/** Draws the buttons and the line of advice for the player's turn. */
export function Actions({ game, turn, hasHints, clock, prompt }: Props) {
  const playing = game.phase === "playing";
  const stuck = playing && !game.legalPlays.length && !game.omittedPlays;
  return (
    <>
      <div class="actions">
        <div class="counsel">
          <p class="advice">{(!turn.chosen.length && prompt) || advice(game, turn, stuck)}</p>
          {turn.mayAskWhy && <WhyButton shortcut="w" action={() => turn.askWhy(true)} />}
        </div>
        <div class="buttons">
          {clock}
          {game.choices.map((choice) => (
            <Button
              key={choice}
              look={PASSIVE_CHOICES.includes(choice) && !stuck ? "large" : "large primary"}
              shortcut={CHOICE_KEYS[choice]}
              action={() => turn.answer(choice)}
            >
              {choiceName(choice, hasCall(game.history))}
            </Button>
          ))}
          {hasHints && !stuck && (
            <Button look="large" shortcut="h" repeats action={turn.nextHint}>
              {t().hint}
            </Button>
          )}
          {playing && !stuck && (
            <Button
              look={turn.readings?.length ? "large primary" : "large"}
              shortcut="Enter"
              disabled={!turn.chosen.length}
              action={() => turn.play()}
            >
              {t().play}
            </Button>
          )}
        </div>
      </div>
      {turn.ambiguity.length > 0 && (
        <WhichPlay readings={turn.ambiguity} pick={turn.play} close={turn.dismissAmbiguity} />
      )}
    </>
  );
}

interface WhichPlayProps {
  readings: Play[];
  pick(play: Play): unknown;
  close(): void;
}

/** A dialog that asks which play the player means, when their cards could be several. */
export function WhichPlay({ readings, pick, close }: WhichPlayProps) {
  const kinds = Object.keys(t().kind);
  const choose = (play: Play) => {
    close();
    runAction(() => pick(play));
  };
  return (
    <Dialog title={t().whichPlay} close={close}>
      <div class="readings">
        {readings
          .toSorted((a, b) => kinds.indexOf(b.kind) - kinds.indexOf(a.kind) || b.rank - a.rank)
          .map((play) => (
            <button
              key={`${play.kind}/${play.rank}`}
              type="button"
              class="reading"
              onClick={() => choose(play)}
            >
              <PlayView play={play} />
            </button>
          ))}
      </div>
    </Dialog>
  );
}

/** Returns the text above the buttons: a hint, the play selected, or what the player must do. */
function advice(
  game: GameView,
  { hint, byPoints, isHinted, readings, chosen }: Turn,
  stuck: boolean,
): string {
  const layout = layoutOf(game.rules);
  const name = (play: Play) => namePlayInHand(play, layout);
  const suggest = (move: string) => {
    const figures = hint ? estimates(hint, byPoints) : [];
    const order = byPoints ? t().rankedByPoints : t().rankedByChance;
    return [t().suggested(move), ...figures, ...(figures.length ? [order] : [])].join(" · ");
  };
  const choice = hint?.move?.choice;
  if (choice && !chosen.length) return suggest(choiceName(choice, hasCall(game.history)));
  if (game.choices.includes("show")) return t().showQuestion;
  if (game.choices.includes("rob") && layout.maxHandicap) return t().robQuestion(game.handicap + 1);
  if (game.phase !== "playing" || !readings) return "";
  const hinted = isHinted && (hint?.play ?? readings[0]);
  if (hinted) return suggest(name(hinted));
  if (readings.length > 1) return t().severalPlays(readings.length);
  if (readings[0]) return name(readings[0]);
  if (stuck) return t().nothingBeats;
  if (chosen.length) return t().notPlayable;
  return game.toBeat ? t().beat(playName(game.toBeat, layout)) : t().yourLead;
}

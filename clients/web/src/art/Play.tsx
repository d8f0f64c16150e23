// Draws and describes a play. Every screen that shows a play uses this file.

import type { Layout, Play, PlayKind, Step } from "landlord-war";
import { useContext } from "preact/hooks";
import { facesOf, rankLabel } from "../cards";
import { TableLayout } from "../games";
import { cardName, choiceName, playName, t } from "../words";
import { CardRow } from "./Card";

/** The kinds whose cards say it all. */
const OBVIOUS_KINDS: PlayKind[] = ["", "solo", "pair", "trio"];

/** Draws a play's cards and its name. A wild card is drawn as the rank that it stands for. */
export function PlayView({ play }: { play: Play }) {
  const layout = useContext(TableLayout);
  return (
    <span class="laid" role="img" aria-label={describePlay(play, layout)}>
      <CardRow cards={facesOf(play)} described />
      {!OBVIOUS_KINDS.includes(play.kind) && <span class="kind">{playName(play, layout)}</span>}
    </span>
  );
}

/** Draws any move: a play, or the name of a pass, a bid or a double. */
export function MoveView({ step, called }: { step: Step | undefined; called: boolean }) {
  if (step?.play) return <PlayView play={step.play} />;
  return <b>{choiceName(step?.choice ?? "", called)}</b>;
}

/** Returns what `PlayView` draws, in words for a screen reader. */
export function describePlay(play: Play, layout: Layout): string {
  const cards = facesOf(play).map((card) => cardName(card, play.wild));
  return t().playOf(playName(play, layout), cards.join(t().comma));
}

/** Returns the name of a play whose cards are still in the hand, with what its wild cards mean. */
export function namePlayInHand(play: Play, layout: Layout): string {
  const meant = facesOf(play).flatMap(({ rank, standsFor = rank }) =>
    standsFor === rank ? [] : rankLabel(standsFor),
  );
  const name = playName(play, layout);
  return meant.length ? t().wildsAs(name, meant.join(" ")) : name;
}

// The analysis board: a position, and the best moves in it.

import { layoutOf, type RequestOf, withoutCards } from "landlord-war";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { namePlayInHand } from "../art/Play";
import { heldCards } from "../cards";
import { fullLink, goBack, navigateGuarded, redirect } from "../routes";
import { estimates } from "../table/estimates";
import { Hand } from "../table/Hand";
import { hasCall } from "../table/seatViews";
import { Button, Copyable, LanguageButton } from "../ui/controls";
import { Loaded, StatusScreen } from "../ui/layout";
import { choiceName, Reworded, t } from "../words";
import { type Analysis, analyse, analysisRoute, type GameSource } from "./analyse";
import { PositionBoard, placeNames, RulesOf } from "./PositionBoard";
import { type Position, positionAt, positionOf, requestOf, routeOf } from "./position";
import { CandidateLine, candidateOf, isSameMove, Outlook } from "./Why";

/** Analyses the position that these parts of the route describe. */
export function PositionAnalysis({ parts }: { parts: string[] }) {
  const position = positionAt(parts);
  if (!position) return <StatusScreen error={new Reworded("notAPosition")} />;
  return <AnalysisScreen request={requestOf(position)} given={position} />;
}

/** Analyses a game after its first `steps` steps. */
export function GameAnalysis({ game, steps }: { game: GameSource; steps: number }) {
  const stepper = ({ view, made }: Analysis) => {
    const isLast = (made?.play?.cards.length ?? 0) >= (view.cardsToWin[view.seat ?? 0] || Infinity);
    const go = (to: number) => () => redirect(...analysisRoute(game, to));
    return (
      <>
        <Button look="small" disabled={steps <= view.dealStart} action={go(steps - 1)}>
          {t().previousMove}
        </Button>
        <Button look="small" disabled={isLast} action={go(steps + 1)}>
          {t().nextMove}
        </Button>
      </>
    );
  };
  if (!Number.isInteger(steps)) return <StatusScreen error={new Reworded("notAPosition")} />;
  return <AnalysisScreen request={{ point: { ...game, steps } }} renderButtons={stepper} />;
}

interface Props {
  request: RequestOf<"AnalysePosition">;
  /** The position, if the player entered it. */
  given?: Position;
  renderButtons?(analysis: Analysis): ComponentChildren;
}

function AnalysisScreen({ request, given, renderButtons }: Props) {
  const query = useQuery(() => analyse(request));
  const analysis = query.value;
  const [shown, show] = useState(0);
  const position = given ?? (analysis && positionOf(analysis.view, analysis.byPoints));
  return (
    <RulesOf view={analysis?.view}>
      <main class="replay analysis">
        <div class="screen">
          <header class="toolbar">
            <Button look="quiet" icon="back" label={t().back} action={() => goBack("master")} />
            <h1>{t().coach.analysis}</h1>
            {position && (
              <Button
                look="small primary"
                action={() => navigateGuarded("position", ...routeOf(position))}
              >
                {t().coach.editPosition}
              </Button>
            )}
            <LanguageButton />
          </header>
          <Loaded query={query}>
            {(analysis) => <MoveOnBoard analysis={analysis} shown={shown} />}
          </Loaded>
        </div>
        {analysis && (
          <aside class="scrolls">
            <Moves analysis={analysis} shown={shown} show={show} />
            {renderButtons && <div class="buttons even">{renderButtons(analysis)}</div>}
            {position && (
              <Copyable
                label={t().coach.positionLink}
                text={fullLink("analysis", ...routeOf(position))}
              />
            )}
          </aside>
        )}
      </main>
    </RulesOf>
  );
}

/** Returns the best moves, and last the move of the game if it is not among them. */
function candidatesOf({ suggestions, made }: Analysis) {
  const ranked = suggestions.map((one, index) => {
    const place = index ? t().coach.place.nth(index + 1) : t().coach.best;
    return candidateOf(isSameMove(one, made) ? `${place} · ${t().youPlayed}` : place, one);
  });
  const isListed = !made || suggestions.some((one) => isSameMove(one, made));
  return isListed ? ranked : [...ranked, candidateOf(t().youPlayed, made)];
}

interface MovesProps {
  analysis: Analysis;
  /** The index of the move that is raised in the hand, and explained. */
  shown: number;
}

function MoveOnBoard({ analysis, shown }: MovesProps) {
  const { view, byPoints } = analysis;
  const candidate = candidatesOf(analysis)[shown];
  const { play, choice = "" } = candidate?.step ?? {};
  const hand = heldCards(view.hand);
  const kept = withoutCards(hand, play?.cards ?? []);
  const name = play
    ? namePlayInHand(play, layoutOf(view.rules))
    : choiceName(choice, hasCall(view.history));
  return (
    <PositionBoard
      view={view}
      hand={<Hand cards={view.hand} chosen={hand.filter((card) => !kept.includes(card))} />}
      action={
        candidate && (
          <p class="advice">
            {[candidate.label, name, ...estimates(candidate, byPoints)].join(" · ")}
          </p>
        )
      }
    />
  );
}

function Moves({ analysis, shown, show }: MovesProps & { show(index: number): void }) {
  const { view, byPoints, made } = analysis;
  const setting = { names: placeNames(view), byPoints, called: hasCall(view.history) };
  return (
    <>
      <h2>
        {t().coach.bestMoves} <small>{byPoints ? t().rankedByPoints : t().rankedByChance}</small>
      </h2>
      <ol class="moves">
        {candidatesOf(analysis).map((candidate, index) => (
          <li key={index}>
            <button type="button" aria-current={index === shown} onClick={() => show(index)}>
              <CandidateLine candidate={candidate} setting={setting} />
            </button>
            {index === shown && candidate.explanation && (
              <Outlook explanation={candidate.explanation} names={setting.names} />
            )}
          </li>
        ))}
      </ol>
      <small>
        {made ? t().coach.seenByMover : t().coach.unknownCards} {t().coach.forecastAbout}
      </small>
    </>
  );
}

// The page on which the player enters a position to analyse.

import { LandlordError, layoutOf, type Play, type Rank } from "landlord-war";
import { useState } from "preact/hooks";
import { WildRank } from "../art/Card";
import { isJoker, RANKS, rankLabel } from "../cards";
import { allows, TableLayout } from "../games";
import { Page } from "../pages/Page";
import { navigate, rewriteAddress, route } from "../routes";
import { PlayersPicker } from "../rules/PlayersPicker";
import { WhichPlay } from "../table/Actions";
import { Button, Menu, Segments, Switch } from "../ui/controls";
import { StatusScreen } from "../ui/layout";
import { explain, Reworded, t } from "../words";
import { analyse } from "./analyse";
import { PileEditor } from "./PileEditor";
import { placeName } from "./PositionBoard";
import {
  cardsOf,
  countOf,
  dealtTo,
  emptyPosition,
  otherSeats,
  type Pile,
  type Position,
  positionAt,
  requestOf,
  routeOf,
  withPlayers,
  withSeat,
} from "./position";

interface Props {
  position: Position;
  set(position: Position): void;
}

const upTo = (least: number, most: number) =>
  Array.from({ length: most - least + 1 }, (_, index) => least + index);

const numbered = (numbers: number[]) => numbers.map((n): [number, string] => [n, `${n}`]);

const reveal = (element: Element | null) => element?.scrollIntoView({ block: "center" });

export function PositionEditor() {
  // An edit changes only the address. Back and Forward change the route, which ends the edits.
  const [edited, setEdited] = useState<{ route: string[]; position: Position }>();
  const position =
    edited?.route === route.value ? edited.position : positionAt(route.value.slice(1));
  if (!position) return <StatusScreen error={new Reworded("notAPosition")} />;
  const set = (next: Position) => {
    setEdited({ route: route.value, position: next });
    rewriteAddress("position", ...routeOf(next));
  };
  return (
    <WildRank value={position.wild}>
      <TableLayout value={layoutOf(position)}>
        <Page title={t().coach.analysePosition}>
          <Editor position={position} set={set} />
        </Page>
      </TableLayout>
    </WildRank>
  );
}

function Editor({ position, set }: Props) {
  const { players, seat, toBeat, handicap } = position;
  const layout = layoutOf(position);
  const others = otherSeats(position);
  const [opened, open] = useState<Pile>();
  const openPile = opened ?? seat;
  const pile = (pile: Pile, title: string, empty = t().coach.enterCards) => ({
    position,
    set,
    pile,
    title,
    opener: cardsOf(position, pile).length ? t().coach.edit : empty,
    isOpen: pile === openPile,
    open: () => open(pile),
  });
  const roles = (seats: number[]) =>
    seats.map((one): [number, string] => [one, t().positionSeat(one)]);
  // These discard cards, so each is a step that Back undoes.
  const restart = (next: Position) => navigate("position", ...routeOf(next));
  return (
    <div class="columns editor">
      <div class="panel game">
        <PlayersPicker value={players} set={(count) => restart(withPlayers(position, count))} />
        <Options position={position} set={set} />
      </div>
      <div class="panel">
        <Segments
          label={t().coach.yourRole}
          value={seat}
          set={(next) => {
            open(undefined);
            set(withSeat(position, next));
          }}
          options={roles(upTo(0, players - 1))}
        />
        <PileEditor {...pile(seat, t().yourHand)} />
        <PileEditor {...pile("toBeat", t().coach.playToBeat)}>
          {!toBeat.length && openPile !== "toBeat" && <small>{t().coach.youLead}</small>}
          {toBeat.length > 0 && players > 2 && (
            <Segments
              label={t().coach.playedBy}
              value={position.lastPlayer}
              set={(lastPlayer) => set({ ...position, lastPlayer })}
              options={roles(others)}
            />
          )}
        </PileEditor>
      </div>
      <div class="panel">
        {others.map((other) => (
          <PileEditor key={other} {...pile(other, t().positionSeat(other), t().coach.knownHand)}>
            {!cardsOf(position, other).length && (
              <Menu
                label={t().coach.cardsHeldBy(placeName(other, seat, players))}
                value={countOf(position, other)}
                set={(count) => set({ ...position, counts: position.counts.with(other, count) })}
                options={numbered(upTo(1 + (other ? handicap : 0), dealtTo(other, layout)))}
              />
            )}
          </PileEditor>
        ))}
        <PileEditor {...pile("played", t().coach.playedCards)}>
          <small>{t().coach.playedAbout}</small>
        </PileEditor>
        <Submit position={position} set={set} />
        <Button look="small quiet" action={() => restart(emptyPosition(players))}>
          {t().startOver}
        </Button>
      </div>
    </div>
  );
}

function Options({ position, set }: Props) {
  const { lowestRank, maxHandicap } = layoutOf(position);
  const rules = { players: position.players };
  const wilds = RANKS.filter((rank) => rank >= lowestRank && !isJoker(rank));
  const { wild, fourWithPair, byPoints } = position;
  const [startsOpen] = useState(!!(wild || fourWithPair || byPoints));
  return (
    <>
      {maxHandicap > 0 && (
        <Menu
          label={t().handicap}
          value={position.handicap}
          set={(handicap) => set({ ...position, handicap })}
          options={numbered(upTo(0, maxHandicap))}
        />
      )}
      <details open={startsOpen}>
        <summary>
          {allows(rules, "wildCards") ? t().coach.wildAndOptions : t().coach.options}
        </summary>
        <div class="form">
          {allows(rules, "wildCards") && (
            <Menu
              label={t().coach.wildRank}
              value={position.wild}
              set={(wild) => set({ ...position, wild, reading: undefined })}
              options={[
                [0, t().none],
                ...wilds.map((rank): [Rank, string] => [rank, rankLabel(rank)]),
              ]}
            />
          )}
          {allows(rules, "fourWithPair") && (
            <Switch
              label={t().rule.fourWithPair}
              value={position.fourWithPair}
              set={(fourWithPair) => set({ ...position, fourWithPair })}
            />
          )}
          <Segments
            label={t().coach.rankBy}
            value={position.byPoints}
            set={(byPoints) => set({ ...position, byPoints })}
            options={[
              [false, t().coach.byChance],
              [true, t().coach.byPoints],
            ]}
          />
        </div>
      </details>
    </>
  );
}

/** Asks the server before it leaves the page, so that a refusal is shown beside what caused it. */
function Submit({ position, set }: Props) {
  const [failed, setFailed] = useState<{ position: string; error: unknown }>();
  const error = failed?.position === routeOf(position).join() ? failed.error : undefined;
  const submit = async (asked: Position) => {
    const address = location.href;
    setFailed(undefined);
    try {
      if (!cardsOf(asked, asked.seat).length) throw new Reworded("noHand");
      await analyse(requestOf(asked));
      // The player may have edited the position, or left, while the bots thought.
      if (location.href === address) navigate("analysis", ...routeOf(asked));
    } catch (error) {
      setFailed({ position: routeOf(asked).join(), error });
    }
  };
  const pick = ({ kind, rank }: Play) => {
    const meant = { ...position, reading: { kind, rank } };
    set(meant);
    return submit(meant);
  };
  const readings = error instanceof LandlordError ? error.readings : [];
  return (
    <>
      <Button look="large primary" icon="search" action={() => submit(position)}>
        {t().coach.analyse}
      </Button>
      {readings.length > 0 ? (
        <WhichPlay readings={readings} pick={pick} close={() => setFailed(undefined)} />
      ) : (
        !!error && (
          <p class="loss" role="alert" ref={reveal}>
            {explain(error)}
          </p>
        )
      )}
    </>
  );
}

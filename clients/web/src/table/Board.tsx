// The seats and their places on the screen, which a live table and a replay share.

import type { Choice, Rank } from "landlord-war";
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { Avatar } from "../art/Avatar";
import { CardBacks, CardRow, HandRow } from "../art/Card";
import { Icon } from "../art/Icon";
import { PlayView } from "../art/Play";
import { type Face, highestFirst, rankLabel } from "../cards";
import { Coins } from "../coins/Coins";
import { TableLayout } from "../games";
import { BotTag, Name, Score } from "../ui/layout";
import { choiceName, formatShort, seatName, t } from "../words";
import type { SeatView } from "./seatViews";

/**
 * The CSS class of each place, in the order of play from the bottom seat. Play runs
 * counter-clockwise, so the next seat is on the right.
 */
const placesFor = (seats: number) =>
  seats > 3
    ? ["near", "opponent next", "opponent across", "opponent previous"]
    : ["near", "opponent right", "opponent left"];

const RAISES: Choice[] = [
  "call",
  "rob",
  "bid_1",
  "bid_2",
  "bid_3",
  "double",
  "super_double",
  "show",
];

interface Props {
  seatViews: SeatView[];
  bottomSeat: number;
  top?: ComponentChildren;
  /** Returns what to draw in place of a seat's last move, such as a clock or the buttons. */
  renderAction?(seatView: SeatView): ComponentChildren;
  /** Returns what to add to a seat's name plate. */
  renderBadge?(seatView: SeatView): ComponentChildren;
  hand?: ComponentChildren;
  children?: ComponentChildren;
}

export function Board({
  seatViews,
  bottomSeat,
  top,
  renderAction,
  renderBadge,
  hand,
  children,
}: Props) {
  const seats = seatViews.length;
  const idle = seatViews.every(({ cardsLeft }) => cardsLeft === undefined);
  return (
    <div class="stage">
      <div class={idle ? "board idle" : "board"} data-seats={seats}>
        <div class="felt" aria-hidden="true">
          <span>斗地主</span>
        </div>
        <div class="top">{top}</div>
        {seatViews.map((seatView) => {
          const side = placesFor(seats)[(seatView.seat - bottomSeat + seats) % seats];
          return (
            <section
              key={seatView.seat}
              class={`place ${side}`}
              aria-label={seatName(seatView.occupant, seatView.seat)}
            >
              <NamePlate seatView={seatView}>{renderBadge?.(seatView)}</NamePlate>
              <div class="spot">{renderAction?.(seatView) || <LastMove seatView={seatView} />}</div>
              {side !== "near" && seatView.open?.length ? (
                <div class="open">
                  <HandRow cards={seatView.open} />
                </div>
              ) : null}
            </section>
          );
        })}
        {hand}
        {children}
      </div>
    </div>
  );
}

function NamePlate({ seatView, children }: { seatView: SeatView; children?: ComponentChildren }) {
  const { occupant, role, cardsLeft, cardsToWin = 0, score } = seatView;
  return (
    <div class={`plate ${seatView.acting ? "acting" : ""}`}>
      <div class="portrait">
        {occupant ? (
          <Avatar id={occupant.playerId || `${seatView.seat}`} bot={occupant.bot} part={role} />
        ) : (
          <span class="avatar vacant">
            <Icon name="plus" />
          </span>
        )}
        {cardsLeft !== undefined && (
          <span
            class={`count ${cardsToWin > 0 && cardsToWin <= 2 ? "few" : ""}`}
            role="img"
            aria-label={t().cardsLeft(cardsLeft)}
          >
            {cardsLeft}
          </span>
        )}
      </div>
      <div class="about">
        {role && <span class={`role ${role}`}>{t()[role]}</span>}
        <Name text={seatName(occupant, seatView.seat)} />
        <div class="tags">
          {score !== undefined && <Score value={score} />}
          {seatView.purse !== undefined && <Coins value={seatView.purse} format={formatShort} />}
          <BotTag who={occupant} />
          {seatView.shown && <span class="tag gold face-up">{t().shown}</span>}
          {seatView.double === "double" && <span class="tag gold">{t().doubled}</span>}
          {seatView.double === "super_double" && <span class="tag gold">{t().superDoubled}</span>}
          {seatView.status && <span class="tag">{t().seatStatus[seatView.status]}</span>}
        </div>
      </div>
      {children}
    </div>
  );
}

export function LastMove({ seatView: { last } }: { seatView: SeatView }) {
  if (!last) return null;
  const { choice = "", play } = last.step;
  if (!play) {
    return (
      <span key={last.number} class={`said ${RAISES.includes(choice) ? "raise" : ""}`}>
        {choiceName(choice, last.called)}
      </span>
    );
  }
  return <PlayView key={last.number} play={play} />;
}

export function Kitty({ cards, wild }: { cards: Face[]; wild: Rank }) {
  const { kittySize } = useContext(TableLayout);
  return (
    <div class="kitty" title={t().kitty}>
      {cards.length ? <CardRow cards={highestFirst(cards)} /> : <CardBacks count={kittySize} />}
      {wild > 0 && (
        <p class="wild-rank">
          <small>{t().wild}</small>
          <b>{rankLabel(wild)}</b>
        </p>
      )}
    </div>
  );
}

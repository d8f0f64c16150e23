import { Rank } from "landlord-war";
import { useContext } from "preact/hooks";
import { type Face, isJoker, RANKS, rankLabel } from "../cards";
import { TableLayout } from "../games";
import { cardName, t } from "../words";

/** The card counter, which shows how many cards of each rank the player has not yet seen. */
export function Counter({ unseen, wild }: { unseen: Face[]; wild: Rank }) {
  const { lowestRank, asideSize } = useContext(TableLayout);
  const ranks = RANKS.filter((rank) => rank >= lowestRank);
  return (
    <ul class="counter" aria-label={t().counter}>
      {ranks.toReversed().map((rank) => {
        const count = unseen.filter((card) => card.rank === rank).length;
        return (
          <li
            key={rank}
            class={rank === wild ? "wild" : ""}
            data-count={count}
            title={cardName({ rank, suit: "" }, wild)}
          >
            <span class={rank === Rank.RED_JOKER ? "red" : ""}>
              {isJoker(rank) ? t().jokerMark : rankLabel(rank)}
            </span>
            <b class={count >= 4 ? "bomb" : ""}>{count}</b>
          </li>
        );
      })}
      {asideSize > 0 && <li class="note">{t().includesAside(asideSize)}</li>}
    </ul>
  );
}

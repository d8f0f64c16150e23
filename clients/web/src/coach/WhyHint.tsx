// Compares a hint with the player's own choice, or else with the next best move.

import type { ResponseOf, Table, TableView } from "landlord-war";
import { asPlayer } from "../api";
import { useQuery } from "../api/hooks";
import { ranksOf } from "../cards";
import type { Turn } from "../table/turn";
import { seatName, t } from "../words";
import { candidateOf, isSameMove, WhyDialog } from "./Why";

export function WhyHint({ view, live, turn }: { view: TableView; live: Table; turn: Turn }) {
  const { rival } = turn;
  const query = useQuery(() => asPlayer(() => live.fullHint({ explain: true, also: rival })));
  const pick = ({ suggestions: [best, ...rest] }: ResponseOf<"GetHint">) => {
    const own = rest.find(({ move, play }) =>
      typeof rival === "object"
        ? play?.kind === rival.kind &&
          play.rank === rival.rank &&
          ranksOf(play.cards) === ranksOf(rival.cards)
        : rival && move?.choice === rival,
    );
    const other = own ?? rest[0];
    const label = own && !isSameMove(own, turn.hint) ? t().coach.yourChoice : t().coach.otherMove;
    return [
      ...(best ? [candidateOf(t().coach.best, best)] : []),
      ...(other ? [candidateOf(label, other)] : []),
    ];
  };
  const names = view.table.seats.map(({ occupant }, seat) =>
    seat === view.seat ? t().coach.place.you : seatName(occupant, seat),
  );
  const setting = { names, byPoints: turn.byPoints };
  return <WhyDialog query={query} pick={pick} setting={setting} close={() => turn.askWhy(false)} />;
}

// What a player sees in place of their buttons while a bot plays for them.

import { call } from "../api";
import { Button } from "../ui/controls";
import { t } from "../words";
import { LastMove } from "./Board";
import type { SeatView } from "./seatViews";

export function AutoplayNotice({ tableId, seatView }: { tableId: string; seatView: SeatView }) {
  return (
    <div class="actions stand-in">
      <div class="spot">
        {seatView.last ? (
          <LastMove seatView={seatView} />
        ) : (
          <p class="advice">{t().botPlaysForYou}</p>
        )}
      </div>
      <Button look="primary" action={() => call("SetAutoplay", { tableId, enabled: false })}>
        {t().takeOver}
      </Button>
    </div>
  );
}

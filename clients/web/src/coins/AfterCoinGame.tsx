import type { TableView } from "landlord-war";
import { useQuery } from "../api/hooks";
import { link, redirect } from "../routes";
import { Button } from "../ui/controls";
import { Score } from "../ui/layout";
import { formatCompact, t } from "../words";
import { enterRoom, findRoom, refreshLobby } from "./lobby";
import { NextTopUp, obstacle } from "./Rooms";

/** Draws what a game did to the player's coins, and the button that joins its room's queue again. */
export function AfterCoinGame({ view }: { view: TableView }) {
  const { roomId, fee } = view.table;
  const listed = useQuery(refreshLobby).value;
  const status = findRoom(roomId);
  const closed = listed ? (status ? obstacle(status) : t().coins.roomGone) : "";
  const played = !!view.game?.outcome;
  return (
    <>
      {!played && fee > 0 && <p class="soft">{t().coins.refunded(formatCompact(fee))}</p>}
      <dl class="settlement">
        {played && (
          <>
            <div>
              <dt>{t().coins.cause.game}</dt>
              <dd>
                <Score value={(view.coinChange ?? 0) + fee} />
              </dd>
            </div>
            <div>
              <dt>{t().coins.fee}</dt>
              <dd>
                <Score value={0 - fee} />
              </dd>
            </div>
          </>
        )}
        <div>
          <dt>{t().coins.balance}</dt>
          <dd class="coins">{listed?.wallet ? formatCompact(listed.wallet.balance) : "–"}</dd>
        </div>
      </dl>
      {closed && <p class="soft">{closed}</p>}
      <NextTopUp />
      <div class="buttons even">
        {!closed && (
          <Button look="primary" action={async () => redirect(...(await enterRoom(roomId)))}>
            {t().playAgain}
          </Button>
        )}
        <a class={closed ? "button primary" : "button"} href={link()}>
          {t().coins.otherRooms}
        </a>
      </div>
    </>
  );
}

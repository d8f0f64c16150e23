// The list of coin rooms.
import type { RoomStatus } from "landlord-war";
import { useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { navigate } from "../routes";
import { Button, Switch } from "../ui/controls";
import { Name, Panel } from "../ui/layout";
import { formatCompact, formatTime, gameName, t } from "../words";
import { enterRoom, lobby, refreshLobby, roomName } from "./lobby";

export function Rooms() {
  const { rooms = [], wallet } = lobby.value ?? {};
  if (!rooms.length) return null;
  const free = wallet?.currency === "play_coins";
  return (
    <Panel title={t().coins.rooms} about={free ? t().coins.playCoinsAbout : undefined}>
      <NextTopUp />
      <ul class="rooms">
        {rooms.map((status) => (
          <RoomCard key={status.room.roomId} status={status} />
        ))}
      </ul>
    </Panel>
  );
}

/** Draws a room's name. After a reload, it first fetches the rooms. */
export function RoomName({ roomId }: { roomId: string }) {
  const { error } = useQuery(async () => lobby.peek() ?? refreshLobby());
  return <Name text={lobby.value || error ? roomName(roomId) : "\u00a0"} />;
}

export function NextTopUp() {
  const time = lobby.value?.wallet?.topUpTime;
  return time ? <p class="progress">{t().coins.nextTopUp(formatTime(time))}</p> : null;
}

/** Returns why the room does not admit the player, or "" if it does. */
export function obstacle({ coinsNeeded, tooManyCoins }: RoomStatus): string {
  if (coinsNeeded) return t().coins.needMore(formatCompact(coinsNeeded));
  return tooManyCoins ? t().coins.tooMany : "";
}

function RoomCard({ status }: { status: RoomStatus }) {
  const [showHand, setShowHand] = useState(false);
  const { roomId, rules, minCoins, maxCoins, fee } = status.room;
  const [name, closed] = [roomName(roomId), obstacle(status)];
  const facts = [
    [t().stake, formatCompact(rules?.baseStake ?? 1)],
    [t().coins.fee, formatCompact(fee)],
    [
      t().coins.toEnter,
      formatCompact(minCoins) + (maxCoins ? ` – ${formatCompact(maxCoins)}` : "+"),
    ],
  ];
  return (
    <li class={closed ? "closed" : ""}>
      <h3>
        <Name text={name} />
      </h3>
      <small>
        {gameName(rules)} · {t().coins.inRoom(status.waiting + status.playing)}
      </small>
      <dl>
        {facts.map(([term, figure]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {!closed && rules?.showHands && (
        <Switch label={t().showMyHand} value={showHand} set={setShowHand} />
      )}
      {closed ? (
        <p>{closed}</p>
      ) : (
        <Button
          look="primary"
          label={`${t().coins.enter} ${name}`}
          action={async () => navigate(...(await enterRoom(roomId, showHand)))}
        >
          {t().coins.enter}
        </Button>
      )}
    </li>
  );
}

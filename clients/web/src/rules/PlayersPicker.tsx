import { baseGame, PLAYER_COUNTS } from "../games";
import { Segments } from "../ui/controls";
import { t } from "../words";

/** The control for choosing between the games for two, three and four players. */
export function PlayersPicker({ value, set }: { value: number; set(players: number): void }) {
  const options = PLAYER_COUNTS.map((players): [number, string] => [
    players,
    t().gameInfo[baseGame({ players })].name,
  ]);
  return <Segments label={t().game} value={value} set={set} options={options} />;
}

// The top of the board during a game: the stake, the kitty, the multiplier and the card counter.

import type { GameView } from "landlord-war";
import { formatCompact, t } from "../words";
import { Kitty } from "./Board";
import { Counter } from "./Counter";

export function Stakes({ game, showCounter }: { game: GameView; showCounter: boolean }) {
  return (
    <>
      <div class="stakes">
        <p>
          <small>{t().stake}</small>
          <b>{formatCompact(game.rules?.baseStake ?? 1)}</b>
        </p>
        <Kitty cards={game.kitty} wild={game.wild} />
        <p>
          <small>{t().multiplier}</small>
          <b key={`${game.multiplier}`} class="multiplier">
            ×{formatCompact(game.multiplier)}
          </b>
        </p>
      </div>
      {showCounter && game.unseen.length > 0 && <Counter unseen={game.unseen} wild={game.wild} />}
    </>
  );
}

// Explains the games and their variants to a new player.

import { type Card, layoutOf, type PlayKind, Rank, type Rules, type Suit } from "landlord-war";
import { useState } from "preact/hooks";
import { CardRow } from "../art/Card";
import { isJoker } from "../cards";
import { allows, baseGame, VARIANTS, type Variant } from "../games";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/layout";
import { t } from "../words";
import { PlayersPicker } from "./PlayersPicker";

/** An example of each kind of play. No example has a 3 or a 4, which the game for two lacks. */
const ONE_DECK: [PlayKind, string][] = [
  ["solo", "7"],
  ["pair", "99"],
  ["trio", "JJJ"],
  ["trio_solo", "8885"],
  ["trio_pair", "QQQ55"],
  ["chain", "6789T"],
  ["pair_chain", "778899"],
  ["airplane", "555666"],
  ["airplane_solos", "5556669K"],
  ["airplane_pairs", "55566699KK"],
  ["four_solos", "999956"],
  ["four_pairs", "99995566"],
  ["bomb", "AAAA"],
  ["rocket", "BR"],
];

const TWO_DECKS: [PlayKind, string][] = [
  ["solo", "7"],
  ["pair", "BB"],
  ["trio", "JJJ"],
  ["trio_pair", "QQQ55"],
  ["chain", "6789T"],
  ["pair_chain", "778899"],
  ["airplane", "555666"],
  ["airplane_pairs", "55566699KK"],
  ["bomb", "AAAA"],
  ["bomb", "333333"],
  ["rocket", "BBRR"],
];

const SUITS: Suit[] = ["spades", "hearts", "diamonds", "clubs"];

function cardsOf(letters: string): Card[] {
  return [...letters].map((letter, index) => {
    const rank = Rank.THREE + "3456789TJQKA2BR".indexOf(letter);
    return { rank, suit: (!isJoker(rank) && SUITS[index % 4]) || "" };
  });
}

/** A button that opens the guide to every game. The guide starts at the game for `players`. */
export function HowToPlay({ look, players = 3 }: { look: string; players?: number }) {
  const [shown, setShown] = useState<number>();
  const rules = { players: shown };
  return (
    <>
      <Button look={look} action={() => setShown(players)}>
        {t().howToPlay}
      </Button>
      {shown && (
        <Dialog title={t().howToPlay} close={() => setShown(undefined)}>
          <PlayersPicker value={shown} set={setShown} />
          <Primer rules={rules} />
          <VariantRules variants={VARIANTS.filter((variant) => allows(rules, variant))} />
        </Dialog>
      )}
    </>
  );
}

/** Explains the game for the rules' number of players, with an example of each kind of play. */
export function Primer({ rules }: { rules: Rules }) {
  const { decks } = layoutOf(rules);
  return (
    <>
      {t().primers[baseGame(rules)].map(([title, text]) => (
        <section key={title}>
          <h3>{title}</h3>
          <p>{text}</p>
        </section>
      ))}
      <dl class="facts">
        {(decks > 1 ? TWO_DECKS : ONE_DECK).map(([kind, letters]) => (
          <div key={letters}>
            <dt>{kind === "bomb" && decks > 1 ? t().bombOf(letters.length) : t().kind[kind]}</dt>
            <dd>
              <CardRow cards={cardsOf(letters)} size="small" />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export function VariantRules({ variants }: { variants: readonly Variant[] }) {
  return variants.map((variant) => {
    const { name, about, more } = t().gameInfo[variant];
    return (
      <section key={variant}>
        <h3>{name}</h3>
        <p>
          {about} {more}
        </p>
      </section>
    );
  });
}

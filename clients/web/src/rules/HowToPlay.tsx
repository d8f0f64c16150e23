// Explains the game and its variants to a new player.
import { CardRow } from "../art/Card";
import { isJoker } from "../cards";
import { PlayKind, Rank, Suit } from "../gen/landlord/v1/cards_pb";
import { VARIANTS, type Variant } from "../variants";
import { t } from "../words";

const EXAMPLES: [PlayKind, string][] = [
  [PlayKind.SOLO, "7"],
  [PlayKind.PAIR, "99"],
  [PlayKind.TRIO, "JJJ"],
  [PlayKind.TRIO_SOLO, "8884"],
  [PlayKind.TRIO_PAIR, "QQQ55"],
  [PlayKind.CHAIN, "6789T"],
  [PlayKind.PAIR_CHAIN, "778899"],
  [PlayKind.AIRPLANE, "555666"],
  [PlayKind.AIRPLANE_SOLOS, "5556669K"],
  [PlayKind.AIRPLANE_PAIRS, "55566699KK"],
  [PlayKind.FOUR_SOLOS, "999936"],
  [PlayKind.FOUR_PAIRS, "99993366"],
  [PlayKind.BOMB, "AAAA"],
  [PlayKind.ROCKET, "BR"],
];

function cardsOf(letters: string) {
  return [...letters].map((letter, index) => {
    const rank = Rank.THREE + "3456789TJQKA2BR".indexOf(letter);
    return { rank, suit: isJoker(rank) ? Suit.UNSPECIFIED : Suit.SPADES - (index % 4) };
  });
}

export function HowToPlay() {
  return (
    <>
      {t().primer.map(([title, text]) => (
        <section key={title}>
          <h3>{title}</h3>
          <p>{text}</p>
        </section>
      ))}
      <dl class="facts">
        {EXAMPLES.map(([kind, letters]) => (
          <div key={kind}>
            <dt>{t().kind[kind]}</dt>
            <dd>
              <CardRow cards={cardsOf(letters)} size="small" />
            </dd>
          </div>
        ))}
      </dl>
      <VariantRules variants={VARIANTS} />
    </>
  );
}

export function VariantRules({ variants }: { variants: readonly Variant[] }) {
  return variants.map((variant) => {
    const { name, about, more } = t().variant[variant];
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

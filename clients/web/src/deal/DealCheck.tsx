import {
  checkDeal,
  type DealFindings,
  type DealProof,
  dealCards,
  type GameRecord,
} from "landlord-war";
import { useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { CardRow } from "../art/Card";
import { Icon } from "../art/Icon";
import { highestFirst, rankLabel } from "../cards";
import { Button } from "../ui/controls";
import { Dialog, Loaded, Name } from "../ui/layout";
import { seatName, t } from "../words";
import { dealStore } from "./store";

interface Game {
  gameId: string;
  read(): Promise<{ record: GameRecord }>;
}

/** A button that opens a dialog with the fairness check of a game's deal. */
export function DealCheck(game: Game) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="small" icon="shield" action={() => setOpen(true)}>
        {t().checkDeal}
      </Button>
      {open && (
        <Dialog title={t().checkDeal} close={() => setOpen(false)}>
          <FetchedReport {...game} />
        </Dialog>
      )}
    </>
  );
}

function FetchedReport({ gameId, read }: Game) {
  const query = useQuery(read);
  return (
    <Loaded query={query}>
      {({ record }) =>
        record.proof && <Report record={record} proof={record.proof} gameId={gameId} />
      }
    </Loaded>
  );
}

function Report({
  record,
  proof,
  gameId,
}: {
  record: GameRecord;
  proof: DealProof;
  gameId: string;
}) {
  const seen = dealStore.load().find((deal) => deal.gameId === gameId);
  const results = checkDeal(record, proof, seen);
  const fair = !Object.values(results).includes(false);
  const deal = dealCards(proof.seed, proof.nonces, proof.redeals, record.rules);
  const piles = [
    ...deal.hands.map((cards, seat) => ({ cards, name: seatName(record.players[seat], seat) })),
    { cards: deal.kitty, name: t().kitty },
    { cards: deal.aside, name: t().aside },
  ].filter(({ cards }) => cards.length);
  return (
    <>
      <p class={`verdict ${fair ? "gain" : "loss"}`}>{fair ? t().dealFair : t().dealUnfair}</p>
      <ul class="findings">
        {Object.entries(results).map(([name, holds]) => {
          const [yes, no, unknown] = t().finding[name as keyof DealFindings];
          return (
            <li key={name} class={holds ? "gain" : holds === false ? "loss" : "soft"}>
              <Icon name={holds ? "check" : holds === false ? "close" : "dash"} />
              <span>{holds ? yes : holds === false ? no : unknown}</span>
            </li>
          );
        })}
      </ul>
      <h3>{t().shuffledHere}</h3>
      <div class="redealt">
        {piles.map(({ cards, name }, index) => (
          <div key={index}>
            <Name text={name} />
            <CardRow cards={highestFirst(cards)} size="small" />
          </div>
        ))}
        {record.wild > 0 && <p>{t().wildIs(rankLabel(deal.wild))}</p>}
        {record.rules?.noShuffle && <p>{t().clumpedAsDocumented}</p>}
      </div>
      <details>
        <summary>{t().proofDetails}</summary>
        <dl class="hashes">
          <dt>{t().commitment}</dt>
          <dd>{proof.commitment}</dd>
          <dt>{t().seed}</dt>
          <dd>{proof.seed}</dd>
          <dt>{t().nonces}</dt>
          {proof.nonces.map((nonce, seat) => (
            <dd key={seat}>{nonce || "—"}</dd>
          ))}
          <dt>{t().redeals}</dt>
          <dd>{proof.redeals}</dd>
        </dl>
        <p class="soft">{t().proofLimits}</p>
      </details>
    </>
  );
}

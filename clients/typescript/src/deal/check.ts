// Checks that a deal follows from its revealed seed, and matches what this client saw.
import { cardId, playedBy, without, withoutCards } from "../cards";
import type { Card, DealProof, GameRecord, GameView, Step } from "../gen/messages";
import type { ObservedDeal } from "./observations";
import { commitmentTo, dealCards } from "./shuffle";

/** Whether each check passed. A result is undefined if the client saw nothing to compare. */
export interface DealFindings {
  /** The revealed seed matches the proof's own commitment. */
  commitment: boolean;
  /** The seed matches the commitment that the client saw before the deal. */
  seen: boolean | undefined;
  /** The client's nonce is in the proof. Undefined too if the nonce was not securely random. */
  nonce: boolean | undefined;
  /** The seed gives the game's cards, first bidder, wild rank and plays, by the protocol. */
  cards: boolean;
  /** The seed gives the cards and the wild rank that the client was shown during the game. */
  hand: boolean | undefined;
}

const FAULTS: Record<keyof DealFindings, string> = {
  commitment: "the seed does not match its commitment",
  seen: "the seed does not match the commitment from before the deal",
  nonce: "this seat's nonce was left out",
  cards: "the seed gives another deal",
  hand: "the seed does not give the cards that were shown",
};

/** Returns a description of each check that failed. */
export const faultsOf = (findings: DealFindings): string[] =>
  (Object.keys(FAULTS) as (keyof DealFindings)[])
    .filter((name) => findings[name] === false)
    .map((name) => FAULTS[name]);

const MAX_NONCE_BYTES = 32;

/**
 * Returns whether the shuffle has only the inputs that the protocol allows. With an extra nonce, or
 * with a redeal that no bidding caused, a server could try deals until it found one that it liked.
 */
function followsProtocol({ nonces }: DealProof, players: number, redeals: number, steps: Step[]) {
  const declines = steps.slice(0, players * redeals).filter(({ choice }) => choice === "decline");
  return (
    nonces.length === players &&
    nonces.every((hex) => hex.length <= 2 * MAX_NONCE_BYTES) &&
    declines.length === players * redeals
  );
}

const isWithin = (cards: Card[], all: Card[]) => !withoutCards(cards, all).length;
const isSame = (a: Card[], b: Card[]) => a.length === b.length && isWithin(a, b);

/** Checks a game's record or final view against its proof, and against what was `seen` of it. */
export function checkDeal(
  game: GameRecord | GameView,
  proof: DealProof,
  seen?: ObservedDeal,
): DealFindings {
  const hash = commitmentTo(proof.seed);
  const dealNumber = (redeals: number) => dealCards(proof.seed, proof.nonces, redeals, game.rules);
  const lastDeal = "history" in game ? game.redeals : proof.redeals;
  const deal = dealNumber(lastDeal);
  const hasLandlord = game.landlord !== undefined;
  const held = (seat: number, { hands, kitty } = deal) => [
    ...(hands[seat] ?? []),
    ...(seat === game.landlord ? kitty : []),
  ];
  const wasDealt = ({ seat, redeals, cards, firstBidder }: ObservedDeal["hands"][number]) => {
    const then = dealNumber(redeals);
    const dealt = held(seat, then).map(cardId);
    const sameBidder = firstBidder === undefined || firstBidder === then.firstBidder;
    return redeals <= lastDeal && sameBidder && !without(cards, dealt, (id) => id).length;
  };
  const steps = "history" in game ? game.history : game.steps;
  const holds = (seat: number, cards: Card[] = []) =>
    isWithin([...cards, ...playedBy(seat, steps)], held(seat));
  // A record has the hands as they were dealt. A view has what is left of them.
  const handsMatch =
    "history" in game
      ? (!hasLandlord || isSame(deal.kitty, game.kitty)) &&
        (!game.aside.length || isSame(deal.aside, game.aside)) &&
        game.openHands.every(({ cards }, seat) => holds(seat, cards))
      : isSame(deal.kitty, game.kitty) &&
        isSame(deal.aside, game.aside) &&
        deal.hands.every((hand, seat) => isSame(hand, game.hands[seat]?.cards ?? []));
  return {
    commitment: hash === proof.commitment,
    seen: seen?.commitment ? hash === seen.commitment : undefined,
    nonce: seen?.nonce && seen.nonce.hex === proof.nonces[seen.nonce.seat],
    cards:
      followsProtocol(proof, deal.hands.length, lastDeal, steps) &&
      handsMatch &&
      deal.firstBidder === game.firstBidder &&
      game.wild === (game.rules?.wildCards && hasLandlord ? deal.wild : 0) &&
      steps.every(({ seat = 0 }) => holds(seat)),
    hand: seen?.hands.length
      ? seen.hands.every(wasDealt) && (!seen.wild || seen.wild === deal.wild)
      : undefined,
  };
}

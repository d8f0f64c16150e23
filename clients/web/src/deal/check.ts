// Checks that a deal follows from its revealed seed, and matches what this browser saw.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Face, idOf, without } from "../cards";
import type { DealProof } from "../gen/landlord/v1/game_pb";
import type { GameRecord } from "../gen/landlord/v1/record_pb";
import type { ObservedDeal } from "./observations";
import { dealCards } from "./shuffle";

/** Whether each check passed. A result is undefined if this browser saw nothing to compare. */
export type CheckResults = Record<
  "commitment" | "seen" | "nonce" | "cards" | "hand",
  boolean | undefined
>;

const sameCards = (a: Face[], b: Face[]) => a.length === b.length && !without(a, b).length;

export function checkDeal(record: GameRecord, proof: DealProof, seen?: ObservedDeal): CheckResults {
  const hash = bytesToHex(sha256(proof.seed));
  const dealNumber = (redeals: number) =>
    dealCards(proof.seed, proof.nonces, redeals, record.rules?.noShuffle);
  const deal = dealNumber(proof.redeals);
  const hasWild = record.rules?.wildCards && record.landlord !== undefined;
  const held = (seat: number, { hands, kitty } = deal) => [
    ...(hands[seat] ?? []),
    ...(seat === record.landlord ? kitty : []),
  ];
  const wasDealt = ({ seat, redeals, cards }: ObservedDeal["hands"][number]) => {
    const dealt = held(seat, dealNumber(redeals)).map(idOf);
    return redeals <= proof.redeals && cards.every((id) => dealt.includes(id));
  };
  return {
    commitment: hash === bytesToHex(proof.commitment),
    seen: seen?.commitment ? hash === seen.commitment : undefined,
    nonce:
      seen?.nonce &&
      seen.nonce.hex === bytesToHex(proof.nonces[seen.nonce.seat] ?? new Uint8Array()),
    cards:
      deal.firstBidder === record.firstBidder &&
      record.wild === (hasWild ? deal.wild : 0) &&
      sameCards(deal.kitty, record.kitty) &&
      deal.hands.every((hand, seat) => sameCards(hand, record.hands[seat]?.cards ?? [])) &&
      record.steps.every(
        ({ seat = 0, move }) =>
          move.case !== "play" || !without(move.value.cards, held(seat)).length,
      ),
    hand: seen?.hands.length ? seen.hands.every(wasDealt) : undefined,
  };
}

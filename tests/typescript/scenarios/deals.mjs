// Prints the SDK's layouts, and its deal for each list of arguments, for test_sdk.py to compare.
import { dealCards, LAYOUTS } from "landlord-war";

const deals = JSON.parse(process.argv[2]).map((inputs) => {
  const { hands, kitty, aside, firstBidder, wild } = dealCards(...inputs);
  const piles = [...hands, kitty, aside].map((pile) => pile.map((c) => `${c.rank} ${c.suit}`));
  return [piles, firstBidder, wild];
});
console.log(JSON.stringify({ layouts: LAYOUTS, deals }));

// A shedding game far simpler than Dou Dizhu: beat the last card or pass. It has three seats,
// 54 cards, hidden hands and about as many moves.
const { INVALID_MOVE } = require("boardgame.io/core");

function play({ G, playerID }, card) {
  const hand = G.hands[playerID];
  if (!hand.includes(card) || card <= G.top) return INVALID_MOVE;
  hand.splice(hand.indexOf(card), 1);
  G.top = card;
  G.passes = 0;
}

function pass({ G }) {
  if (G.top < 0) return INVALID_MOVE;
  if (++G.passes === 2) G.top = -1;
}

module.exports = {
  name: "shed",
  minPlayers: 3,
  maxPlayers: 3,
  disableUndo: true,
  setup: ({ random }) => {
    const deck = random.Shuffle([...Array(54).keys()]);
    const hands = [0, 18, 36].map((at) => deck.slice(at, at + 18).sort((a, b) => a - b));
    return { hands, top: -1, passes: 0 };
  },
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { play: { move: play, client: false }, pass: { move: pass, client: false } },
  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID] ?? [],
    left: G.hands.map((hand) => hand.length),
    top: G.top,
  }),
  endIf: ({ G }) => {
    const winner = G.hands?.findIndex((hand) => hand.length === 0) ?? -1;
    return winner < 0 ? undefined : { winner };
  },
};

// node clients.js PORT TABLES: plays match after match, and prints the moves made so far.
const { Client } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const game = require("./game");

const [port, tables] = process.argv.slice(2).map(Number);
let moves = 0;

function sit(table, seat, onceSeated) {
  let match = 0;
  let answered = -1;
  const client = Client({
    game,
    numPlayers: 3,
    debug: false,
    playerID: String(seat),
    matchID: `${table}-0`,
    multiplayer: SocketIO({
      server: `127.0.0.1:${port}`,
      socketOpts: { transports: ["websocket"], forceNew: true },
    }),
  });
  client.subscribe((state) => {
    if (!state) return;
    onceSeated?.();
    onceSeated = undefined;
    if (state.ctx.gameover) {
      if (answered < 0) return;
      answered = -1;
      setImmediate(() => client.updateMatchID(`${table}-${++match}`));
    } else if (state.isActive && state._stateID > answered) {
      answered = state._stateID;
      const card = state.G.hand.find((held) => held > state.G.top);
      setImmediate(() => (card === undefined ? client.moves.pass() : client.moves.play(card)));
      moves++;
    }
  });
  client.start();
}

for (let table = 0; table < tables; table++) {
  sit(table, 0, () => [1, 2].forEach((seat) => sit(table, seat)));
}
setInterval(() => console.log(moves), 50);

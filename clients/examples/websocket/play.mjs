// Plays one game against two house bots over WebSocket, in JSON, with no library and no rules.
// Usage: node play.mjs [http://HOST:PORT/]    Node 20 needs --experimental-websocket.
const server = (process.argv[2] ?? "http://localhost:8080/").replace(/^http/, "ws");
const protocols = ["landlord.v1"];

// Opens a call, and passes each message to `onMessage` until it returns a value.
function call(method, request, onMessage = (response) => response) {
  const socket = new WebSocket(new URL(`landlord.v1.${method}`, server), protocols);
  const send = (message) => socket.send(JSON.stringify(message));
  return new Promise((resolve, reject) => {
    socket.onopen = () => send(request);
    socket.onerror = () => reject(new Error(`cannot reach ${server}`));
    socket.onclose = ({ code, reason }) => reject(new Error(reason || `closed with ${code}`));
    socket.onmessage = ({ data }) => {
      const result = onMessage(JSON.parse(data), send);
      if (!result) return;
      resolve(result);
      socket.close();
    };
  });
}

async function play() {
  const { token } = await call("PlayerService/SignIn", { name: "WebSocket", bot: true });
  protocols.push(`bearer.${token}`);
  const bots = ["BOT_LEVEL_NOVICE", "BOT_LEVEL_NOVICE"];
  const { view: created } = await call("TableService/CreateTable", { bots });

  const watch = { tableId: created.table.tableId, options: { legalPlays: true } };
  let answered;
  return call("GameService/Session", { watch }, ({ update, answer }, send) => {
    if (answer?.refusal) console.error(`Refused: ${answer.refusal.message}`);
    const view = update?.view;
    if (view?.ending) return view;
    if (!view?.myTurn || view.turn === answered) return;
    // The view lists every legal move. Take the first play, or else the last choice.
    const first = view.game.legalPlays?.[0];
    const move = first ? { text: first.text } : { choice: view.game.choices.at(-1) };
    console.log(move.text ?? move.choice);
    answered = view.turn;
    send({ requestId: crypto.randomUUID(), move: { turn: view.turn, move } });
  });
}

try {
  const { gameId, game } = await play();
  console.log(`Game ${gameId} is over. Scores: ${game.outcome?.scores.join(" ") ?? "none"}`);
} catch (error) {
  console.error(`Error: ${error.message}`);
  process.exitCode = 1;
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, cardId, checkDeal, dealCards, LandlordError, Rank } from "landlord-war";
import {
  AGAINST_BOTS,
  firstMove,
  guest,
  NO_CLOCKS,
  scripted,
  tapped,
  viewWhere,
} from "./support.mjs";

/** Deals until the player is the landlord and `isWanted` accepts the game. Returns the table. */
async function dealUntil(client, rules, isWanted) {
  for (;;) {
    const all = { ...NO_CLOCKS, bidding: "points", doubling: false, ...rules };
    const table = await client.createTable({ ...AGAINST_BOTS, rules: all });
    const { game } = await viewWhere(table, (view) => view.myTurn);
    if (game.choices.includes("bid_3")) {
      await table.move("bid_3");
      if (isWanted((await viewWhere(table, (view) => view.myTurn)).game)) return table;
    }
    await table.leave();
  }
}

test("moves are text, cards or plays, and a refusal has its reason", async (t) => {
  const table = await dealUntil(await guest(t), {}, () => true);
  const { hand } = table.view.game;
  await assert.rejects(table.move("pass"), { reason: "MUST_LEAD", code: "FAILED_PRECONDITION" });
  await assert.rejects(table.move("3 5"), LandlordError);
  await assert.rejects(table.move(undefined), /undefined is not a move/);
  await assert.rejects(table.move(hand, { turn: table.view.turn - 1 }), { reason: "STALE_TURN" });
  assert.deepEqual(await table.readings([hand[0], hand.at(-1)]), []);
  assert.equal((await table.readings([hand[0]]))[0].kind, "solo");
  await table.move([{ ...hand[0], sprite: {} }]);
  const { game } = await viewWhere(table, (view) => view.myTurn || view.ending);
  assert.deepEqual(game.hand, hand.slice(1));
  assert.deepEqual(JSON.parse(JSON.stringify(game)), game);
});

test("a wild game has no message over 64 KiB, and every play can still be made", async (t) => {
  let largest = 0;
  const receive = (_message, _socket, text) => {
    largest = Math.max(largest, Buffer.byteLength(text));
  };
  const measuredFetch = async (url, init) => {
    const response = await fetch(url, init);
    receive(undefined, undefined, await response.clone().text());
    return response;
  };
  const client = await guest(t, { WebSocket: tapped({ receive }), fetch: measuredFetch });
  const table = await dealUntil(client, { wildCards: true }, (game) => game.omittedPlays);
  const { legalPlays, omittedPlays } = table.view.game;
  const all = await table.legalPlays();
  assert.equal(all.length, legalPlays.length + omittedPlays);
  assert.deepEqual(all.slice(0, legalPlays.length), legalPlays);

  const readings = await table.readings(all.at(-1).text);
  const { kind, rank } = all.at(-1);
  await table.move(readings.find((play) => play.kind === kind && play.rank === rank));
  assert.equal((await table.playGame(firstMove)).ending, "played_out");
  assert(table.dealChecked);
  assert(largest < 64 * 1024, `${largest} bytes`);
});

test("an ambiguous move lists its readings, and any of them is a move", async (t) => {
  const twice = ({ legalPlays }) => {
    const texts = legalPlays.map(({ text }) => [...text].sort().join(""));
    return texts.find((text, index) => texts.indexOf(text) < index);
  };
  const table = await dealUntil(await guest(t), { wildCards: true }, twice);
  const { reason, readings } = await table.move(twice(table.view.game)).catch((error) => error);
  assert.deepEqual([reason, readings.length > 1], ["AMBIGUOUS", true]);
  await table.move(readings[1]);
});

test("a series is played, watched, shared and checked", async (t) => {
  const [ann, bo] = [await guest(t, { unseen: true }), await guest(t)];
  const rules = { ...NO_CLOCKS, noShuffle: true, showHands: true, baseStake: 1e6 };
  const table = await ann.createTable({ private: true, games: 2, rules });
  const watched = await bo.watchTable({ inviteCode: table.view.watchCode });
  await table.showHand();
  await table.addBot("novice", 2);
  await table.removeBot(2);
  await table.emote("well_played");
  await table.addBot("novice");
  await table.addBot("novice");
  const first = await table.playGame(firstMove);
  const second = await table.playGame(firstMove);
  assert.notEqual(first.gameId, second.gameId);
  const passed = { commitment: true, seen: true, nonce: true, cards: true, hand: true };
  assert.deepEqual(table.dealFindings, passed);

  const emotes = [];
  for await (const { events } of watched) emotes.push(...events.filter(({ emoted }) => emoted));
  assert.deepEqual(emotes[0].emoted, { seat: 0, emote: "well_played" });
  assert.equal(watched.view.table.series.ending, "completed");
  await assert.rejects(table.playAgain(), { reason: "TABLE_CLOSED" });

  const record = await bo.sharedRecord(await ann.share(second.gameId));
  assert.deepEqual(record.outcome, second.game.outcome);
  assert(Math.abs(record.endTime - Date.now()) < 600_000);
  assert.equal(checkDeal(record, record.proof).cards, true);
  assert.match(await ann.export(second.gameId), new RegExp(second.gameId));
});

const OTHER_BYTES = Buffer.alloc(32).toString("base64");
const CHEATS = {
  "commitment from before the deal": (view) => {
    if (view.proof) view.proof.seed = OTHER_BYTES;
  },
  "nonce was left out": (view) => {
    if (view.proof) view.proof.nonces[0] = "";
  },
  "cards that were shown": ({ game }) => {
    if (game?.phase !== "PHASE_BIDDING") return;
    game.hand = Object.keys(Rank)
      .slice(1, 14)
      .flatMap((name) => ["CLUBS", "HEARTS"].map((suit) => [name, suit]))
      .map(([name, suit]) => ({ rank: `RANK_${name}`, suit: `SUIT_${suit}` }));
  },
};
for (const [fault, cheat] of Object.entries(CHEATS)) {
  test(`a cheating server is caught: ${fault}`, async (t) => {
    const receive = ({ update }) => update?.view && cheat(update.view);
    const client = await guest(t, { WebSocket: tapped({ receive }) });
    const table = await client.createTable(AGAINST_BOTS);
    const expected = { reason: "UNFAIR_DEAL", message: new RegExp(fault) };
    await assert.rejects(table.playGame(firstMove), expected);
  });
}

test("a card or wild rank is checked even if the last view no longer shows it", async (t) => {
  const cheats = [
    ({ events }) => {
      const { step } = events?.find(({ moved }) => moved?.step.play)?.moved ?? {};
      step?.play.cards.push({ rank: "RANK_RED_JOKER", suit: "SUIT_CLUBS" });
    },
    ({ view }) => {
      if (view?.game && !view.proof) view.game.wild = "RANK_RED_JOKER";
    },
  ];
  for (const cheat of cheats) {
    const receive = ({ update }) => update && cheat(update);
    const client = await guest(t, { WebSocket: tapped({ receive }), throwOnUnfairDeal: false });
    const table = await client.createTable(AGAINST_BOTS);
    await table.playGame(firstMove);
    assert.deepEqual([table.dealFindings.cards, table.dealFindings.hand], [true, false]);
  }
});

/** Returns the record of an honest deal, before any move. */
function recordOf(players, nonces, redeals) {
  const { hands, ...rest } = dealCards("00", nonces, redeals, { players });
  const proof = { seed: "00", nonces, redeals };
  const piles = hands.map((cards) => ({ cards }));
  return { ...rest, hands: piles, wild: 0, steps: [], rules: { players }, proof };
}

test("a server cannot choose a deal with an extra nonce or a skipped deal", () => {
  for (const players of [2, 3, 4]) {
    const passes = (nonces, redeals, declines) => {
      const record = recordOf(players, nonces, redeals);
      const steps = Array(declines).fill({ choice: "decline" });
      return checkDeal({ ...record, steps }, record.proof).cards;
    };
    const nonces = ["01", "02", "", "04"].slice(0, players);
    assert.equal(passes(nonces, 1, players), true);
    assert.equal(passes(nonces, 1, players - 1), false);
    assert.equal(passes([...nonces, "05"], 0, 0), false);
    assert.equal(passes(["03".repeat(33), ...nonces.slice(1)], 0, 0), false);
  }
});

test("the deal check counts identical cards, and covers the cards set aside", () => {
  const four = recordOf(4, ["", "", "", ""], 0);
  const ids = four.hands[0].cards.map(cardId);
  const [single, twin] = [1, 2].map((copies) =>
    four.hands[0].cards.find((card) => ids.filter((id) => id === cardId(card)).length === copies),
  );
  const playedTwice = (card) => {
    const steps = Array(2).fill({ seat: 0, play: { cards: [card] } });
    const seen = { hands: [{ seat: 0, redeals: 0, cards: [card, card].map(cardId) }] };
    const { cards, hand } = checkDeal({ ...four, steps }, four.proof, seen);
    return [cards, hand];
  };
  assert.deepEqual(playedTwice(twin), [true, true]);
  assert.deepEqual(playedTwice(single), [false, false]);

  const two = recordOf(2, ["", ""], 0);
  assert.equal(checkDeal(two, two.proof).cards, true);
  const aside = [two.kitty[0], ...two.aside.slice(1)];
  assert.equal(checkDeal({ ...two, aside }, two.proof).cards, false);
});

test("three people redeal, pass the deal check, and agree to end their series", async (t) => {
  const [ann, ...others] = [await guest(t), await guest(t), await guest(t)];
  const rules = { ...NO_CLOCKS, bidding: "points", wildCards: true, showHands: true };
  const first = await ann.createTable({ private: true, games: 6, rules });
  const { inviteCode } = first.view;
  const tables = [
    first,
    ...(await Promise.all(others.map((one) => one.joinTable({ inviteCode })))),
  ];
  const bot = (game) =>
    game.phase === "bidding" ? (game.redeals ? "bid 3" : "decline") : firstMove(game);
  await Promise.all(tables.map((table) => table.playGame(bot)));
  for (const table of tables)
    assert.deepEqual([table.view.game.redeals, table.dealChecked], [1, true]);
  const record = await ann.record(first.view.gameId);
  assert.equal(checkDeal(record, record.proof).cards, true);

  await first.endSeries();
  await first.endSeries(false);
  for (const table of tables.slice(1)) await table.endSeries();
  const { view } = await ann.call("GetView", { tableId: first.id });
  assert.equal(view.table.series.ending, "");
  await first.endSeries();
  const { table } = await viewWhere(first, (view) => view.table.status === "closed");
  assert.deepEqual([table.series.ending, table.series.sheet.length], ["agreed", 1]);
});

test("partial updates are joined, and dropped if the stream breaks first", async (t) => {
  const cursors = [];
  const events = (...numbers) => numbers.map((number) => ({ sequence: `${number}` }));
  const WebSocket = scripted(({ watch }, socket) => {
    cursors.push(watch.cursor);
    if (!watch.cursor) socket.send({ update: { view: { cursor: "start" } } });
    socket.send({ update: { events: events(1, 2), partial: true } });
    if (!watch.cursor) return socket.close(1006);
    const view = { table: { status: "TABLE_STATUS_CLOSED" }, laterField: 1 };
    socket.send({ update: { events: events(3), view } });
  });
  const client = new Client("http://127.0.0.1:1", { WebSocket });
  t.after(() => client.close());
  const updates = [];
  for await (const { events } of await client.watchTable({ tableId: "t" })) {
    updates.push(events.map(({ sequence }) => sequence));
  }
  assert.deepEqual(updates, [[], [1, 2, 3]]);
  assert.deepEqual(cursors, [undefined, "start"]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Admin, Client } from "landlord-war";
import {
  AGAINST_BOTS,
  firstMove,
  guest,
  operator,
  scripted,
  server,
  until,
  viewWhere,
} from "./support.mjs";

test("a saved login is reused, replaced if revoked, and left alone if damaged", async (t) => {
  const saved = new Map();
  const storage = { getItem: async (key) => saved.get(key), setItem: saved.set.bind(saved) };
  const client = new Client(server);
  t.after(() => client.close());
  const { playerId } = await client.signIn({ name: "安", storage });
  await client.rename("Ann");
  const tooLong = { reason: "INVALID_NAME", detail: "NAME_TOO_LONG", limit: 32 };
  await assert.rejects(client.rename("x".repeat(33)), tooLong);
  const again = await client.signIn({ storage });
  assert.deepEqual([again.playerId, again.name], [playerId, "Ann"]);

  await operator(t).revokeTokens({ playerId });
  await assert.rejects(client.signIn({ token: client.token }), { reason: "TOKEN_INVALID" });
  assert.notEqual((await client.signIn({ storage })).playerId, playerId);

  const [key] = saved.keys();
  saved.set(key, "{");
  await assert.rejects(client.signIn({ storage }), /cannot read the saved login/);
  assert.deepEqual([...saved], [[key, "{"]]);
});

test("a ban's whole reason and its end reach a stream and a call", async (t) => {
  const [client, admin] = [await guest(t), operator(t)];
  const table = await client.createTable(AGAINST_BOTS);
  const who = { playerId: client.player.playerId };
  const ban = { reason: "使用外挂：".repeat(40), endTime: Date.now() + 3_600_000 };
  await admin.ban(who, ban);
  const refusal = { reason: "BANNED", code: "PERMISSION_DENIED", ban };
  await assert.rejects(
    viewWhere(table, () => false),
    refusal,
  );
  await assert.rejects(client.profile(), refusal);
  assert.deepEqual((await admin.player(who)).ban, ban);
  await admin.unban(who);
  await client.profile();
});

test("an operator seats a user, and reads each result once", async (t) => {
  const [admin, client] = [operator(t), await guest(t)];
  const who = { userId: "user-1" };
  await client.signIn({ token: (await admin.issueToken(who.userId, { name: "Ann" })).token });
  const seats = [{ ...who, purse: 1e15 }, { botLevel: "novice" }, { botLevel: "novice" }];
  const { tableId } = await admin.createMatch({ matchId: "played", seats, waitTime: 60_000 });
  assert.equal((await admin.view(tableId)).table.seats[0].purse, 1e15);
  const { gameId, game } = await (await client.joinTable({ tableId })).playGame(firstMove);

  let cursor;
  for await (const page of admin.watchResults()) {
    cursor = page.cursor;
    if (page.results.some(({ matchId }) => matchId === "played")) break;
  }
  assert(!(await admin.results(cursor)).results.some((result) => result.gameId === gameId));
  const [result] = (await admin.match("played")).results;
  assert.equal(result.seats[0].purse, 1e15 + game.outcome.scores[0]);
  assert.deepEqual((await admin.record(gameId)).userIds, [who.userId, "", ""]);
  await until(async () => (await admin.games(who))[0]?.gameId === gameId);

  await admin.createMatch({ matchId: "voided", seats: [who, ...seats.slice(1)], waitTime: 0 });
  await admin.voidTable({ matchId: "voided" });
  assert.equal((await admin.match("voided")).table.status, "closed");
  await admin.deletePlayer(who);
  await assert.rejects(admin.player(who), { reason: "NOT_FOUND" });
});

test("a long feed is read in parts, with no page missed or repeated", async (t) => {
  let streams = 0;
  const WebSocket = scripted(({ cursor }, socket) => {
    streams++;
    for (let page = Number(cursor) + 1; page <= 250; page++) socket.send({ cursor: `${page}` });
  });
  let read = 0;
  for await (const { cursor } of operator(t, { WebSocket }).watchResults("0")) {
    assert.equal(cursor, `${++read}`);
    if (read === 250) break;
  }
  assert.equal(streams, 3);
});

test("bad input is refused with its cause", async (t) => {
  const client = await guest(t);
  assert.throws(() => new Client("localhost:50051"), /like http:\/\/HOST:PORT\/, not "localhost/);
  assert.throws(() => new Client(server, { timeout: 0 }), /timeout must be from 1/);
  assert.throws(() => new Admin(server, {}), /admin key/);
  for (const [call, message] of [
    [() => client.createTable({ bots: ["easy"] }), /bots must be one of novice, .*, not "easy"/],
    [() => client.createTable({ bots: "novice" }), /bots must be an array/],
    [() => client.createTable({ rules: { wild: true } }), /rules has no field "wild"/],
    [() => client.createTable({ games: "3" }), /games must be a number/],
    [() => client.call("Deal"), /no method "Deal"/],
    [() => client.signIn({ token: "令牌" }), /printable ASCII/],
    [() => client.signIn(client.token), /^signIn takes { name } or { token }$/],
  ]) {
    await assert.rejects(call, { name: "TypeError", message });
  }
  const early = new Client(server).createTable();
  await assert.rejects(early, { reason: "TOKEN_MISSING", message: /client.signIn\(\) first/ });
  await assert.rejects(client.watchTable({ tableId: "none" }), { reason: "TABLE_NOT_FOUND" });
  const tournament = client.call("GetTournament", { tournamentId: "none" });
  await assert.rejects(tournament, { reason: "NOT_FOUND", detail: "NO_SUCH_TOURNAMENT" });
  const stream = client.stream("WatchTournament", { tournamentId: "none" });
  const first = stream[Symbol.asyncIterator]().next();
  await assert.rejects(first, { reason: "NOT_FOUND", detail: "NO_SUCH_TOURNAMENT" });
  await assert.rejects(operator(t, {}, `${server}elsewhere`).results(), /HTTP status 404/);
});

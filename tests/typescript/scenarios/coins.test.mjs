import assert from "node:assert/strict";
import { test } from "node:test";
import { firstMove, guest, operator, until, viewWhere } from "./support.mjs";

/** Returns the client of a new account that has these coins. */
async function user(t, admin, userId, coins) {
  const client = await guest(t);
  await client.signIn({ token: (await admin.issueToken(userId, { data: userId })).token });
  for (const _ of ["sent", "sent again"]) {
    assert.equal(await admin.addCoins(userId, coins, { transferId: userId, note: "Gift" }), coins);
  }
  return client;
}

test("a room turns away the poor, seats the rest, and a void game costs nothing", async (t) => {
  const admin = operator(t);
  const roomId = "二人场";
  const terms = { rules: { players: 2 }, minCoins: 100, fee: 5, aids: { emotes: true } };
  await admin.setRoom(roomId, terms);
  const [ann, bo] = [await user(t, admin, "poor", 60), await user(t, admin, "rich", 500)];
  assert.equal((await ann.rooms()).find(({ room }) => room.roomId === roomId).coinsNeeded, 40);
  const shortfall = { needed: 100, available: 60 };
  await assert.rejects(ann.roomMatch(roomId), { reason: "NOT_ENOUGH_COINS", shortfall });
  const left = bo.roomMatch(roomId, { onTicket: () => bo.leaveQueue() });
  await assert.rejects(left, { reason: "CANCELLED" });

  await admin.setRoom(roomId, { ...terms, botLevel: "novice", botNames: ["小美"] });
  await admin.updateAccount("rich", { cardCounter: true });
  const table = await bo.roomMatch(roomId);
  const { aids, seat, table: { seats } } = table.view;
  assert.deepEqual(aids, { hints: false, cardCounter: true, emotes: true });
  const { name, bot } = seats[1 - seat].occupant;
  assert.deepEqual([seats[seat].data, name, bot], ["rich", "小美", true]);
  await viewWhere(table, ({ myTurn }) => myTurn);
  assert.equal((await admin.wallet("rich")).held, 500);
  await until(async () => (await admin.liveTables({ roomId }))[0]?.tableId === table.id);
  assert.equal((await admin.onlinePlayers({ roomId }))[0].userId, "rich");
  await admin.voidTable({ tableId: table.id });
  assert.equal((await viewWhere(table, ({ ending }) => ending)).coinChange, 0);

  const { coinChange } = await (await bo.roomMatch(roomId)).playGame(firstMove);
  assert.deepEqual([await bo.coins(), await admin.coins("rich")], Array(2).fill(500 + coinChange));
  assert.deepEqual((await bo.ledger()).map(({ cause }) => cause).sort(), ["fee", "game", "transfer"]);
  assert.equal((await admin.ledger("poor"))[0].transferId, "poor");
  assert((await admin.audit()).addsUp);
  await admin.deleteRoom(roomId);
  assert(!(await admin.rooms()).some(({ room }) => room.roomId === roomId));
});

test("a friend joins by number, is removed, and deletes their guest", async (t) => {
  const [ann, bo] = [await guest(t), await guest(t)];
  assert((await ann.allowed()).friendRooms);
  const table = await ann.createTable({ roomNumber: true });
  const inviteCode = table.view.roomNumber;
  assert.match(inviteCode, /^\d{6}$/);
  assert.equal((await bo.joinTable({ inviteCode })).id, table.id);
  await table.removePlayer(bo.player.playerId);
  await assert.rejects(bo.joinTable({ inviteCode }), { code: "PERMISSION_DENIED" });
  await bo.deleteGuest();
  await assert.rejects(bo.profile(), { reason: "TOKEN_INVALID" });
});

test("an operator's knockout takes its fee, pays its prize and pages its standings", async (t) => {
  const admin = operator(t);
  const ann = await user(t, admin, "entrant", 100);
  const terms = { format: "knockout", rules: { players: 2 }, minEntrants: 4, dealsPerRound: 1 };
  const money = { entryFee: 30, prizes: [{ coins: 7, places: 4 }] };
  const cup = await admin.createTournament({
    terms: { ...terms, ...money, breakTime: 0, houseLevel: "novice" },
  });
  await admin.enterTournament(cup.id, "entrant");
  await admin.withdrawFromTournament(cup.id, "entrant");
  assert((await admin.enterTournament(cup.id, "entrant")).entry);
  assert((await admin.tournaments()).some(({ tournamentId }) => tournamentId === cup.id));
  await assert.rejects(cup.nextTable(), /admin key cannot play/);
  const entered = await ann.watchTournament({ tournamentId: cup.id });
  await (await admin.tournament(cup.id)).start();
  for (let table; (table = await entered.nextTable()); ) await table.playGame(firstMove);
  for await (const _ of cup.watch());

  const first = await cup.standingsPage({ pageSize: 3 });
  const rest = await cup.standingsPage({ pageToken: first.nextPageToken });
  assert.deepEqual([...first.standings, ...rest.standings], await entered.standings());
  assert.deepEqual(await cup.standings({ limit: 3 }), first.standings);
  assert.deepEqual((await cup.results()).map(({ tables }) => tables.length), [2, 1]);
  assert.equal(entered.state.entry.prize, 7);
  await until(async () => (await ann.coins()) === 77);
});

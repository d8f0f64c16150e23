import assert from "node:assert/strict";
import { test } from "node:test";
import { AGAINST_BOTS, firstMove, guest, NO_CLOCKS, until, viewWhere } from "./support.mjs";

test("a quick match seats the player in the variant's queue", async (t) => {
  const client = await guest(t);
  const table = await client.quickMatch({ level: "novice", variant: "super_double" });
  assert.equal(table.view.table.rules.superDouble, true);
  const { gameId } = await table.playGame(firstMove);
  await until(async () => (await client.history())[0]?.gameId === gameId);
  await table.leave();
  assert.deepEqual(await client.myTables(), []);
});

for (const players of [2, 4]) {
  test(`the game for ${players} is matched, played, checked and listed`, async (t) => {
    const client = await guest(t, { unseen: true });
    await assert.rejects(client.quickMatch({ players, variant: "no_shuffle" }), /no queue has/);
    await assert.rejects(client.quickMatch({ players: 5 }), /must be 2, 3 or 4, not 5/);
    const table = await client.quickMatch({ level: "novice", players });
    const { game } = await table.playGame(firstMove);
    assert.equal(game.outcome.scores.length, players);
    const passed = { commitment: true, seen: true, nonce: true, cards: true, hand: true };
    assert.deepEqual(table.dealFindings, passed);
    await table.leave();

    const { id } = await client.findTable({ rules: { players } });
    const isOpen = async (filter) => (await client.openTables(filter)).some((one) => one.tableId === id);
    assert.deepEqual([await isOpen(), await isOpen({ players: [players] })], [false, true]);

    const cup = await client.createTournament({ terms: { rules: { players } } });
    const isListed = async (filter) =>
      (await client.tournaments(filter)).some((one) => one.tournamentId === cup.id);
    assert.deepEqual([await isListed(), await isListed({ players: [players] })], [false, true]);
    assert(await isListed({ mine: true }));
    await cup.cancel();
  });
}

test("leaving a queue ends the wait, even before the server has answered", async (t) => {
  const client = await guest(t);
  const waiting = client.ratedMatch({
    onTicket: ({ status }) => status === "waiting" && client.leaveQueue(),
  });
  await assert.rejects(waiting, { reason: "CANCELLED" });
  const again = assert.rejects(client.ratedMatch(), { reason: "CANCELLED" });
  await Promise.all([again, client.leaveQueue()]);
  assert.equal((await client.call("GetTicket", { queue: "rated" })).ticket.status, "left");
});

test("two entrants play a tournament while its standings are watched", async (t) => {
  const [ann, bo, cy] = [await guest(t), await guest(t), await guest(t)];
  const terms = { rounds: 1, dealsPerRound: 1, houseLevel: "novice", rules: NO_CLOCKS };
  const hosted = await ann.createTournament({ name: "Cup", terms, private: true, join: true });
  const { inviteCode } = hosted.state;
  const entered = await bo.joinTournament({ inviteCode });
  const watched = await cy.watchTournament({ inviteCode });
  await assert.rejects(watched.nextTable(), { reason: "NOT_SEATED" });
  await hosted.start();

  const play = async (tournament) => {
    await (await tournament.nextTable()).playGame(firstMove);
    assert.equal(await tournament.nextTable(), undefined);
  };
  const watch = async () => {
    let last;
    for await (last of watched.watch());
    return last;
  };
  const [standings] = await Promise.all([watch(), play(hosted), play(entered)]);
  assert.equal(watched.state.status, "finished");
  assert.deepEqual(standings, await hosted.standings());
  assert.equal((await entered.results()).length, 1);
  assert.equal((await bo.tournaments({ mine: true }))[0].name, "Cup");
});

test("entrants leave or are removed, and the organiser cancels", async (t) => {
  const [ann, bo, cy] = [await guest(t), await guest(t), await guest(t)];
  const hosted = await ann.createTournament({ private: true, join: true });
  const { inviteCode } = hosted.state;
  const entered = await bo.joinTournament({ inviteCode });
  await cy.joinTournament({ inviteCode });
  await assert.rejects(entered.cancel(), { code: "PERMISSION_DENIED" });
  await entered.leave();
  await assert.rejects(entered.nextTable(), { reason: "NOT_SEATED" });
  await hosted.remove(cy.player.playerId);
  assert.equal(hosted.state.entrantCount, 1);
  await assert.rejects(cy.joinTournament({ inviteCode }), { code: "PERMISSION_DENIED" });

  const waiting = hosted.nextTable();
  await hosted.cancel();
  assert.deepEqual([hosted.state.status, await waiting], ["cancelled", undefined]);
});

// An entrant is awaited only after 10 s, which is too long for a test, so only refusals are checked.
test("only the organiser hands a seat to a bot, and not while its entrant is playing", async (t) => {
  const [ann, bo] = [await guest(t), await guest(t)];
  const terms = { rounds: 1, dealsPerRound: 1, houseLevel: "novice", rules: NO_CLOCKS };
  const hosted = await ann.createTournament({ terms, private: true });
  const entered = await bo.joinTournament({ inviteCode: hosted.state.inviteCode });
  await hosted.start();
  const { playerId } = bo.player;
  await assert.rejects(entered.handToBot(playerId), { code: "PERMISSION_DENIED" });
  await assert.rejects(hosted.handToBot(playerId), { message: /been waiting for that player/ });
});

test("the ladder, puzzles and lists are there", async (t) => {
  const client = await guest(t);
  const [rung] = (await client.ladder()).rungs;
  const onLadder = await client.startLadderGame();
  assert.deepEqual([rung.status, onLadder.view.table.contestId], ["open", rung.rungId]);
  await onLadder.leave();
  const [{ puzzleId, hands }] = await client.puzzles();
  const puzzle = await client.startPuzzle({ puzzleId });
  const ranks = (hands) => hands.map(({ cards }) => cards.map(({ rank }) => rank));
  assert.deepEqual(ranks(puzzle.view.game.openHands), ranks(hands));
  await puzzle.leave();

  const found = await client.findTable({ rules: { baseStake: 7 } });
  assert((await client.openTables()).some(({ tableId }) => tableId === found.id));
  await found.leave();
  assert.deepEqual(await client.leaders({ only: "bots" }), []);
});

test("moves are taken back and played on from, and each deal still passes its check", async (t) => {
  const client = await guest(t);
  const table = await client.createTable(AGAINST_BOTS);
  const first = await table.playGame(firstMove);
  await table.takeBack();
  const resumed = await viewWhere(table, (view) => view.practice);
  assert(resumed.myTurn && resumed.gameId !== first.gameId);
  await table.takeBack();
  await viewWhere(table, (view) => view.practice.takeBacks === 2);
  const end = await table.playGame(firstMove);
  assert(table.dealChecked && end.gameId === resumed.gameId);

  const again = await client.playOn({ point: { gameId: first.gameId, steps: 2 }, level: "novice" });
  assert.equal((await again.playGame(firstMove)).practice.givenSteps, 2);
  assert(again.dealChecked);

  const impossible = await client.analyse({ hand: "KKK", othersLeft: [9, 9], played: "KK" }).catch((error) => error);
  const { card, given, most } = impossible.impossibility;
  assert.deepEqual([impossible.detail, card.rank, given, most], ["POSITION_TOO_MANY_COPIES", 13, 5, 4]);
});

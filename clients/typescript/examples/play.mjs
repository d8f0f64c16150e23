// Plays one game against house bots: node play.mjs http://HOST:PORT/ [PLAYERS]
// PLAYERS is 2, 3 or 4. The default is 3.
import { Client } from "landlord-war";

const client = new Client(process.argv[2] ?? "http://localhost:8080/");
await client.signIn({ name: "Ann" });
const players = Number(process.argv[3] ?? 3);
const bots = Array.from({ length: players - 1 }, () => "novice");
const table = await client.createTable({ private: true, rules: { players }, bots });

// Makes the first legal play. If there is none, makes the last choice: bids, doubles or passes.
const { game } = await table.playGame((game) => game.legalPlays[0] ?? game.choices.at(-1));

console.log("scores:", game.outcome?.scores);
await table.leave();
client.close();

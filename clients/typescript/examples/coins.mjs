// All that a back end needs when the server keeps the coins: a token, and a way to add coins.
// LANDLORD_ADMIN_KEY=… node coins.mjs http://HOST:PORT/
import { Admin, Client } from "landlord-war";

const server = process.argv[2] ?? "http://localhost:8080/";
const admin = new Admin(server, { key: process.env.LANDLORD_ADMIN_KEY });

// Once, or whenever the room's terms change.
await admin.setRoom("low", {
  name: "初级场",
  rules: { baseStake: 10 },
  minCoins: 200,
  fee: 5,
  botLevel: "novice",
});
// When the user signs in to your app.
const { token } = await admin.issueToken("user-8", { name: "Bo" });
// When an order is paid. The same id may be sent again, and adds nothing more.
await admin.addCoins("user-8", 1000, { transferId: "order-1" });
admin.close();

// This part runs on the user's device, which gets `token` from the back end.
const client = new Client(server);
await client.signIn({ token });
const table = await client.roomMatch("low");
const { coinChange } = await table.playGame((game) => game.legalPlays[0] ?? game.choices.at(-1));
console.log(`change: ${coinChange}, balance: ${await client.coins()}`);
client.close();

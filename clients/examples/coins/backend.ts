// All that a studio's back end needs when the server keeps the coins. See docs/coins.md.
import { Admin } from "landlord-war";

export const admin = new Admin(process.env.LANDLORD_URL ?? "http://localhost:8080/", {
  key: process.env.LANDLORD_ADMIN_KEY ?? "",
});

// Call this once your own sign-in has checked the user, and give the token to their client.
export async function login(userId: string, name: string): Promise<string> {
  return (await admin.issueToken(userId, { name })).token;
}

// Call this when an order is paid. An order that is sent again adds nothing. Returns the balance.
export function credit(userId: string, coins: number, orderId: string): Promise<number> {
  return admin.addCoins(userId, coins, { transferId: orderId });
}

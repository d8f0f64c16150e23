// Saves what this browser saw of each deal before the seed was revealed. The fairness check relies
// on this saved data, and not on what the server says afterwards. docs/fair-deal.md explains the
// seed, the commitment and the nonce.
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { idOf } from "../cards";
import type { TableView } from "../gen/landlord/v1/table_pb";
import { load, save } from "../storage";

const DEALS_KEPT = 100;

/** Sends a nonce to the server. The promise is rejected if the server refuses it. */
type SendNonce = (request: { commitment: Uint8Array; nonce: Uint8Array }) => Promise<void>;

export interface ObservedDeal {
  /**
   * The key under which the deal is saved: the table's id and its number of games played. The
   * game's id cannot be the key, because a game has no id before it is dealt.
   */
  slot: string;
  /**
   * The commitment that was seen before the deal. It is empty if the server replaced the commitment
   * so late that this browser first saw the new one together with the cards.
   */
  commitment: string;
  gameId?: string;
  nonce?: { seat: number; hex: string };
  /** The first hand that was shown in each deal, including deals in which nobody called. */
  hands: { seat: number; redeals: number; cards: number[] }[];
}

const loadDeals = () =>
  load<ObservedDeal[]>("deals", (deals) => deals.every(({ hands }) => Array.isArray(hands))) ?? [];

const slotOf = ({ table }: TableView) => `${table?.tableId}/${table?.gamesPlayed}`;

export const observedDeal = (gameId: string) => loadDeals().find((deal) => deal.gameId === gameId);

/** Changes the saved deal for this view. If `change` returns undefined, the deal is removed. */
function updateDeal(
  view: TableView,
  change: (deal: ObservedDeal) => ObservedDeal | undefined,
): void {
  const slot = slotOf(view);
  const deals = loadDeals();
  const before = deals.find((deal) => deal.slot === slot);
  const after = change(before ?? { slot, commitment: bytesToHex(view.commitment), hands: [] });
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  const others = deals.filter((deal) => deal !== before);
  save("deals", [...(after ? [after] : []), ...others].slice(0, DEALS_KEPT));
}

/** Frees a deal's slot for a new deal. A deal that was played is kept under its game's id. */
const releaseSlot = (deal: ObservedDeal) =>
  deal.gameId ? { ...deal, slot: deal.gameId } : undefined;

/** Saves the view's commitment and hand, and sends a nonce if the table wants one. */
export function observeDeal(
  view: TableView,
  previous: TableView | undefined,
  resync: boolean,
  sendNonce: SendNonce,
): void {
  if (!view.commitment.length) return;
  const commitment = bytesToHex(view.commitment);
  // After a resync, the server may have lost the nonce and dealt again, so forget the deal.
  if (resync) updateDeal(view, () => undefined);
  // Before the deal, the commitment may change, because a server restart or a void game brings a
  // new seed. After the deal it must not change, so the saved commitment is kept.
  updateDeal(view, (deal) => {
    const isDealt = Boolean(view.game?.toAct.length);
    if (deal.commitment === commitment || (isDealt && deal.gameId === view.gameId)) return deal;
    return isDealt && !deal.gameId
      ? { slot: deal.slot, commitment: "", hands: [] }
      : releaseSlot(deal);
  });
  const offered =
    !resync && previous?.nonceWanted && bytesToHex(previous.commitment) === commitment;
  if (view.nonceWanted && !offered) addNonce(view, sendNonce);
  const { game, seat } = view;
  updateDeal(view, (deal) => {
    const nonce = deal.nonce?.seat === seat ? deal.nonce : undefined;
    if (!game?.toAct.length) return { ...deal, nonce };
    const isNew = seat !== undefined && !deal.hands.some((hand) => hand.redeals === game.redeals);
    const shown = isNew ? [{ seat, redeals: game.redeals, cards: game.hand.map(idOf) }] : [];
    return { ...deal, nonce, gameId: view.gameId, hands: [...deal.hands, ...shown] };
  });
}

async function addNonce(view: TableView, sendNonce: SendNonce): Promise<void> {
  const nonce = randomBytes(16);
  updateDeal(view, (deal) => ({ ...deal, nonce: undefined }));
  try {
    await sendNonce({ commitment: view.commitment, nonce });
  } catch {
    return; // The nonce came too late. The check will say that the deal has none of ours.
  }
  const added = { seat: view.seat ?? 0, hex: bytesToHex(nonce) };
  const commitment = bytesToHex(view.commitment);
  updateDeal(view, (deal) => (deal.commitment === commitment ? { ...deal, nonce: added } : deal));
}

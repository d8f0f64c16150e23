// Keeps what a client saw of each deal before the seed was revealed. The fairness check relies on
// this, and not on what the server says afterwards. docs/fair-deal.md explains the seed, the
// commitment and the nonce.
import { cardId, playedBy, without } from "../cards";
import type { GameView, Hex, Rank, TableView } from "../gen/messages";

const DEALS_KEPT = 100;

export interface ObservedDeal {
  /**
   * The key under which the deal is kept: the table's id and its number of games played. The game's
   * id cannot be the key, because a game has no id before it is dealt.
   */
  slot: string;
  /**
   * The commitment that was seen before the deal. It is empty if the server replaced the commitment
   * so late that the client first saw the new one together with the cards.
   */
  commitment: Hex;
  gameId?: string | undefined;
  nonce?: { seat: number; hex: Hex } | undefined;
  wild?: Rank | undefined;
  /** The cards that each seat was seen to hold or play, also in deals in which nobody called. */
  hands: { seat: number; redeals: number; cards: number[]; firstBidder?: number | undefined }[];
}

/** Holds the last 100 observed deals, which are plain JSON. */
export interface DealStore {
  load(): ObservedDeal[];
  save(deals: ObservedDeal[]): void;
}

function memoryStore(): DealStore {
  let kept: ObservedDeal[] = [];
  return {
    load: () => kept,
    save(deals) {
      kept = deals;
    },
  };
}

/** Frees a deal's slot for a new deal. A deal that was played is kept under its game's id. */
const releaseSlot = (deal: ObservedDeal) =>
  deal.gameId ? { ...deal, slot: deal.gameId } : undefined;

/** Returns the ids of both lists, each as often as the list that has it more often. */
const union = (one: number[], other: number[]) => [...one, ...without(other, one, (id) => id)];

/** Returns the ids of the cards that, according to a game's view, a seat holds or has played. */
function visibleCards(game: GameView, seat: number, ownSeat: number | undefined): number[] {
  const played = playedBy(seat, game.history);
  const shown = game.shownHands.find((hand) => (hand.seat ?? 0) === seat)?.cards ?? [];
  // These lists may show the same card, so they are not added up.
  return [
    [...played, ...(seat === ownSeat ? game.hand : [])],
    [...played, ...shown],
    seat === game.landlord ? game.kitty : [],
  ]
    .map((cards) => cards.map(cardId))
    .reduce(union);
}

/** Returns `hands` with the view's cards added. A later view cannot take back what was shown. */
function withVisibleCards(hands: ObservedDeal["hands"], game: GameView, ownSeat?: number) {
  const { redeals, firstBidder } = game;
  const all = hands.filter((hand) => hand.redeals !== redeals);
  for (const seat of game.cardsLeft.keys()) {
    const old = hands.find((hand) => hand.redeals === redeals && hand.seat === seat);
    const cards = union(old?.cards ?? [], visibleCards(game, seat, ownSeat));
    if (cards.length) all.push({ seat, redeals, firstBidder, ...old, cards });
  }
  return all;
}

/** Observes the deals of one table. @internal */
export class DealObserver {
  /** The commitment for which a nonce was made, or empty if the table wants no nonce. */
  private nonceMadeFor = "";

  constructor(private readonly store: DealStore = memoryStore()) {}

  find(gameId: string): ObservedDeal | undefined {
    return this.store.load().find((deal) => deal.gameId === gameId);
  }

  /** Keeps the view's commitment and hands. Returns whether a new nonce should be sent. */
  observe(view: TableView, resync: boolean): boolean {
    const { commitment, game, seat, nonceWanted } = view;
    if (view.practice?.takeBacks) this.forgetCards(view.gameId);
    if (!commitment) return false;
    const isDealt = !!game?.toAct.length;
    const needsNonce = nonceWanted && (resync || this.nonceMadeFor !== commitment);
    this.nonceMadeFor = nonceWanted ? commitment : "";
    // After a resync, the server may have lost the nonce and dealt again, so forget the deal.
    if (resync) this.edit(view, () => undefined);
    // Before the deal, the commitment may change, because a server restart or a void game brings a
    // new seed. After the deal it must not change, so the first commitment is kept.
    this.edit(view, (deal) => {
      if (deal.commitment === commitment || (isDealt && deal.gameId === view.gameId)) return deal;
      return isDealt && !deal.gameId
        ? { slot: deal.slot, commitment: "", hands: [] }
        : releaseSlot(deal);
    });
    this.edit(view, (deal) => {
      const nonce = !needsNonce && deal.nonce?.seat === seat ? deal.nonce : undefined;
      if (!game || !isDealt) return { ...deal, nonce };
      if (view.practice?.takeBacks) return { ...deal, nonce, gameId: view.gameId };
      const hands = withVisibleCards(deal.hands, game, seat);
      return { ...deal, nonce, gameId: view.gameId, hands, wild: deal.wild || game.wild };
    });
    return needsNonce;
  }

  /** Remembers a nonce that the server accepted, which the proof must then contain. */
  recordNonce(view: TableView, hex: Hex): void {
    const nonce = { seat: view.seat ?? 0, hex };
    this.edit(view, (deal) => (deal.commitment === view.commitment ? { ...deal, nonce } : deal));
  }

  /** Forgets a game's cards, since after a take-back it may have another deal or landlord. */
  private forgetCards(gameId: string): void {
    if (!this.find(gameId)?.hands.length) return;
    const forget = (deal: ObservedDeal) =>
      deal.gameId === gameId ? { ...deal, hands: [], wild: undefined } : deal;
    this.store.save(this.store.load().map(forget));
  }

  /** Changes the deal of this view. If `change` returns undefined, the deal is removed. */
  private edit(view: TableView, change: (deal: ObservedDeal) => ObservedDeal | undefined): void {
    const slot = `${view.table.tableId}/${view.table.gamesPlayed}`;
    const deals = this.store.load();
    const before = deals.find((deal) => deal.slot === slot);
    const after = change(before ?? { slot, commitment: view.commitment, hands: [] });
    if (JSON.stringify(after) === JSON.stringify(before)) return;
    const others = deals.filter((deal) => deal !== before);
    this.store.save([...(after ? [after] : []), ...others].slice(0, DEALS_KEPT));
  }
}

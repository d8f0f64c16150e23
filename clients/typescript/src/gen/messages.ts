// Generated from protos/ by scripts/build-web. Do not edit.

/** Bytes, as two lower-case hexadecimal digits each. */
export type Hex = string;

/** Milliseconds since the Unix epoch, as from `Date.now()`. */
export type Time = number;

/** A length of time. */
export type Milliseconds = number;

/** A card's rank. A higher number is a higher rank. */
export type Rank = number;

/** The ranks by name. */
export const Rank = {
  UNSPECIFIED: 0,
  THREE: 3,
  FOUR: 4,
  FIVE: 5,
  SIX: 6,
  SEVEN: 7,
  EIGHT: 8,
  NINE: 9,
  TEN: 10,
  JACK: 11,
  QUEEN: 12,
  KING: 13,
  ACE: 14,
  TWO: 15,
  BLACK_JOKER: 16,
  RED_JOKER: 17,
} as const;

/** A card's suit. Suits are only for display, and never affect a play. */
export type Suit =
  /** A joker, or any card of the rank. */
  | ""
  /** Clubs. */
  | "clubs"
  /** Diamonds. */
  | "diamonds"
  /** Hearts. */
  | "hearts"
  /** Spades. */
  | "spades";

/** The kinds of play. */
export type PlayKind =
  /** Not set. */
  | ""
  /** One card. */
  | "solo"
  /** Two of a rank. */
  | "pair"
  /** Three of a rank. */
  | "trio"
  /** A trio with a solo. */
  | "trio_solo"
  /** A trio with a pair. */
  | "trio_pair"
  /** Five or more consecutive ranks. */
  | "chain"
  /** Three or more consecutive pairs. */
  | "pair_chain"
  /** Two or more consecutive trios. */
  | "airplane"
  /** An airplane with a solo for each trio. */
  | "airplane_solos"
  /** An airplane with a pair for each trio. */
  | "airplane_pairs"
  /** Four of a rank with two solos. Not a bomb. */
  | "four_solos"
  /** Four of a rank with two pairs. Not a bomb. */
  | "four_pairs"
  /** Four of a rank. In the game for four, up to eight, and more cards beat fewer. */
  | "bomb"
  /** Both jokers, or all four in the game for four. */
  | "rocket";

/** The strength of a bomb that contains wild cards. */
export type Tier =
  /** The play has no wild card, or is not a bomb. */
  | ""
  /** A bomb of both natural and wild cards. Every other type of bomb beats it. It doubles the stake. */
  | "soft_bomb"
  /** All four wild cards, which only the rocket beats. */
  | "wild_bomb";

/** One card. */
export interface Card {
  /** Required. */
  rank: Rank;
  /**
   * A move may leave the suit out. The server then picks one that reveals nothing about the rest of
   * the hand.
   */
  suit: Suit;
}

/** A list of cards. */
export interface Cards {
  /** At most 108. */
  cards: Card[];
}

/** Says which play is meant, when wild cards let the same cards form several plays. */
export interface Reading {
  /** Required. The `kind` of that play. */
  kind: PlayKind;
  /** Required. The `rank` of that play. */
  rank: Rank;
}

/** Cards that may be played together. */
export interface Play {
  /** The kind of play. */
  kind: PlayKind;
  /** The highest rank of the main part, which decides what the play beats. */
  rank: Rank;
  /**
   * The main part, and then the kickers (the extra solos or pairs attached to it). The cards have
   * suits only in a `Step`.
   */
  cards: Card[];
  /**
   * The ranks as letters, such as `TTT44`. A move accepts this text. With wild cards, the move may
   * also need a `Reading`.
   */
  text: string;
  /** The wild rank, if any of the cards is wild. */
  wild: Rank;
  /** The rank that each of `cards` counts as. Empty if no card is wild. */
  standsFor: Rank[];
  /** Set for a bomb with wild cards. */
  tier: Tier;
}

/** How the landlord is chosen. */
export type Bidding =
  /** Not valid. Leave the field out to get the default. */
  | ""
  /**
   * One seat calls to be the landlord. The others may then rob (take) that role, and each rob
   * doubles the stake.
   */
  | "call_and_rob"
  /** Each seat may bid 1, 2 or 3, which multiplies the stake. */
  | "points";

/** The time allowed for one decision. */
export interface TimeLimit {
  /** From 0.1 s to one hour. */
  duration?: Milliseconds;
  /** True for no clock, which only a private table may have. */
  unlimited?: boolean;
}

/**
 * A table's options. In a request, an absent field means its default. In a response, every field is
 * present, except `maxMultiplier` if there is no cap, the variants that are off, and `players` if
 * it is 3. The server refuses an option that it does not know.
 */
export interface Rules {
  /** Default: call and rob. */
  bidding?: Bidding;
  /** Whether the seat that called gets a last chance to rob, after it was robbed. Default: false. */
  callerMayRobBack?: boolean;
  /** Whether each seat may double the stake before cards are played. Default: true. */
  doubling?: boolean;
  /** Whether the two solos that go with four of a rank may be a pair. Default: false. */
  fourWithPair?: boolean;
  /** The stake before any multiplier, from 1 to 1,000,000. Default: 1. */
  baseStake?: number;
  /**
   * Whether a spring doubles the stake. In a spring, the peasants play no cards, or the landlord
   * plays only the first lead. Default: true.
   */
  spring?: boolean;
  /** The highest multiplier of each peasant's payment, from 1 to 1,000,000,000. Default: no cap. */
  maxMultiplier?: number;
  /** The time for a bid. Default: 15 s. */
  bidTime?: TimeLimit;
  /** The time to decide whether to double. Default: 10 s. */
  doubleTime?: TimeLimit;
  /** The time for a play or a pass. Default: 30 s. */
  playTime?: TimeLimit;
  /**
   * A variant: once the landlord is known, one rank becomes wild, and can stand for any rank except
   * a joker. Default: false.
   */
  wildCards?: boolean;
  /**
   * A variant: cards of the same rank tend to stay together in the deck, so bombs are common.
   * Default: false.
   */
  noShuffle?: boolean;
  /** A variant: a player may play face up, for a higher stake. Default: false. */
  showHands?: boolean;
  /** A variant: a seat that may double may multiply the stake by four instead. Default: false. */
  superDouble?: boolean;
  /**
   * The number of seats, which selects the game: 2, 3 or 4. See docs/rules.md. The game for two
   * refuses `callerMayRobBack`, and the game for four refuses `wildCards` and `fourWithPair`.
   * Default: 3.
   */
  players?: number;
}

/** Cards, as values or as text. */
export interface CardsInput {
  /** The cards, with or without their suits. */
  cards?: Cards;
  /** Cards as people type them, such as `10 J Q K A`. */
  text?: string;
  /** Which play is meant, if wild cards allow several. Used only for `toBeat`. */
  reading?: Reading;
}

/** The request of `Classify`. */
export interface ClassifyRequest {
  /** Required. */
  cards?: CardsInput;
  /** Only `players` and `fourWithPair` matter here. */
  rules?: Rules;
  /** A play to compare the cards with. */
  toBeat?: CardsInput;
  /** The wild rank, which may be any rank except a joker. Absent if no card is wild. */
  wild: Rank;
}

/** The response of `Classify`. */
export interface ClassifyResponse {
  /**
   * The play that the cards form, if any. If they can form several, this is the first playable one,
   * if there is one.
   */
  play?: Play;
  /** Whether the cards are a play that may follow `toBeat`, or lead if there is none. */
  playable: boolean;
  /** Every play that the cards can be. Only wild cards give more than one. */
  readings: Play[];
  /**
   * The `readings` that may follow `toBeat`. If there are several, a move must say which one it
   * means.
   */
  playableReadings: Play[];
}

/** The request of `ListPlays`. */
export interface ListPlaysRequest {
  /** Required. At most 20 cards, or 33 in the game for four. */
  hand?: CardsInput;
  /** The play to beat. Absent for a lead. */
  toBeat?: CardsInput;
  /** Only `players` and `fourWithPair` matter here. */
  rules?: Rules;
  /** The wild rank, which may be any rank except a joker. Absent if no card is wild. */
  wild: Rank;
  /** The most plays to return. Default: all of them. A page of 70 is under 64 KiB, even in JSON. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
}

/** The response of `ListPlays`. */
export interface ListPlaysResponse {
  /**
   * The plays, sorted by kind, then size, then rank, with bombs last. The list leaves out passing,
   * and any play that uses a wild card where the hand has the natural card.
   */
  plays: Play[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** A move that puts down no cards. */
export type Choice =
  /** Not set. */
  | ""
  /** Do not call, rob or bid. */
  | "decline"
  /** Call to be the landlord. */
  | "call"
  /** Take the landlord's role from the seat that claimed it, which doubles the stake. */
  | "rob"
  /** Bid one point. */
  | "bid_1"
  /** Bid two points. */
  | "bid_2"
  /** Bid three points, which ends the bidding. */
  | "bid_3"
  /** Leave the stake as it is. */
  | "no_double"
  /** Double the stake. */
  | "double"
  /** Do not beat the last play. */
  | "pass"
  /** With `superDouble`: multiply the stake by four. */
  | "super_double"
  /** With `showHands`, the landlord's choice before doubling: keep the hand hidden. */
  | "no_show"
  /** With `showHands`, the landlord's choice before doubling: play face up, for twice the stake. */
  | "show";

/** Who made a seat's move. */
export type Actor =
  /** Not known. */
  | ""
  /** The seat's player. */
  | "player"
  /**
   * The server, because time ran out. A record also uses this for a house bot's move if the bot
   * service did not answer.
   */
  | "timeout"
  /** A house bot: in its own seat, on autoplay, or for a player who is away. */
  | "house";

/** The stage that a game is in. */
export type Phase =
  /** No game. */
  | ""
  /** The seats bid to be the landlord. */
  | "bidding"
  /**
   * The landlord may double, and then all peasants at once. With `showHands`, the landlord is
   * first asked whether to play face up.
   */
  | "doubling"
  /** Cards are played. */
  | "playing"
  /** A seat has played all the cards that it needed to win, so the game is over. */
  | "finished"
  /** The game ended without a result. */
  | "void";

/** Why a game ended. */
export type Ending =
  /** The game has not ended. */
  | ""
  /** A seat played all the cards that it needed to win. */
  | "played_out"
  /** Void (no result): every seat declined to bid, and the cards could not be dealt again. */
  | "nobody_called"
  /** Void: the operator voided the table. */
  | "voided"
  /**
   * Void: a table without a clock was idle for longer than the server keeps idle tables, or its
   * only player left.
   */
  | "abandoned"
  /** Void: the house bots could not play at their level, in a game whose result would have counted. */
  | "bots_unavailable"
  /** Void: an operator's match never started, because a player did not come. */
  | "no_show";

/** What multiplied the stake. */
export type Cause =
  /** Not set. */
  | ""
  /** The winning bid, in points bidding. */
  | "bid"
  /** ×2 for each rob. */
  | "robs"
  /**
   * ×2 for each bomb or rocket, at a table without `wildCards`. In the game for four, only bombs
   * of six or more cards count.
   */
  | "bombs"
  /** A spring: the peasants played no cards, or the landlord played only the first lead. */
  | "spring"
  /** The landlord doubled. */
  | "landlord_doubled"
  /** This peasant doubled. */
  | "peasant_doubled"
  /** With `wildCards`: ×2 for each soft bomb, which mixes natural and wild cards. */
  | "soft_bombs"
  /**
   * With `wildCards`: ×4 for each bomb of four natural cards or four wild cards, and for the
   * rocket.
   */
  | "hard_bombs"
  /** A hand was played face up. Only the largest `ShownHand.factor` counts. */
  | "shown_hand"
  /** The landlord multiplied by four. */
  | "landlord_super_doubled"
  /** This peasant multiplied by four. */
  | "peasant_super_doubled";

/** A move that a seat wants to make. */
export interface Move {
  /** A bid, a double or a pass. */
  choice?: Choice;
  /** The cards, with or without their suits. */
  cards?: Cards;
  /** Cards as people type them, such as `10 J Q K A` or `45677 as 45678`. */
  text?: string;
  /** Which play the cards are meant as. Needed only if wild cards allow several legal plays. */
  reading?: Reading;
}

/** A move that was made. */
export interface Step {
  /** The seat that moved, counting from 0. */
  seat?: number;
  /** A bid, a double or a pass. */
  choice?: Choice;
  /** The exact cards put down. */
  play?: Play;
}

/** One multiplier of a payment. */
export interface Factor {
  /** Why the stake was multiplied. */
  cause: Cause;
  /** The number by which the stake was multiplied. */
  value: number;
}

/** A purse that lowered a payment. */
export interface Cap {
  /** The purse's seat. */
  seat?: number;
  /** What the purse held before the game. */
  purse: number;
  /** The amount before this cap. */
  uncapped: number;
}

/** The payment between the landlord and one peasant. */
export interface Payment {
  /** The peasant's seat. */
  peasant?: number;
  /** Every factor above 1. */
  factors: Factor[];
  /** The product of the factors, capped by `maxMultiplier`. */
  multiplier: number;
  /** What the losing side pays: the base stake times the multiplier, unless `caps` lower it. */
  amount: number;
  /** The purses that lowered the amount: the peasant's own first, and then the landlord's. */
  caps: Cap[];
}

/** The result of a game that was played to the end. */
export interface Outcome {
  /** The landlord's seat. */
  landlord?: number;
  /** False if the peasants won. */
  landlordWon: boolean;
  /** Whether a spring doubled the stake. */
  spring: boolean;
  /** One payment for each peasant. Empty while `TableView.withheld` is true. */
  payments: Payment[];
  /** The scores, by seat, which sum to zero. Empty while `TableView.withheld` is true. */
  scores: number[];
}

/** A hand that its player chose to play face up, under `showHands`. */
export interface ShownHand {
  /** The hand's seat. */
  seat?: number;
  /**
   * The stake's multiplier: 5 if the player chose to show before the deal, and 2 if after taking
   * the kitty. Only the largest factor at the table counts. It is 1 for a hand that is merely known,
   * in a position given to `AnalysePosition`.
   */
  factor: number;
  /** What the seat holds now, lowest first. */
  cards: Card[];
}

/** Everything that one seat, or a spectator, may know about a game. A bot needs nothing else. */
export interface GameView {
  /** The rules, with the defaults filled in. */
  rules?: Rules;
  /** The seat whose view this is. Absent for a spectator. */
  seat?: number;
  /** The stage that the game is in. */
  phase: Phase;
  /** This seat's cards, lowest first. */
  hand: Card[];
  /** How many cards each seat holds. */
  cardsLeft: number[];
  /**
   * The seat that bid first on the current deal. In a game that starts from a given position, such
   * as a puzzle, the seat that led.
   */
  firstBidder?: number;
  /** How many times the cards were dealt again because every seat declined to bid. */
  redeals: number;
  /**
   * Every public move, starting with the declines of each earlier deal. A peasant's doubling
   * choice appears only once every peasant has chosen.
   */
  history: Step[];
  /** The seats that must move now. During doubling, all peasants move at the same time. */
  toAct: number[];
  /** The landlord's seat. Absent until the bidding ends. */
  landlord?: number;
  /** The extra cards that the landlord takes. Empty until the bidding ends. */
  kitty: Card[];
  /** The highest bid: 0 before any, and 1 after a call. */
  bid: number;
  /** How many times the landlord's seat was robbed. */
  robs: number;
  /**
   * Each seat's doubling choice: `CHOICE_NO_DOUBLE`, `CHOICE_DOUBLE` or `CHOICE_SUPER_DOUBLE`. It
   * is unspecified until the seat has chosen, and while the choice is secret.
   */
  doubles: Choice[];
  /**
   * How many bombs and rockets have raised the stake. In the game for four, bombs of four or five
   * cards do not.
   */
  bombs: number;
  /** The multiplier so far, counting only the factors that apply to every peasant. */
  multiplier: number;
  /** The play to beat. Absent when a seat leads, and so may make any play. */
  toBeat?: Play;
  /** The seat that made `toBeat`. */
  lastPlayer?: number;
  /**
   * Every seat's cards, in a game that starts from a face-up position, or once the game is over.
   * Otherwise empty.
   */
  openHands: Cards[];
  /** Present once the game is finished. */
  outcome?: Outcome;
  /** The moves without cards that this seat may make now. */
  choices: Choice[];
  /**
   * The plays that this seat may make now, if `ViewOptions.legal_plays` asked for them. A play that
   * uses a wild card where the hand has the natural card is legal, but is not listed. With
   * `ViewOptions.small_messages`, a long list is cut short.
   */
  legalPlays: Play[];
  /**
   * The card counter: the cards that are not in this hand and have not been played, including the
   * kitty while it is hidden, and the cards set aside. Sent if `ViewOptions.unseen` asked for it and
   * the table has `aids`.
   */
  unseen: Card[];
  /** The wild rank, under `wildCards`. Absent until the bidding ends. */
  wild: Rank;
  /** The hands that are shown, by seat. */
  shownHands: ShownHand[];
  /**
   * How many plays were cut from the end of `legalPlays`, because of `ViewOptions.small_messages`.
   * If it is not 0, check a selection with `Classify`, or get the whole list from `ListPlays`.
   */
  omittedPlays: number;
  /** The index in `history` at which the current deal starts. */
  dealStart: number;
  /**
   * The index in `history` of each play that opened a trick. While there is a `toBeat`, the last
   * of them opened the trick that is on the table.
   */
  trickStarts: number[];
  /**
   * How many cards each seat must still play to win. It is `cardsLeft`, less the handicap for a
   * peasant.
   */
  cardsToWin: number[];
  /**
   * In the game for two, the peasant wins on having this many cards left, or fewer. Each rob adds
   * one.
   */
  handicap: number;
  /**
   * The nine cards that the game for two sets aside. Empty until the game is over and `openHands`
   * is shown.
   */
  aside: Card[];
  /**
   * In a position given to `AnalysePosition`, the cards that are known to have gone before
   * `history`. Other cards may have gone too, and such a view has no `kitty`.
   */
  playedEarlier: Card[];
}

/**
 * Why a game is practice. It then counts for no rating, ladder, coins, win rate or table score, and
 * is not in the operator's feed.
 */
export interface Practice {
  /** If the game was started by `PlayOn`, the id of the game that it plays on from. */
  sourceGameId: string;
  /** How many of the game's first steps were copied from that game. Their actor is `ACTOR_HOUSE`. */
  givenSteps: number;
  /** How many times the player took a move back. */
  takeBacks: number;
}

/** The data with which anyone can check that a deal was fair. See docs/fair-deal.md. */
export interface DealProof {
  /** The SHA-256 of the seed, published before the deal. */
  commitment: Hex;
  /** The server's random seed, which was secret until the game ended. */
  seed: Hex;
  /** The random bytes that each seat added to the shuffle. Empty for a seat that sent none. */
  nonces: Hex[];
  /** How many times the cards were dealt again because every seat declined to bid. */
  redeals: number;
}

/** How well a bot plays. */
export type BotLevel =
  /** Not set. */
  | ""
  /** Simple heuristics. */
  | "novice"
  /** Heuristics that plan the whole hand. */
  | "skilled"
  /** A neural network, trained by self-play. */
  | "expert"
  /** The same network, with search. */
  | "master";

/** What a bot tries to maximise when it plays cards. Bids and doubles always maximise points. */
export type Objective =
  /** The same as `OBJECTIVE_WIN`. */
  | ""
  /** The best chance to win, as in rated games, on the ladder and in puzzles. */
  | "win"
  /** The most points, as at every other table. */
  | "points";

/** A fact that holds for a move and not for the best move. Each can be checked from the seat's view. */
export type Flaw =
  /** None is known, as for most moves. */
  | ""
  /**
   * The next seat is an opponent who needs one card, and now gets the lead, or a play that they
   * may be able to beat.
   */
  | "lets_opponent_out"
  /** It beats a partner's play, and the best move is to pass. */
  | "overtakes_partner"
  /** It takes cards from a bomb or the rocket. */
  | "breaks_bomb"
  /** It takes cards from a chain or a chain of pairs, so that the hand needs more plays than before. */
  | "breaks_chain"
  /** It leaves several plays to make, but no 2, joker, bomb or wild card. */
  | "spends_last_control";

/** What follows from a move in card play. */
export interface Explanation {
  /** The plays into which the rest of the hand splits, lowest first and with bombs last. */
  plan: Play[];
  /**
   * How the next tricks are likely to go, up to three of them. It is a guess from the seat's view,
   * and its cards have no suits.
   */
  forecast: Step[];
  /** What makes the move worse than the best move. */
  flaw: Flaw;
}

/** A move, with a bot's estimates for it. */
export interface Suggestion {
  /** The move. */
  move?: Move;
  /**
   * The chance, from 0 to 1, that this seat's side wins after the move. Absent if the bot has no
   * estimate.
   */
  winChance?: number;
  /**
   * This seat's expected score for the game after the move, before any purse limits it. Absent if
   * the bot has no estimate.
   */
  expectedPoints?: number;
  /**
   * In a hint or a review, the play that `move` makes, as a `Step` would have it. Absent for a move
   * without cards. A bot service leaves it out.
   */
  play?: Play;
  /**
   * Why the move is good or bad. Present only in card play, if it was asked for and the bot service
   * gives explanations.
   */
  explanation?: Explanation;
}

/** A kind of coins. Each player has one kind, and the two kinds never meet at a table. */
export type Currency =
  /** Not played for coins. */
  | ""
  /** The coins of the operator's accounts, which only the operator puts in. */
  | "coins"
  /** Guests' free coins. */
  | "play_coins";

/** Why a balance changed. */
export type LedgerCause =
  /** Not set. */
  | ""
  /** The operator added or took coins. */
  | "transfer"
  /** A guest got the starting sum. */
  | "starting_coins"
  /** A guest who was broke got the daily top-up. */
  | "top_up"
  /** The player won or lost a game. */
  | "game"
  /** The player paid a room's fee for a game. */
  | "fee"
  /** The player paid a tournament's entry fee. */
  | "entry_fee"
  /** The player won a tournament's prize. */
  | "prize"
  /** The player was deleted, and the coins with them. */
  | "deletion";

/** A player's coins. */
export interface Wallet {
  /** Which kind they are. */
  currency: Currency;
  /** All the player's coins, including those that are held. It is never negative. */
  balance: number;
  /** The part of `balance` that a table or a tournament holds, and that cannot be spent or taken. */
  held: number;
  /** When a guest who is broke gets the next top-up. Present only while the guest waits for it. */
  topUpTime?: Time;
}

/** One change of a balance. */
export interface LedgerEntry {
  /** When the balance changed. */
  time?: Time;
  /** Why it changed. */
  cause: LedgerCause;
  /** The coins gained, or if negative the coins lost. */
  amount: number;
  /** The balance after the change. */
  balance: number;
  /** The game, for a win, a loss or a fee. */
  gameId: string;
  /** That game's room. */
  roomId: string;
  /** The tournament, for an entry fee or a prize. */
  tournamentId: string;
  /** The operator's id for a transfer. Sent only to the operator. */
  transferId: string;
  /** The operator's note on a transfer. Escape it before you show it. */
  note: string;
}

/** Where all the coins of one currency are. `balances`, `fees` and `houseNet` add up to `putIn`. */
export interface CoinTotals {
  /** The currency. */
  currency: Currency;
  /** The coins that were added or given, less those that were taken or `deleted`. */
  putIn: number;
  /** The sum of all balances. */
  balances: number;
  /** The rooms' fees and the tournaments' entry fees, less `prizes`. */
  fees: number;
  /** What the house bots have won, less what they have lost. */
  houseNet: number;
  /** The part of `balances` that is held. */
  held: number;
  /** The tournaments' prizes. */
  prizes: number;
  /** The coins that were deleted with their players. */
  deleted: number;
  /** How many players have a balance. */
  players: number;
  /** `balances` + `fees` + `houseNet` - `putIn`. It is 0 unless the store has been damaged. */
  discrepancy: number;
}

/**
 * Why a call failed. Each description starts with the reason's gRPC status code. A failed call
 * carries a `google.rpc.ErrorInfo` whose domain is `landlord.v1` and whose reason is one of these
 * names without `ERROR_REASON_`. A failed call has changed nothing, unless the code is UNAVAILABLE.
 */
export type ErrorReason =
  /** Not set. */
  | ""
  /** INVALID_ARGUMENT: a field is absent, too long or out of range. The message names it. */
  | "INVALID_ARGUMENT"
  /** INVALID_ARGUMENT: the text cannot be read as cards, or one deck does not contain those cards. */
  | "INVALID_CARDS"
  /** INVALID_ARGUMENT: the name is blank, too long or reserved, or has a bad character. */
  | "INVALID_NAME"
  /** UNAUTHENTICATED: the call has no `authorization: Bearer TOKEN` metadata. */
  | "TOKEN_MISSING"
  /** UNAUTHENTICATED: the token is unknown, expired or revoked. */
  | "TOKEN_INVALID"
  /** PERMISSION_DENIED: the operator has switched this feature off. */
  | "SWITCHED_OFF"
  /** RESOURCE_EXHAUSTED: too many calls. Wait a moment and try again. */
  | "RATE_LIMITED"
  /** RESOURCE_EXHAUSTED: too many tables, tournaments, streams or watchers. */
  | "LIMIT_REACHED"
  /**
   * UNAVAILABLE: the store failed, and a change may or may not be stored. Retry with the same
   * request id.
   */
  | "STORE_UNAVAILABLE"
  /** UNAVAILABLE: this replica is stopping. Retry or resume on another. */
  | "DRAINING"
  /** UNAVAILABLE: the client read the stream too slowly. Resume from the last cursor. */
  | "WATCHER_TOO_SLOW"
  /** UNAVAILABLE: the bot service did not give a usable answer in time. */
  | "BOTS_UNAVAILABLE"
  /** INTERNAL: a fault in the server, which its log describes. */
  | "INTERNAL"
  /** FAILED_PRECONDITION: the data was stored by a later release of the server. */
  | "NEWER_FORMAT"
  /** NOT_FOUND: there is no such table, or it is private and the invite code is missing or wrong. */
  | "TABLE_NOT_FOUND"
  /** FAILED_PRECONDITION: no seat is free. */
  | "TABLE_FULL"
  /** FAILED_PRECONDITION: the table has closed. */
  | "TABLE_CLOSED"
  /** PERMISSION_DENIED: the caller has no seat at this table. */
  | "NOT_SEATED"
  /** FAILED_PRECONDITION: no game is in progress. */
  | "NO_GAME"
  /** FAILED_PRECONDITION: the game has not ended. */
  | "GAME_IN_PROGRESS"
  /** ABORTED: the move's `turn` is not the current turn. */
  | "STALE_TURN"
  /** FAILED_PRECONDITION: the cards are already dealt, or the seat has already sent a nonce. */
  | "NONCE_NOT_WANTED"
  /** FAILED_PRECONDITION: the hints or the emotes are off at the caller's table. */
  | "AIDS_OFF"
  /** FAILED_PRECONDITION: other tables are still playing this deal. */
  | "WITHHELD"
  /** NOT_FOUND: there is no such record, or it is private. */
  | "RECORD_NOT_FOUND"
  /** FAILED_PRECONDITION: the game is over. */
  | "GAME_OVER"
  /** FAILED_PRECONDITION: another seat must move. */
  | "NOT_YOUR_TURN"
  /** FAILED_PRECONDITION: the move belongs to another phase of the game. */
  | "WRONG_PHASE"
  /** FAILED_PRECONDITION: that bid is not among the choices. */
  | "BID_NOT_ALLOWED"
  /** FAILED_PRECONDITION: the seat does not hold those cards. */
  | "CARDS_NOT_HELD"
  /** INVALID_ARGUMENT: the cards do not form a valid play. */
  | "NOT_A_PLAY"
  /** FAILED_PRECONDITION: the play's kind or length differs from the one to beat. */
  | "WRONG_KIND"
  /** FAILED_PRECONDITION: the play is too low. */
  | "TOO_LOW"
  /** FAILED_PRECONDITION: the seat leads, and may not pass. */
  | "MUST_LEAD"
  /**
   * FAILED_PRECONDITION: with wild cards, the cards could be several legal plays, so the move needs
   * a `reading`. The status has an `Ambiguity` among its details.
   */
  | "AMBIGUOUS"
  /** NOT_FOUND: there is no such player, room, ticket, tournament or puzzle. */
  | "NOT_FOUND"
  /** ALREADY_EXISTS: the id is already used for something else. */
  | "ALREADY_EXISTS"
  /** PERMISSION_DENIED: the caller is not allowed to do or see this. */
  | "NOT_PERMITTED"
  /** FAILED_PRECONDITION: the queue, tournament or ladder rung is not open to the caller now. */
  | "NOT_OPEN"
  /** OUT_OF_RANGE: the feed no longer holds the results after this cursor. */
  | "CURSOR_EXPIRED"
  /**
   * PERMISSION_DENIED: a guest whose rating is still provisional needs this tournament's invite
   * code.
   */
  | "INVITATION_NEEDED"
  /** PERMISSION_DENIED: the operator has banned the player. The status has a `Ban` among its details. */
  | "BANNED"
  /** FAILED_PRECONDITION: the player has a purse at a table whose game or match has not ended. */
  | "PURSE_IN_USE"
  /**
   * FAILED_PRECONDITION: the player has too few coins. The status has a `Shortfall` among its
   * details.
   */
  | "NOT_ENOUGH_COINS"
  /** FAILED_PRECONDITION: the player has more coins than the room admits. */
  | "TOO_MANY_COINS";

/**
 * The exact cause of a refusal whose reason has several, so that a front end can say it in its own
 * words. Each description starts with the reasons that it comes with. The `google.rpc.ErrorInfo` has
 * the name without `ERROR_DETAIL_` in its metadata `detail`, and any number in `limit`. For a detail
 * that you do not know, use the reason.
 */
export type ErrorDetail =
  /** The reason says it all, or the calling program made a mistake that the message describes. */
  | ""
  /** INVALID_NAME: the name is empty, or has only spaces. */
  | "NAME_BLANK"
  /** INVALID_NAME: the name has more than `limit` characters. */
  | "NAME_TOO_LONG"
  /** INVALID_NAME: the name has a control or invisible character, or a stray accent. */
  | "NAME_BAD_CHARACTER"
  /** INVALID_NAME: the name looks like a house bot's. */
  | "NAME_RESERVED"
  /** LIMIT_REACHED: the player already sits at `limit` tables. */
  | "TOO_MANY_TABLES"
  /** LIMIT_REACHED: the player organises or has entered `limit` tournaments that are not over. */
  | "TOO_MANY_TOURNAMENTS"
  /** LIMIT_REACHED: the table already has `limit` spectators. */
  | "TOO_MANY_SPECTATORS"
  /** LIMIT_REACHED: the player already has `limit` streams open, as in other windows. */
  | "TOO_MANY_STREAMS"
  /** LIMIT_REACHED: too many wrong room numbers were tried. Wait, or use the invite code. */
  | "TOO_MANY_WRONG_NUMBERS"
  /** LIMIT_REACHED: every room number is in use. */
  | "NO_ROOM_NUMBER_FREE"
  /**
   * NOT_PERMITTED, NOT_SEATED or TABLE_NOT_FOUND: the table's host or the tournament's organiser
   * has removed the caller.
   */
  | "REMOVED_BY_HOST"
  /** NOT_PERMITTED: only the table's host or the tournament's organiser may do this. */
  | "HOST_ONLY"
  /** NOT_PERMITTED: the player to remove is the host, who is only away. */
  | "HOST_IS_AWAY"
  /**
   * NOT_PERMITTED or TABLE_FULL: the seats cannot change, because a series has begun or the
   * results count.
   */
  | "SEATS_FIXED"
  /**
   * NOT_PERMITTED or INVALID_ARGUMENT: only a private table can be a series, have a room number or
   * remove a player.
   */
  | "PRIVATE_ONLY"
  /** INVALID_ARGUMENT: a public table, a public tournament and a knockout must have clocks. */
  | "CLOCKS_REQUIRED"
  /** NOT_PERMITTED: the code lets its holder watch, but not take a seat. */
  | "WATCH_CODE"
  /** TABLE_FULL or NOT_OPEN: the seat cannot go to a bot, because its player is there. */
  | "PLAYER_PRESENT"
  /** INVALID_ARGUMENT or NOT_FOUND: the bot or player is not at this table or in this tournament. */
  | "ALREADY_GONE"
  /** NOT_PERMITTED: only those who played a game can share or review it. */
  | "NOT_YOUR_GAME"
  /** NOT_PERMITTED: only the operator can rename or delete an account. */
  | "MANAGED_BY_OPERATOR"
  /** NOT_PERMITTED: the room or tournament is played for coins, so guests cannot enter. */
  | "ACCOUNTS_ONLY"
  /** NOT_PERMITTED: the room is played for play coins, so accounts cannot enter. */
  | "GUESTS_ONLY"
  /** NOT_OPEN: the tournament cannot start, because nobody has registered. */
  | "NO_ENTRANTS"
  /** NOT_OPEN: the tournament has already started. */
  | "TOURNAMENT_STARTED"
  /** NOT_OPEN: the tournament has finished. */
  | "TOURNAMENT_FINISHED"
  /** NOT_OPEN: the tournament was cancelled. */
  | "TOURNAMENT_CANCELLED"
  /** INVALID_ARGUMENT: the start time is in the past, or more than `limit` days ahead. */
  | "BAD_START_TIME"
  /** NOT_OPEN: the rung below has not been cleared. */
  | "RUNG_LOCKED"
  /** NOT_FOUND: there is no such tournament, or it is private and needs its invite code. */
  | "NO_SUCH_TOURNAMENT"
  /** NOT_FOUND: there is no such room. */
  | "NO_SUCH_ROOM"
  /** AIDS_OFF: the caller sits in a game in progress that has no hints, so the coach cannot help. */
  | "IN_GAME_WITHOUT_HINTS"
  /** NOT_PERMITTED: a move can be taken back only in a leisure game against house bots alone. */
  | "NO_TAKE_BACKS"
  /** NOT_OPEN: the caller has made no move in this game, or the next game has begun. */
  | "NOTHING_TO_TAKE_BACK"
  /** NOT_FOUND: there is no such exercise, or its game's record has expired. */
  | "NO_SUCH_EXERCISE"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: `seat` holds from `least` to `most` cards, not
   * `given`.
   */
  | "POSITION_HAND_SIZE"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: `seat` is said to hold `most` cards, but its known
   * hand has `given`.
   */
  | "POSITION_KNOWN_HAND_SIZE"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: the position has `given` copies of `card`, but the
   * deck has `most`, which may be 0.
   */
  | "POSITION_TOO_MANY_COPIES"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: `given` cards are said to be played, but hands of
   * these sizes leave room for `most`.
   */
  | "POSITION_TOO_MANY_PLAYED"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: `seat` cannot have made the play to beat, and still
   * hold `given` cards.
   */
  | "POSITION_PLAY_TOO_LONG"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: the landlord plays first, so cannot still hold all
   * `given` cards.
   */
  | "POSITION_LANDLORD_LEADS"
  /** INVALID_ARGUMENT, with an `Impossibility`: the handicap is at most `most`, not `given`. */
  | "POSITION_HANDICAP"
  /**
   * INVALID_ARGUMENT, with an `Impossibility`: the peasant in `seat` still holds all `given` cards,
   * so cannot lead. The position needs a play to beat.
   */
  | "POSITION_NOT_ON_LEAD";

/** The numbers that make a position impossible. The refusal's detail says which are set. */
export interface Impossibility {
  /** The seat, where the landlord has seat 0. */
  seat?: number;
  /** The card. It has a suit only if there are too many of that very card. */
  card?: Card;
  /** The number in the position. */
  given: number;
  /** The lowest possible number. */
  least: number;
  /** The highest possible number. */
  most: number;
}

/** The possible meanings of a move that was refused as ambiguous. */
export interface Ambiguity {
  /** Each legal play that the cards could be. */
  readings: Play[];
}

/** Why a player is banned, and for how long. */
export interface Ban {
  /** The operator's explanation, for the player to read. Escape it before you show it. */
  reason: string;
  /** When the ban ends. Absent if it lasts until the operator lifts it. */
  endTime?: Time;
}

/** How many coins a player lacks. */
export interface Shortfall {
  /** The coins that are needed. */
  needed: number;
  /** The player's coins that are not held. */
  available: number;
}

/** A failed request on a `Session`, or a failed call on a WebSocket. */
export interface Refusal {
  /** The gRPC status code that the unary call would have had. */
  code: number;
  /** The reason, for a program to act on. */
  reason: ErrorReason;
  /** The reason, for a person to read. */
  message: string;
  /** Present if the reason is `ERROR_REASON_AMBIGUOUS`. */
  ambiguity?: Ambiguity;
  /** Present if the reason is `ERROR_REASON_BANNED`. */
  ban?: Ban;
  /** Present if the reason is `ERROR_REASON_NOT_ENOUGH_COINS`. */
  shortfall?: Shortfall;
  /** The exact cause, if the reason has several. */
  detail: ErrorDetail;
  /** The limit that `detail` refers to, or 0. */
  limit: number;
  /** Present if a position was refused as impossible. */
  impossibility?: Impossibility;
}

/** The kind of game that a table is for. */
export type Mode =
  /** Not set. */
  | ""
  /** Leisure mode: unrated games. */
  | "leisure"
  /** Competition mode: one rated game. */
  | "rated"
  /** Competition mode: one deal of a duplicate tournament. */
  | "tournament"
  /** Master mode: one game of a ladder match. */
  | "ladder"
  /** Master mode: an endgame puzzle, with all hands face up. */
  | "puzzle";

/** The stage that a table is in. */
export type TableStatus =
  /** Not set. */
  | ""
  /** A seat is empty, or its player is away. */
  | "waiting"
  /**
   * Everyone is ready. The cards are dealt when the last nonce arrives, or at the deadline. A nonce
   * is random bytes that a player adds to the shuffle, with `AddNonce`.
   */
  | "shuffling"
  /** A game is in progress. */
  | "playing"
  /** A game has ended, and not every player has asked to play again. */
  | "between_games"
  /** No more games are played here. */
  | "closed";

/** Why a player no longer has their seat. */
export type Departure =
  /** The player has their seat, or never had one. */
  | ""
  /** The player left. */
  | "left"
  /** The table's host, or the tournament's organiser, removed the player, who cannot come back. */
  | "removed"
  /** The player was away for too long, so the seat was freed. */
  | "absent"
  /** The player was away, and another player gave the seat to a house bot. */
  | "given_to_bot"
  /** The player was away, and another player took the seat. */
  | "taken";

/** How a rated game counts for one player. A new guest is one whose rating is still provisional. */
export type RatingEffect =
  /** The game is not rated. */
  | ""
  /** The game counts. */
  | "counts"
  /**
   * Another seat has a new guest, so the game counts only while the player's own rating is
   * provisional. It is dropped when the player becomes established.
   */
  | "provisional"
  /** Another seat has a new guest, and the player is established, so the game does not count. */
  | "none";

/** Why a series ended. */
export type SeriesEnding =
  /** The series has not ended. */
  | ""
  /** All its games were played. */
  | "completed"
  /** The players agreed to stop. */
  | "agreed"
  /** A purse is empty. */
  | "purse_empty"
  /** Every player was away, or the table was idle for longer than the server keeps idle tables. */
  | "abandoned"
  /**
   * The operator voided the table, or the last game was void, in which case that game's ending
   * gives the reason. Earlier games still count.
   */
  | "voided"
  /** A player was banned or deleted. */
  | "player_removed";

/** A fixed phrase or an emote. Each front end chooses its own words and pictures. */
export type Emote =
  /** Not set. */
  | ""
  /** A greeting. */
  | "hello"
  /** Praise for a move. */
  | "well_played"
  /** A request to move sooner. */
  | "hurry_up"
  /** Thanks. */
  | "thanks"
  /** An apology. */
  | "sorry"
  /** A farewell after a game. */
  | "good_game"
  /** A laughing face. */
  | "laugh"
  /** A crying face. */
  | "cry"
  /** A surprised face. */
  | "surprise"
  /** A thumbs-up. */
  | "thumbs_up";

/** The player or house bot in a seat. */
export interface Occupant {
  /** The player's public id, which is not a secret. Empty for a house bot. */
  playerId: string;
  /**
   * The display name. Users choose it, so escape it before you show it. A house bot is named after
   * its level, as in `Skilled bot`, unless its room has `botNames`. In a tournament a number
   * follows, as in `Skilled bot 7`, which is the same at the table and in the standings. A bot that
   * plays for a removed entrant is not in the standings, and has no number.
   */
  name: string;
  /** True for a house bot, and for a player who signed in as a bot. */
  bot: boolean;
  /** The house bot's level. Not set for a player. */
  houseLevel: BotLevel;
}

/** One of a table's seats. */
export interface Seat {
  /** Absent while nobody sits here. */
  occupant?: Occupant;
  /** Whether the player switched autoplay on. */
  autoplay: boolean;
  /**
   * Whether the player is not there. Unless the seat is `disconnected`, the player left, timed out
   * twice in a row or was handed to a bot. A house bot then plays the seat until the player moves,
   * joins or switches autoplay off. When the game ends, the seat is freed, unless a series
   * continues.
   */
  away: boolean;
  /** Whether the seat is ready for the next game. */
  ready: boolean;
  /** The occupant's total score at this table. */
  score: number;
  /** Whether the player has asked to play the next deal face up. */
  showHand: boolean;
  /**
   * In a coin room or an operator's match, the most that the seat can win or lose in one game. It
   * rises and falls with `score`. Absent if there is no limit.
   */
  purse?: number;
  /** Whether the player has agreed to end the series early. */
  agreesToEnd: boolean;
  /** The operator's own data on the player's account, such as the address of an avatar. */
  data: string;
  /**
   * Whether the player is `away` only because they are out of touch, so that the table waits for
   * them. It ends when they watch or poll the table again.
   *
   * Between games, it is set when their stream ends, or after 15 s without a stream or a call. A
   * public table frees the seat 30 s after they were last seen. During a game, it is set only at a
   * table without clocks that has several players, after those 15 s.
   */
  disconnected: boolean;
}

/** The aids, each of which is on or off by itself. */
export interface Aids {
  /** Whether `GetHint` works. */
  hints: boolean;
  /** Whether the card counter, `GameView.unseen`, is filled in. */
  cardCounter: boolean;
  /** Whether `SendEmote` works. */
  emotes: boolean;
}

/**
 * A fixed number of games among the same seats. Each seat's `score` is its total for the
 * series.
 */
export interface Series {
  /** The planned number of games. */
  games: number;
  /** The score sheet: the games so far, in order. */
  sheet: SeriesLine[];
  /** Why the series ended. Set once the table has closed. */
  ending: SeriesEnding;
}

/** A game that has ended. */
export interface SeriesLine {
  /** The game's id. */
  gameId: string;
  /** The landlord's seat. Absent for a void game. */
  landlord?: number;
  /** The scores, by seat. All are 0 for a void game. */
  scores: number[];
}

/** A table, without its game. */
export interface TableInfo {
  /** The table's id. */
  tableId: string;
  /** The kind of game that the table is for. */
  mode: Mode;
  /** The stage that the table is in. */
  status: TableStatus;
  /** The rules, with the defaults filled in. */
  rules?: Rules;
  /** Whether the table is unlisted, and needs the invite code to join or watch. */
  private: boolean;
  /** The seats in the order of play, from seat 0. There is one for each of the rules' `players`. */
  seats: Seat[];
  /** How many games were played to the end at this table. */
  gamesPlayed: number;
  /** Whether hints, the card counter and emotes are all on. `TableView.aids` has each by itself. */
  aids: boolean;
  /** The id of the tournament, ladder rung or puzzle that the table belongs to. */
  contestId: string;
  /** When the table was created. */
  createTime?: Time;
  /** Present if the table plays a fixed number of games. */
  series?: Series;
  /** The room or the queue that seated the players, if one did. */
  roomId: string;
  /**
   * The coins that the table plays for, if it is in a coin room. Such a table plays one game. To
   * play again, join the room's queue again.
   */
  currency: Currency;
  /** The coins that each player pays when the game is played to its end. A void game costs nothing. */
  fee: number;
}

/** Everything that the caller can see of a table. It is enough to draw the table and to make a move. */
export interface TableView {
  /** The table. */
  table: TableInfo;
  /** The caller's seat. Absent for a spectator. */
  seat?: number;
  /** The code with which others join. Sent to seated players only. */
  inviteCode: string;
  /** The id of `game`, and of its record once it has ended. */
  gameId: string;
  /** The game in progress, or else the last game. Absent before the first deal. */
  game?: GameView;
  /** Whether the caller must move. */
  myTurn: boolean;
  /**
   * Identifies the pending decision. A move must send this number back, so that a delayed move is
   * never applied to a later turn.
   */
  turn: number;
  /**
   * When the current wait ends. The table may be waiting for a move, for nonces, for the players of
   * an operator's match to arrive, or for that match's next game. Absent if there is no time limit.
   */
  deadline?: Time;
  /**
   * The server's time when this view was made. Compare `deadline` with this, not with the client's
   * clock.
   */
  viewTime?: Time;
  /**
   * The SHA-256 of the shuffle's seed, for the game in progress or else for the next game. If the
   * server or its store restarts before the deal, the seed is replaced and the players may send
   * nonces again.
   */
  commitment: Hex;
  /** Whether the caller may add a nonce to the deal that `commitment` belongs to. */
  nonceWanted: boolean;
  /**
   * The proof that `game` was dealt fairly. Present once the game has ended, unless it is
   * `withheld`.
   */
  proof?: DealProof;
  /** Why `game` ended. */
  ending: Ending;
  /**
   * Whether the scores, the other hands and the record are hidden until the tournament's other
   * tables have finished this deal.
   */
  withheld: boolean;
  /** Whether the caller may call `PlayAgain` now. */
  mayPlayAgain: boolean;
  /**
   * An opaque position in the table's events. Pass it to `Watch` to receive the events after this
   * view.
   */
  cursor: string;
  /** The `sequence` of the last event that this view includes. */
  sequence: number;
  /**
   * A code that lets others watch, but not take a seat. They send it as the `inviteCode` of
   * `GetView`, `Watch` and `GetRecord`.
   */
  watchCode: string;
  /**
   * When the game becomes void unless the house bots recover. Present only while a game whose
   * result counts (rated, tournament, ladder, puzzle or operator's match) is paused because the
   * bots cannot play at their level.
   */
  voidTime?: Time;
  /**
   * Who played `game`, by seat, once it has ended. Use these names to show the result, because a
   * seat may have a new occupant by now.
   */
  playedBy: Occupant[];
  /** The aids that the caller may use. The operator can give one player the card counter. */
  aids?: Aids;
  /** The six digits with which others join, if the host asked for them. Sent to seated players only. */
  roomNumber: string;
  /**
   * In a coin room, how the game changed the caller's balance: the score less the fee, or 0 for a
   * void game. Present once the game has ended.
   */
  coinChange?: number;
  /**
   * Why the caller no longer has a seat here. A player who is removed from a tournament during a
   * game still has `seat`, but a house bot plays it and the result is not theirs.
   */
  departure: Departure;
  /**
   * Whether the caller may give a `disconnected` player's seat to a house bot, with `AddBot`. It is
   * true for the players of a private table whose results count for nothing. In a tournament, the
   * organiser uses `HandSeatToBot` instead.
   */
  mayHandToBot: boolean;
  /** How this table's game counts for the caller's rating. It is fixed before the deal. */
  ratingEffect: RatingEffect;
  /** Present if `game` is practice, which counts for nothing. */
  practice?: Practice;
  /**
   * Whether the caller may call `TakeBack` now. It needs a leisure table with hints, no stake and no
   * series, house bots in all other seats, and a move of the caller's to take back.
   */
  mayTakeBack: boolean;
}

/** Optional fields to fill in a view. */
export interface ViewOptions {
  /** Fills `GameView.legal_plays`. */
  legalPlays: boolean;
  /** Fills `GameView.unseen`. */
  unseen: boolean;
  /**
   * Keeps every view and update under 64 KiB, even in JSON. A long `legalPlays` is cut short, and
   * a long list of events is sent in `partial` updates.
   */
  smallMessages: boolean;
}

/** Something that happened at a table. Events are public: everyone gets the same ones. */
export interface Event {
  /** The event's number at this table. The numbers start at 1 and have no gaps. */
  sequence: number;
  /** A seat changed. */
  seatChanged?: EventSeatChanged;
  /** Cards were dealt. */
  dealt?: EventDealt;
  /** A move was made. */
  moved?: EventMoved;
  /** The bidding ended. */
  landlordChosen?: EventLandlordChosen;
  /** A game ended. */
  gameEnded?: EventGameEnded;
  /** A player sent an emote. */
  emoted?: EventEmoted;
  /** The turn's clock was restarted. */
  clockRestored?: EventClockRestored;
  /** The table closed. */
  closed?: EventClosed;
  /** Moves were taken back. */
  takenBack?: EventTakenBack;
}

/** A seat was taken or given up, or its autoplay, absence or readiness changed. */
export interface EventSeatChanged {
  /** The seat's number. */
  seat?: number;
  /** The seat's new state. */
  state?: Seat;
}

/** Cards were dealt, for a new game or because every seat declined to bid. */
export interface EventDealt {
  /** The game's id. */
  gameId: string;
  /** The seat that bids first. */
  firstBidder?: number;
  /** How many deals came before this one in the same game. */
  redeals: number;
}

/** A move was made. The peasants' doubling choices are sent together, once all have chosen. */
export interface EventMoved {
  /** The move. */
  step?: Step;
  /** Whether the player, a house bot or a timeout made the move. */
  actor: Actor;
}

/** The bidding ended. */
export interface EventLandlordChosen {
  /** The landlord's seat. */
  seat?: number;
  /** The cards that join the landlord's hand. */
  kitty: Card[];
  /** The wild rank, if the table has `wildCards`. */
  wild: Rank;
}

/** A game ended. */
export interface EventGameEnded {
  /** The game's id. */
  gameId: string;
  /** Why the game ended. */
  ending: Ending;
  /** Who won, and the scores. Absent for a void game. */
  outcome?: Outcome;
}

/** A player sent an emote. */
export interface EventEmoted {
  /** The sender's seat. */
  seat?: number;
  /** The emote. */
  emote: Emote;
}

/** The turn's clock was restarted, because the service had an outage during the turn. */
export type EventClockRestored = Record<string, never>;

/** The table closed. */
export type EventClosed = Record<string, never>;

/** The player took moves back. Redraw the table from the update's `view`, which is always whole. */
export interface EventTakenBack {
  /** The game's id, which is new if the game had ended. */
  gameId: string;
  /** How many of the game's steps remain. */
  steps: number;
}

/** One message of a table's stream. The first update is sent at once, even if nothing has happened. */
export interface Update {
  /** What happened since the last update, or since the cursor. May be empty. */
  events: Event[];
  /** The table after those events. Absent only if `change` is present, or the update is `partial`. */
  view?: TableView;
  /**
   * True if the cursor is not in the table's log, because the cursor is too old or the store lost
   * its latest writes. Events may have been missed or undone, so redraw the table from `view`.
   */
  resync: boolean;
  /**
   * Sent instead of `view`, on a stream that asked for `changes`. A stream's first update always
   * has a `view`.
   */
  change?: Change;
  /**
   * True if this update has only events, and more events or the view follow in the next update. Only
   * a stream that asked for `smallMessages` gets these. If the stream breaks before the view comes,
   * discard the events, because the resumed stream sends them again.
   */
  partial: boolean;
}

/**
 * How the view differs from the previous one. To build the new view:
 *
 * 1. For each `moved` event, append its step to `game.history`. If the step is a play, remove one
 *    copy of each of its cards from the mover's hand, in `game.hand`, `game.openHands` and
 *    `game.shownHands`. If the mover is not `seat`, also remove them from `game.unseen`. Subtract
 *    their number from the mover's `game.cardsLeft` and `game.cardsToWin`, down to 0.
 * 2. For each `seatChanged` event, put its state in `table.seats`.
 * 3. Set `sequence` to the last event's `sequence`.
 * 4. Copy the fields below. An absent or empty field clears the view's field, except that an
 *    absent `stage` changes nothing, and `trickStarts` is appended.
 * 5. Set `myTurn` to whether `seat` is in `toAct`. If it is not, clear `game.choices`.
 * 6. If there is a `lastPlayer`, set `game.toBeat` to the last play in the history, without its
 *    suits. Otherwise clear `game.toBeat`.
 */
export interface Change {
  /** The view's `cursor`. */
  cursor: string;
  /** The view's `turn`. */
  turn: number;
  /** The view's `viewTime`, in milliseconds since the Unix epoch. */
  viewTimeMs: number;
  /** The view's `deadline`, in milliseconds after `viewTime`. */
  timeLeftMs?: number;
  /** The game's `toAct`. */
  toAct: number[];
  /** The game's `choices`, for a seat in `toAct`. */
  choices: Choice[];
  /** The game's `lastPlayer`. */
  lastPlayer?: number;
  /** The game's `bid`. */
  bid: number;
  /** The game's `robs`. */
  robs: number;
  /** The game's `bombs`. */
  bombs: number;
  /** The game's `multiplier`. */
  multiplier: number;
  /** The game's `legalPlays`. */
  legalPlays: Play[];
  /** Absent if none of its fields has changed. */
  stage?: ChangeStage;
  /** The game's `omittedPlays`. */
  omittedPlays: number;
  /** The new entries of the game's `trickStarts`. */
  trickStarts: number[];
  /** The game's `handicap`. */
  handicap: number;
}

/** The fields that an ordinary bid, play or pass does not change. */
export interface ChangeStage {
  /** The table's `status`. */
  status: TableStatus;
  /** The game's `phase`. */
  phase: Phase;
  /** The game's `doubles`. */
  doubles: Choice[];
  /** The view's `nonceWanted`. */
  nonceWanted: boolean;
  /** The view's `mayPlayAgain`. */
  mayPlayAgain: boolean;
}

/** The request of `CreateTable`. */
export interface CreateTableRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** The table's rules. Leave them out for the standard game. */
  rules?: Rules;
  /** Whether the table is unlisted, and needs the invite code to join or watch. */
  private: boolean;
  /**
   * The levels of the house bots to seat at once, at most one for each other seat. Every level plays
   * every game and variant.
   */
  bots: BotLevel[];
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
  /** Asks to play the first game with the caller's hand face up, as `ShowHand` does. */
  showHand: boolean;
  /**
   * Makes a private table a series of this many games, up to 100. With 0, the number of games is
   * not limited.
   */
  games: number;
  /**
   * Gives a private table a six-digit room number, which is easy to read out. The number works
   * like the invite code in `JoinTable`, but only while a seat is free.
   */
  roomNumber: boolean;
}

/** The response of `CreateTable`. */
export interface CreateTableResponse {
  /** The new table, with its invite code. */
  view: TableView;
}

/** The request of `JoinTable`. */
export interface JoinTableRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Identifies a public table, or a table at which the caller already has a seat. */
  tableId: string;
  /**
   * Identifies any table, without `tableId`: its invite code, or its room number. Case, spaces and
   * dashes are ignored. After many wrong numbers from a player or an address, numbers are refused
   * with `LIMIT_REACHED` for a while.
   */
  inviteCode: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
  /** Asks to play the first game with the caller's hand face up, as `ShowHand` does. */
  showHand: boolean;
}

/** The response of `JoinTable`. */
export interface JoinTableResponse {
  /** The table, as seen from the caller's seat. */
  view: TableView;
}

/** The request of `FindTable`. */
export interface FindTableRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /**
   * If present, the table must have exactly these rules. If absent, any table for three players
   * without variants is accepted.
   */
  rules?: Rules;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
  /** Asks to play the first game with the caller's hand face up, as `ShowHand` does. */
  showHand: boolean;
}

/** The response of `FindTable`. */
export interface FindTableResponse {
  /** The table, as seen from the caller's seat. */
  view: TableView;
}

/** The request of `LeaveTable`. */
export interface LeaveTableRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
}

/** The response of `LeaveTable`. */
export type LeaveTableResponse = Record<string, never>;

/** The request of `AddBot`. */
export interface AddBotRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** The bot's level. Default: skilled. */
  level: BotLevel;
  /**
   * If present, the bot takes this seat or the call fails. Name an empty seat to be sure that the
   * bot does not replace a player who is away.
   */
  seat?: number;
}

/** The response of `AddBot`. */
export interface AddBotResponse {
  /** The table with the bot seated. */
  view: TableView;
}

/** The request of `RemoveBot`. */
export interface RemoveBotRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The house bot's seat. */
  seat?: number;
}

/** The response of `RemoveBot`. */
export interface RemoveBotResponse {
  /** The table with the seat free. */
  view: TableView;
}

/** The request of `RemovePlayer`. */
export interface RemovePlayerRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The player to remove. */
  playerId: string;
}

/** The response of `RemovePlayer`. */
export interface RemovePlayerResponse {
  /** The table with the seat free. */
  view: TableView;
}

/** The request of `ListOpenTables`. */
export interface ListOpenTablesRequest {
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /**
   * Also lists the tables that play a variant. Otherwise they are left out, so a page may be
   * shorter than `pageSize`.
   */
  variants: boolean;
  /** The numbers of players whose tables to list. Default: only 3. */
  players: number[];
}

/** The response of `ListOpenTables`. */
export interface ListOpenTablesResponse {
  /** One page of the list. */
  tables: TableInfo[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The request of `ListMyTables`. */
export type ListMyTablesRequest = Record<string, never>;

/** The response of `ListMyTables`. */
export interface ListMyTablesResponse {
  /** The caller's tables that have not closed. The server limits how many a player can have. */
  tables: TableInfo[];
  /** The ids of the `tables` that the caller has left, where a house bot is finishing their game. */
  leftTableIds: string[];
}

/** The request of `GetView`. */
export interface GetViewRequest {
  /** This or `inviteCode` is required. */
  tableId: string;
  /** The table's watch code or invite code. A spectator of a private table needs one. */
  inviteCode: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `GetView`. */
export interface GetViewResponse {
  /** The table's current state. */
  view: TableView;
}

/** The request of `Watch`. */
export interface WatchRequest {
  /** This or `inviteCode` is required. */
  tableId: string;
  /** The table's watch code or invite code. A spectator of a private table needs one. */
  inviteCode: string;
  /**
   * The `cursor` of the last view that the caller received. If it is empty, the stream starts from
   * the current state.
   */
  cursor: string;
  /** Optional fields to fill in each view. */
  options?: ViewOptions;
  /** Lets the server send a small `change` instead of the whole `view`. */
  changes: boolean;
}

/** One message of `Watch`. */
export interface WatchResponse {
  /** The new events, and the state of the table after them. */
  update?: Update;
}

/** The request of `SetAutoplay`. */
export interface SetAutoplayRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** True hands the seat to a house bot until the game ends. False takes it back. */
  enabled: boolean;
}

/** The response of `SetAutoplay`. */
export interface SetAutoplayResponse {
  /** The table after the change. */
  view: TableView;
}

/** The request of `ShowHand`. */
export interface ShowHandRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** True asks to show the hand, and false cancels the request. The request applies to one game. */
  enabled: boolean;
}

/** The response of `ShowHand`. */
export interface ShowHandResponse {
  /** The table after the change. */
  view: TableView;
}

/** The request of `PlayAgain`. */
export interface PlayAgainRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
}

/** The response of `PlayAgain`. */
export interface PlayAgainResponse {
  /** The table after the request. */
  view: TableView;
}

/** The request of `EndSeries`. */
export interface EndSeriesRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** True withdraws the caller's agreement. */
  withdraw: boolean;
}

/** The response of `EndSeries`. */
export interface EndSeriesResponse {
  /** The table after the request. */
  view: TableView;
}

/** The request of `SendEmote`. */
export interface SendEmoteRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. */
  emote: Emote;
}

/** The response of `SendEmote`. */
export type SendEmoteResponse = Record<string, never>;

/** A player's public profile. */
export interface Player {
  /** The player's public id, which is not a secret. */
  playerId: string;
  /** The display name. Users choose it, so escape it before you show it. */
  name: string;
  /** Whether the player is a program. */
  bot: boolean;
  /** True for a guest, false for an operator's account. */
  guest: boolean;
  /** When the player was created. */
  createTime?: Time;
  /** Completed games as the landlord, except puzzles and practice. */
  asLandlord?: RoleStats;
  /** Completed games as a peasant, except puzzles and practice. */
  asPeasant?: RoleStats;
  /** The player's rating. It is the starting rating until the player's first rated game. */
  rating?: Rating;
  /** The operator's own data on the account, such as the address of an avatar. */
  data: string;
}

/** A player's results in one role. */
export interface RoleStats {
  /** Games played to the end. */
  games: number;
  /** Games won. */
  wins: number;
  /** The share of games won, from 0 to 1. It is 0 if there are no games. */
  winRate: number;
}

/** A player's strength in rated games. */
export interface Rating {
  /**
   * The rating, which starts at 1,500. A side that is 100 points better wins about 64% of its
   * games.
   */
  value: number;
  /** The standard deviation of `value`. It shrinks as the player plays more games. */
  deviation: number;
  /** Rated games played to the end. */
  games: number;
  /**
   * True until the player has 20 `provenGames`. After that the player is called established, and
   * `value` is based only on proven games.
   */
  provisional: boolean;
  /**
   * Rated games that the player stayed to finish, in which each other seat was a house bot, an
   * operator's account or an established guest.
   */
  provenGames: number;
}

/** What one game did to a rating. */
export interface RatingChange {
  /** `Rating.value` before the game. */
  before: number;
  /** `Rating.value` after the game. */
  after: number;
  /** The change that this game's result made. With `correction`, it adds up to `after - before`. */
  gameChange: number;
  /**
   * Not 0 only for the game that established the player. From then on the rating is based only on
   * proven games, and this is the change from dropping the earlier games against new guests.
   */
  correction: number;
  /** How the game counted. */
  effect: RatingEffect;
}

/** One line of a player's history. `RecordService` has the whole game. */
export interface GameSummary {
  /** The game's id. */
  gameId: string;
  /** The mode of the game's table. */
  mode: Mode;
  /** The id of the game's tournament, ladder rung or puzzle, if it has one. */
  contestId: string;
  /** When the game ended. */
  endTime?: Time;
  /** The players, by seat. */
  players: Occupant[];
  /** The caller's seat. */
  seat?: number;
  /** Why the game ended. */
  ending: Ending;
  /** Who won, and the scores. Absent for a void game. */
  outcome?: Outcome;
  /** Whether the caller's side won. */
  won: boolean;
  /** The change to the caller's rating. Present only for a rated game that was played to the end. */
  ratingChange?: RatingChange;
  /** The game's room or queue, if it had one. */
  roomId: string;
  /** How the game changed the caller's balance. Present only for a game in a coin room. */
  coinChange?: number;
  /**
   * The name of the game's tournament, unless that or its organiser has been deleted. Escape it
   * before you show it.
   */
  tournamentName: string;
  /** Whether this is a ladder game that the caller gave up. It has no `outcome`, but counts as lost. */
  givenUp: boolean;
  /** Whether the game was practice, which counts for nothing. */
  practice: boolean;
}

/**
 * The kinds of play that players may start by themselves. A call for a kind that is off fails with
 * `SWITCHED_OFF`. The operator's own rooms, matches and tournaments are always allowed.
 */
export interface KindsOfPlay {
  /** Creating public tables, with `CreateTable` or `FindTable`. */
  publicTables: boolean;
  /** Creating private tables. */
  friendRooms: boolean;
  /** The unrated queues of `Queue`. */
  quickMatches: boolean;
  /** The rated queue. */
  ratedGames: boolean;
  /** The three rooms of play coins that a server starts with. */
  playRooms: boolean;
  /** Creating tournaments. */
  tournaments: boolean;
  /** The ladder. */
  ladder: boolean;
  /** The puzzles. */
  puzzles: boolean;
  /** The calls of `CoachService`. */
  coach: boolean;
}

/** The request of `GetSignInTerms`. */
export type GetSignInTermsRequest = Record<string, never>;

/** The response of `GetSignInTerms`. */
export interface GetSignInTermsResponse {
  /** Whether guests may use `SignIn`. If not, a player needs a token from the operator. */
  guests: boolean;
  /** The most characters in a player's or a tournament's name. */
  maxNameLength: number;
  /** What players may start on this server. */
  allowed: KindsOfPlay;
}

/** The request of `SignIn`. */
export interface SignInRequest {
  /**
   * An idempotency key: for five minutes, the same request returns the same guest and token. The
   * key must therefore be secret, such as a random UUID. A key shorter than 32 characters is
   * ignored.
   */
  requestId: string;
  /**
   * A name in any writing system, without control or invisible characters, that does not look like
   * a house bot's. If it is empty, the server generates one.
   */
  name: string;
  /** Marks the player as a program, at tables and on leaderboards. */
  bot: boolean;
}

/** The response of `SignIn`. */
export interface SignInResponse {
  /** The secret that later calls send as the metadata `authorization: Bearer TOKEN`. */
  token: string;
  /** The new player. */
  player: Player;
}

/** The request of `GetPlayer`. */
export interface GetPlayerRequest {
  /** The player's public id. Leave it empty for the caller's own profile. */
  playerId: string;
}

/** The response of `GetPlayer`. */
export interface GetPlayerResponse {
  /** The profile. */
  player: Player;
}

/** The request of `RenamePlayer`. */
export interface RenamePlayerRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. A name with the same limits as in `SignIn`. */
  name: string;
}

/** The response of `RenamePlayer`. */
export interface RenamePlayerResponse {
  /** The caller's profile. */
  player: Player;
}

/** The request of `ListGames`. */
export interface ListGamesRequest {
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /** The player whose games to list. Required with the admin key, and used only with it. */
  playerId: string;
}

/** The response of `ListGames`. */
export interface ListGamesResponse {
  /** One page of the list. */
  games: GameSummary[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The request of `GetWallet`. */
export interface GetWalletRequest {
  /** The player whose coins to return. Required with the admin key, and used only with it. */
  playerId: string;
}

/** The response of `GetWallet`. */
export interface GetWalletResponse {
  /** The player's coins. */
  wallet: Wallet;
}

/** The request of `ListLedger`. */
export interface ListLedgerRequest {
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /** The player whose ledger to list. Required with the admin key, and used only with it. */
  playerId: string;
}

/** The response of `ListLedger`. */
export interface ListLedgerResponse {
  /** One page of the list. */
  entries: LedgerEntry[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The request of `DeleteGuest`. */
export type DeleteGuestRequest = Record<string, never>;

/** The response of `DeleteGuest`. */
export type DeleteGuestResponse = Record<string, never>;

/** The kind of game that a player waits for. */
export type Queue =
  /** Not set. */
  | ""
  /**
   * A quick match: an unrated table with any other waiting players. House bots take the free seats
   * after a short wait.
   */
  | "quick"
  /** One rated game against players with similar ratings, with the standard rules and no aids. */
  | "rated"
  /** A quick match with `wildCards`. */
  | "wild_cards"
  /** A quick match with `noShuffle`. */
  | "no_shuffle"
  /** A quick match with `showHands`. */
  | "show_hands"
  /** A quick match with `superDouble`. */
  | "super_double"
  /** A quick match of the game for two. */
  | "two_players"
  /** A quick match of the game for four. */
  | "four_players";

/** The state of a ticket. */
export type TicketStatus =
  /** Not set. */
  | ""
  /** No table yet. */
  | "waiting"
  /** The player is seated at `Ticket.table_id`. */
  | "matched"
  /** The player left the queue. */
  | "left"
  /**
   * The player was taken out of the queue, because they stopped watching or polling the ticket, or
   * the room no longer admits them. Join again: the call fails if there is a reason.
   */
  | "lapsed";

/** Which players a leaderboard lists. */
export type Leaderboard =
  /** People and bots together. */
  | ""
  /** Only people. */
  | "people"
  /** Only the players who are marked as bots. */
  | "bots";

/** A queue with its own rules, and in a coin room its own limits and fee. */
export interface Room {
  /** The room's id: any text of 1 to 64 bytes, without control characters. */
  roomId: string;
  /** The display name. Escape it before you show it. Default: the id. */
  name: string;
  /**
   * The rules of its tables. `baseStake` is the coins that one point is worth. Default: the
   * standard game.
   */
  rules?: Rules;
  /**
   * The coins that it plays for, which decide who may enter: accounts, or for play coins guests.
   * Default: `CURRENCY_COINS`. Unspecified only for a room of `Queue`, which admits everyone.
   */
  currency: Currency;
  /** The least coins to enter. It is raised, if need be, to one more than `fee`. */
  minCoins: number;
  /** The most coins to enter, or 0 for no limit. */
  maxCoins: number;
  /** What each player pays for a game. A player's purse is their balance less the fee. */
  fee: number;
  /** The aids that are on. Default: none. */
  aids?: Aids;
  /**
   * The level of the house bots that take the free seats after a short wait. Unspecified if they
   * never do.
   */
  botLevel: BotLevel;
  /** Up to 30 names, from which those house bots get theirs at random. They are still marked as bots. */
  botNames: string[];
}

/** A room, as it is now. */
export interface RoomStatus {
  /** The room. */
  room: Room;
  /** How many players wait in its queue. Like `playing`, it can be a second old. */
  waiting: number;
  /** How many players sit at its tables, not counting house bots. */
  playing: number;
  /** How many more coins the caller needs to enter, or 0. */
  coinsNeeded: number;
  /** Whether the caller has more coins than the room admits. */
  tooManyCoins: boolean;
  /** The room's value of `Queue`, if it has one. */
  queue: Queue;
}

/** A player's place in a queue. */
export interface Ticket {
  /** Which queue. Unspecified for a coin room. */
  queue: Queue;
  /** The ticket's state. */
  status: TicketStatus;
  /** The player's table. Set once the ticket is matched. */
  tableId: string;
  /** When the wait began. */
  createTime?: Time;
  /** When house bots take the seats that are still free. Absent if they never will. */
  fillTime?: Time;
  /**
   * For a ticket that is waiting for a rated game, the largest rating difference that is now
   * allowed at its table. It grows with the wait.
   */
  ratingWindow: number;
  /** The room's id. */
  roomId: string;
}

/** One line of a leaderboard. */
export interface Leader {
  /** The player's place, counting from 1. */
  rank: number;
  /** The profile, with its rating and whether it is a bot. */
  player?: Player;
}

/** The request of `ListRooms`. */
export type ListRoomsRequest = Record<string, never>;

/** The response of `ListRooms`. */
export interface ListRoomsResponse {
  /** The coin rooms, from the lowest `minCoins`. */
  rooms: RoomStatus[];
  /** The rooms of `Queue` that this server allows. */
  queues: RoomStatus[];
  /** The caller's coins. Absent for the admin key. */
  wallet?: Wallet;
}

/** The request of `JoinQueue`. */
export interface JoinQueueRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** This or `roomId` is required. */
  queue: Queue;
  /**
   * For a quick match, the level of the house bots that take the free seats. The choice of the
   * player who has waited longest is used. Default: skilled.
   */
  botLevel: BotLevel;
  /**
   * For a rated game, lets house bots take the free seats after a short wait, which offline play
   * needs. Each level has a fixed rating, and the level nearest to the caller's rating is chosen.
   */
  allowHouseBots: boolean;
  /** In a room with `showHands`: asks to play the first game face up, as `ShowHand` does. */
  showHand: boolean;
  /** A room's id, in place of `queue`. */
  roomId: string;
}

/** The response of `JoinQueue`. */
export interface JoinQueueResponse {
  /** The caller's ticket. */
  ticket: Ticket;
}

/** The request of `GetTicket`. */
export interface GetTicketRequest {
  /** This or `roomId` is required. */
  queue: Queue;
  /** A room's id, in place of `queue`. */
  roomId: string;
}

/** The response of `GetTicket`. */
export interface GetTicketResponse {
  /** The caller's ticket. */
  ticket: Ticket;
}

/** The request of `WatchTicket`. */
export interface WatchTicketRequest {
  /** This or `roomId` is required. */
  queue: Queue;
  /** A room's id, in place of `queue`. */
  roomId: string;
}

/** One message of `WatchTicket`. */
export interface WatchTicketResponse {
  /** The caller's ticket. */
  ticket: Ticket;
}

/** The request of `LeaveQueue`. */
export interface LeaveQueueRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** This or `roomId` is required. */
  queue: Queue;
  /** A room's id, in place of `queue`. */
  roomId: string;
}

/** The response of `LeaveQueue`. */
export interface LeaveQueueResponse {
  /** The ticket's final state: left, or matched if a table was found first. */
  ticket: Ticket;
}

/** The request of `ListLeaders`. */
export interface ListLeadersRequest {
  /** Default: people and bots together. */
  leaderboard: Leaderboard;
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
}

/** The response of `ListLeaders`. */
export interface ListLeadersResponse {
  /** One page of the list. */
  leaders: Leader[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
  /** How many players the leaderboard has. */
  totalSize: number;
  /**
   * The caller's own entry, even if it is on another page. Absent if the caller is not on this
   * leaderboard.
   */
  me?: Leader;
}

/** The request of `IssueToken`. */
export interface IssueTokenRequest {
  /** An idempotency key: a retry with the same value returns the same token. */
  requestId: string;
  /** Required. */
  userId: string;
  /**
   * The name that other players see. No name is refused: control and invisible characters are
   * removed, and a long name is shortened. If it is empty, the account keeps its name, and a new
   * account gets a generated one.
   */
  name: string;
  /** Marks the player as a program. It is used only when the account is created. */
  bot: boolean;
  /** If present, replaces the account's data, as `UpdateAccount` does. */
  data?: string;
}

/** The response of `IssueToken`. */
export interface IssueTokenResponse {
  /** The secret token to give to the user's client. */
  token: string;
  /** The user's profile. */
  player: Player;
}

/** The request of `RevokeTokens`. */
export interface RevokeTokensRequest {
  /**
   * An idempotency key: a retry with the same value does not revoke tokens issued after the first
   * call.
   */
  requestId: string;
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
}

/** The response of `RevokeTokens`. */
export type RevokeTokensResponse = Record<string, never>;

/** The request of `DeletePlayer`. */
export interface DeletePlayerRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
}

/** The response of `DeletePlayer`. */
export type DeletePlayerResponse = Record<string, never>;

/** The request of `BanPlayer`. */
export interface BanPlayerRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
  /**
   * Required. The reason has up to 200 printable characters. The end time is optional, and must be
   * in the future.
   */
  ban?: Ban;
}

/** The response of `BanPlayer`. */
export type BanPlayerResponse = Record<string, never>;

/** The request of `UnbanPlayer`. */
export interface UnbanPlayerRequest {
  /** An idempotency key: a retry with the same value does not lift a ban made after the first call. */
  requestId: string;
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
}

/** The response of `UnbanPlayer`. */
export type UnbanPlayerResponse = Record<string, never>;

/** The request of `LookUpPlayer`. */
export interface LookUpPlayerRequest {
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
}

/** The response of `LookUpPlayer`. */
export interface LookUpPlayerResponse {
  /** The profile. */
  player: Player;
  /** The operator's id for this user. Empty for a guest. */
  userId: string;
  /** Present while the player is banned. */
  ban?: Ban;
  /** The tables at which the player sits, newest first. */
  tables: TableInfo[];
  /** The player's coins. */
  wallet?: Wallet;
  /** Whether the operator has given the player the card counter. */
  cardCounter: boolean;
}

/** The request of `LookUpMatch`. */
export interface LookUpMatchRequest {
  /** Required. */
  matchId: string;
}

/** The response of `LookUpMatch`. */
export interface LookUpMatchResponse {
  /** The match's table. */
  tableId: string;
  /** The table's state. Absent once the table has been closed for ten minutes. */
  table?: TableInfo;
  /** The results of the match's games that are still kept, in order. */
  results: GameResult[];
  /** Present once a series has ended. */
  series?: SeriesResult;
}

/** The player or house bot that a match puts in a seat. */
export interface SeatAssignment {
  /** One of the operator's users, who has been issued a token. */
  userId?: string;
  /** Any player's public id, including a guest's. */
  playerId?: string;
  /** A house bot. */
  botLevel?: BotLevel;
  /**
   * The most that the seat can win or lose in a game, from 1 to 10^15. Absent for no limit. Each
   * game's score is added to the purse, and a series ends when a purse is empty.
   *
   * A user can have a purse in only one match at a time. A second match fails with `PURSE_IN_USE`
   * until the first table has closed and its results are in the feed.
   */
  purse?: number;
  /** A name for a house bot, in place of its level's. It is still marked as a bot. */
  botName: string;
}

/** The request of `CreateMatch`. */
export interface CreateMatchRequest {
  /** An idempotency key. It is needed only without a `matchId`, which also makes a retry safe. */
  requestId: string;
  /**
   * The operator's id for the match, which its results repeat. For as long as results are kept, the
   * id belongs to one table: the same request returns that table again, and a different request
   * fails with `ALREADY_EXISTS`.
   */
  matchId: string;
  /**
   * Required. One for each of the rules' `players`, from seat 0. At least one must be a player, and
   * no player may have two seats.
   */
  seats: SeatAssignment[];
  /** The table's rules. Leave them out for the standard game. */
  rules?: Rules;
  /** Whether spectators need the invite code. */
  private: boolean;
  /** Switches on hints, the card counter and emotes together. */
  aids: boolean;
  /**
   * Makes the match a series of this many games, up to 100. The feed then also reports the end of
   * the series. 0 means a single game.
   */
  games: number;
  /**
   * How long the match waits for all its players to watch, join or poll the table, up to one hour.
   * Default: the server's `--match-wait`. Zero deals at once, even if a player has not arrived.
   */
  waitTime?: Milliseconds;
  /** Switches on single aids, in place of `aids`. */
  chosenAids?: Aids;
}

/** The response of `CreateMatch`. */
export interface CreateMatchResponse {
  /** The table's id. Its players can also find it with `ListMyTables`. */
  tableId: string;
  /** Lets spectators watch a private table, and read its record. */
  inviteCode: string;
}

/** The request of `VoidTable`. */
export interface VoidTableRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Any table. */
  tableId?: string;
  /** A table made by `CreateMatch`. */
  matchId?: string;
}

/** The response of `VoidTable`. */
export interface VoidTableResponse {
  /**
   * Why the table's last game ended: `ENDING_VOIDED`, unless it was over before the call.
   * Unspecified if the table had no game.
   */
  ending: Ending;
}

/** One seat of a result. */
export interface ResultSeat {
  /** Who sat in the seat. A player who has been deleted has no name. */
  occupant?: Occupant;
  /** The operator's id for this user. Empty for a guest or a house bot. */
  userId: string;
  /** What the seat won or lost. 0 in a void game. */
  score: number;
  /**
   * Whether the player had left, or stopped answering, when the game ended. With `ENDING_NO_SHOW`,
   * whether the player failed to arrive.
   */
  away: boolean;
  /** What is left in the seat's purse, if it has one. */
  purse?: number;
}

/** How one game ended. */
export interface GameResult {
  /**
   * The game's id, which is unique in the feed. A game that is played again after a restore or lost
   * writes keeps its id, so settle each id only once.
   */
  gameId: string;
  /** The id of the game's table. */
  tableId: string;
  /**
   * The id given to `CreateMatch`, if any. A game that the players set up has none, and they choose
   * its stake, so settle only your own matches.
   */
  matchId: string;
  /** The mode of the game's table. */
  mode: Mode;
  /** The id of the game's tournament, ladder rung or puzzle, if it has one. */
  contestId: string;
  /** When the game ended. */
  endTime?: Time;
  /** Why the game ended. */
  ending: Ending;
  /** Who won, and the scores. Absent for a void game. */
  outcome?: Outcome;
  /** Every seat, from seat 0. */
  seats: ResultSeat[];
  /**
   * The game's number in its series, counting from 1, or 0 outside a series. The feed has a series'
   * games in order.
   */
  gameNumber: number;
  /** The game's room or queue, if it had one. */
  roomId: string;
  /** The coins that a game in a coin room was played for. The server has settled such a game. */
  currency: Currency;
  /** The fee that each player paid in a coin room. 0 for a void game. */
  fee: number;
}

/**
 * How a series ended. It comes after all the series' games in the feed, and repeats their scores as
 * totals. Settle either the games or the series, never both.
 */
export interface SeriesResult {
  /** The id of the series' table, which also identifies the series. */
  tableId: string;
  /** The id given to `CreateMatch`, if any. */
  matchId: string;
  /** When the series ended. */
  endTime?: Time;
  /** The final score sheet, and why the series ended. */
  series?: Series;
  /** Every seat, from seat 0, each with its total as `score`. */
  seats: ResultSeat[];
}

/** The request of `ListResults`. */
export interface ListResultsRequest {
  /**
   * The previous response's `cursor`. If it is empty, the list starts from the oldest result that
   * is kept.
   */
  cursor: string;
  /** The page size. Default: 100. At most 500 results are returned. */
  pageSize: number;
}

/** The response of `ListResults`. */
export interface ListResultsResponse {
  /**
   * The next results, roughly in the order in which the games ended. A short page does not mean
   * that the feed has no more results; only an empty page does.
   */
  results: GameResult[];
  /**
   * An opaque position in the feed, never empty. Store it in the same transaction as the results
   * that you settle, and send it in the next call.
   */
  cursor: string;
  /**
   * The series that have ended. Process them after `results`. There may be some even if `results`
   * is empty.
   */
  series: SeriesResult[];
}

/** The request of `WatchResults`. */
export interface WatchResultsRequest {
  /**
   * The last `cursor` from `WatchResults` or `ListResults`. If it is empty, the stream starts from
   * the oldest result that is kept.
   */
  cursor: string;
}

/** One message of `WatchResults`. */
export interface WatchResultsResponse {
  /** The next results, roughly in the order in which the games ended. */
  results: GameResult[];
  /**
   * An opaque position in the feed, never empty. Store it in the same transaction as the results
   * that you settle.
   */
  cursor: string;
  /**
   * The series that have ended. Process them after `results`. There may be some even if `results`
   * is empty.
   */
  series: SeriesResult[];
}

/** The request of `UpdateAccount`. */
export interface UpdateAccountRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  userId: string;
  /**
   * If present, replaces the account's data: any text of up to 512 bytes, without control
   * characters. Everyone can read it, in the player's profile and seat.
   */
  data?: string;
  /**
   * If present, gives the player the card counter or takes it away. It works at every table, except
   * in rated games and tournaments.
   */
  cardCounter?: boolean;
}

/** The response of `UpdateAccount`. */
export interface UpdateAccountResponse {
  /** The user's profile. */
  player: Player;
}

/** The request of `AddCoins`. */
export interface AddCoinsRequest {
  /**
   * Required. The operator's id for the transfer, such as an order's number. It is never forgotten:
   * the same request changes nothing more, and the same id with another player or amount fails with
   * `ALREADY_EXISTS`.
   */
  transferId: string;
  /** One of the operator's users. */
  userId?: string;
  /** Any player's public id. A guest gets play coins. */
  playerId?: string;
  /** Required. The coins to add, or if negative to take. It cannot raise a balance above 10^15. */
  amount: number;
  /** Up to 200 characters for the player's ledger, such as "Daily bonus". */
  note: string;
}

/** The response of `AddCoins`. */
export interface AddCoinsResponse {
  /** The player's coins now. */
  wallet: Wallet;
  /** Whether the transfer had been made before this call. */
  repeated: boolean;
}

/** The request of `AuditCoins`. */
export type AuditCoinsRequest = Record<string, never>;

/** The response of `AuditCoins`. */
export interface AuditCoinsResponse {
  /** Whether both currencies add up, and no player is overdrawn. */
  addsUp: boolean;
  /** The coins of the operator's accounts. */
  coins?: CoinTotals;
  /** Guests' coins. */
  playCoins?: CoinTotals;
  /** Up to 100 players whose balance is less than what is held, or below zero. */
  overdrawnPlayerIds: string[];
}

/** The request of `SetRoom`. */
export interface SetRoomRequest {
  /** An idempotency key: a late retry with the same value does not undo a later change. */
  requestId: string;
  /** Required. Its id cannot be that of a room of `Queue`, such as `quick` or `rated`. */
  room?: Room;
}

/** The response of `SetRoom`. */
export interface SetRoomResponse {
  /** The room, with the defaults filled in. */
  room: Room;
}

/** The request of `DeleteRoom`. */
export interface DeleteRoomRequest {
  /** An idempotency key: a late retry with the same value does not undo a later change. */
  requestId: string;
  /** Required. */
  roomId: string;
}

/** The response of `DeleteRoom`. */
export type DeleteRoomResponse = Record<string, never>;

/** The request of `ListLiveTables`. */
export interface ListLiveTablesRequest {
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /** Lists only this room's tables. */
  roomId: string;
}

/** The response of `ListLiveTables`. */
export interface ListLiveTablesResponse {
  /** One page of the list. */
  tables: TableInfo[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
  /** How many tables the whole list has. */
  totalSize: number;
}

/** A player who is online. */
export interface OnlinePlayer {
  /** The profile. */
  player?: Player;
  /** The operator's id for this user. Empty for a guest. */
  userId: string;
  /**
   * The room in which the player waits, or that of `tableId`. The list of all players has only the
   * latter.
   */
  roomId: string;
  /** The table at which the player sits, or the newest of several. */
  tableId: string;
}

/** The request of `ListOnlinePlayers`. */
export interface ListOnlinePlayersRequest {
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /** Lists only the players in this room. */
  roomId: string;
}

/** The response of `ListOnlinePlayers`. */
export interface ListOnlinePlayersResponse {
  /** One page of the list. A room's page ends with a whole table, so it can exceed the page size. */
  players: OnlinePlayer[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
  /** How many players the whole list has. */
  totalSize: number;
}

/** A player's progress on a rung. */
export type RungStatus =
  /** Not set. */
  | ""
  /** The rung below has not been cleared. */
  | "locked"
  /** The rung may be played, and the player has not won its match yet. */
  | "open"
  /** The player has won the rung's match, and may play it again. */
  | "cleared";

/** One step of the ladder: a match against two house bots. */
export interface Rung {
  /** The rung's id, which is also the `contestId` of its tables. */
  rungId: string;
  /** The two house bots at the table. */
  bots: BotLevel[];
  /** The match ends when the player has won, or lost, this many games. */
  winsNeeded: number;
  /** The caller's progress on this rung. */
  status: RungStatus;
  /** Games won in the latest match. The count is kept until the next match begins. */
  wins: number;
  /** Games lost in the latest match. */
  losses: number;
  /** Whether the latest match has ended, and the caller won it. */
  matchWon: boolean;
  /** Whether the latest match has ended, and the caller lost it. The next game begins a new match. */
  matchLost: boolean;
}

/** The ladder, with one player's progress. */
export interface Ladder {
  /** The rungs, lowest first. */
  rungs: Rung[];
  /** The table of the caller's ladder game in progress. Empty if there is none. */
  tableId: string;
}

/** An endgame, played face up against perfect defence. The player leads, and can force a win. */
export interface Puzzle {
  /** The puzzle's id, which is also the `contestId` of its tables. */
  puzzleId: string;
  /** The difficulty, where 1 is the easiest. */
  difficulty: number;
  /** Each seat's cards, lowest first and without suits. */
  hands: Cards[];
  /** The landlord's seat. */
  landlord?: number;
  /** The player's seat. */
  seat?: number;
  /** Whether the caller has won the puzzle, making every move themselves. */
  solved: boolean;
  /** How many times the caller has started the puzzle. */
  attempts: number;
}

/** The request of `GetLadder`. */
export type GetLadderRequest = Record<string, never>;

/** The response of `GetLadder`. */
export interface GetLadderResponse {
  /** The ladder. */
  ladder: Ladder;
}

/** The request of `StartLadderGame`. */
export interface StartLadderGameRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Default: the highest rung that is not locked. */
  rungId: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `StartLadderGame`. */
export interface StartLadderGameResponse {
  /** The table, as seen from the caller's seat. */
  view: TableView;
}

/** The request of `ListPuzzles`. */
export type ListPuzzlesRequest = Record<string, never>;

/** The response of `ListPuzzles`. */
export interface ListPuzzlesResponse {
  /** Every puzzle, easiest first. */
  puzzles: Puzzle[];
  /** The table of the caller's attempt in progress. Empty if there is none. */
  tableId: string;
}

/** The request of `StartPuzzle`. */
export interface StartPuzzleRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /**
   * Default: the easiest puzzle that the caller has not solved, or the last puzzle if all are
   * solved.
   */
  puzzleId: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
  /**
   * Starts a puzzle after `puzzleId` instead: the next unsolved one, or the next one if all later
   * puzzles are solved. After the last puzzle, it starts the default one.
   */
  next: boolean;
}

/** The response of `StartPuzzle`. */
export interface StartPuzzleResponse {
  /** The table, as seen from the caller's seat. */
  view: TableView;
}

/** A part of the game. Each move belongs to one. */
export type Area =
  /** None. */
  | ""
  /** Calling, robbing and bidding. */
  | "bidding"
  /** Doubling, and choosing whether to show the hand. */
  | "doubling"
  /** Opening a trick. */
  | "leading"
  /** Beating a play, or passing. */
  | "following"
  /** A lead or a follow in which the move that was made, or the better one, is a bomb or the rocket. */
  | "bombing";

/** Whether the later half of the games lost less than the earlier half. */
export type Trend =
  /** There are too few games, or the difference could be chance. */
  | ""
  /** The player loses less than before. */
  | "improving"
  /** The player loses more than before. */
  | "worsening";

/**
 * What a player knows of a game in card play, on their turn. The landlord has seat 0, and the
 * peasants follow in the order of play. Cards that are not given are drawn at random from the rest.
 */
export interface Position {
  /** Required. The player's cards. */
  hand?: CardsInput;
  /** The player's seat. Default: 0, the landlord. */
  seat?: number;
  /**
   * Required. How many cards each other seat holds, in the order of play after the player. One
   * number selects the game for two, and three numbers the game for four.
   */
  othersLeft: number[];
  /** The play to beat. Absent for a lead. */
  toBeat?: CardsInput;
  /** The seat that made `toBeat`. Any seats after it have passed. Default: the seat before. */
  lastPlayer?: number;
  /** Any of the cards that went before `toBeat`. */
  played?: CardsInput;
  /** The other hands that the player knows. */
  knownHands: PositionKnownHand[];
  /** The rules. `players` follows from `othersLeft`, and `wildCards` from `wild`, if left out. */
  rules?: Rules;
  /** The wild rank, if there is one. */
  wild: Rank;
  /** In the game for two, how many cards the peasant may keep. */
  handicap: number;
}

/** Another seat's whole hand. */
export interface PositionKnownHand {
  /** Required. */
  seat?: number;
  /** Required. */
  cards?: CardsInput;
}

/** A point between two moves of an ended game that the caller may read. */
export interface GamePoint {
  /** This or `shareCode` is required. */
  gameId: string;
  /**
   * The table's invite code or watch code. Needed for a private game that the caller did not play
   * in.
   */
  inviteCode: string;
  /** The code of a shared game. */
  shareCode: string;
  /** How many of `GameRecord.steps` have been made: from 0 to one less than their number. */
  steps: number;
}

/** The request of `AnalysePosition`. */
export interface AnalysePositionRequest {
  /**
   * A position that the caller describes. An impossible one is refused with `INVALID_ARGUMENT`,
   * a detail and an `Impossibility`.
   */
  position?: Position;
  /** A point of a game, as seen by the seat that moved next. It may be in the bidding. */
  point?: GamePoint;
  /**
   * What to order the plays by. Default: the chance to win, or for a `point` what its game was
   * played for.
   */
  objective: Objective;
  /** The most moves to return, up to 10. Default: 5. */
  maxMoves: number;
}

/** The response of `AnalysePosition`. */
export interface AnalysePositionResponse {
  /** The position, as the seat to move sees it. */
  view: GameView;
  /** The best moves, best first. In card play, each has an `explanation`. */
  suggestions: Suggestion[];
  /**
   * Whether the order is by expected points, with a near tie going to the better win chance.
   * Otherwise it is by win chance.
   */
  byPoints: boolean;
  /** For a `point`, the move that was made in the game. It may also be among the `suggestions`. */
  made?: Suggestion;
}

/** The request of `PlayOn`. */
export interface PlayOnRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. Where to play on from. */
  point?: GamePoint;
  /** The seat to take. Default: the seat that moved next. */
  seat?: number;
  /** The level of the house bots in the other seats. Default: expert. */
  level: BotLevel;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `PlayOn`. */
export interface PlayOnResponse {
  /** The new table, with the game in progress. */
  view: TableView;
}

/** The request of `TakeBack`. */
export interface TakeBackRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `TakeBack`. */
export interface TakeBackResponse {
  /** The table, with the caller to move. */
  view: TableView;
}

/**
 * What a player's mistakes cost over several games. A loss is a sum of `ReviewedMove.harm`, so 0.1
 * is a tenth of a won game.
 */
export interface Weaknesses {
  /** How many games are counted. */
  games: number;
  /** In how many of them the player was the landlord. */
  landlordGames: number;
  /** Every area, in the order of `Area`. */
  areas: WeaknessesAreaLoss[];
  /**
   * The area that costs most. It is set only with five games or more, and if its lead over every
   * other area is unlikely to be chance.
   */
  weakest: Area;
  /** Each game, oldest first. */
  series: WeaknessesGameLoss[];
  /** The direction of the losses. */
  trend: Trend;
  /** The mean loss in a game of the earlier half. It is 0 with fewer than two games. */
  earlierLoss: number;
  /** The mean loss in a game of the later half. It is 0 with fewer than two games. */
  laterLoss: number;
}

/** The losses in one area. */
export interface WeaknessesAreaLoss {
  /** The area. */
  area: Area;
  /** The player's own moves in this area. */
  moves: number;
  /** How many of them were mistakes, with a `harm` of at least 0.02. */
  mistakes: number;
  /** The mean loss in a game. */
  loss: number;
  /** The standard error of `loss`. */
  error: number;
  /** The mean loss in the games as the landlord. It is 0 if there are none. */
  asLandlord: number;
  /** The mean loss in the games as a peasant. It is 0 if there are none. */
  asPeasant: number;
}

/** The losses in one game. */
export interface WeaknessesGameLoss {
  /** The game's id. */
  gameId: string;
  /** When the game ended. */
  endTime?: Time;
  /** Whether the player was the landlord. */
  asLandlord: boolean;
  /** The loss in all areas together. */
  loss: number;
  /** The loss in each area, in the order of `areas`. */
  areaLosses: number[];
  /** The mean `loss` of this game and up to nine before it, for a smooth line. */
  runningLoss: number;
}

/** How far the reviews of a player's recent games have come. */
export interface ReviewProgress {
  /** The recent games whose reviews are kept. */
  reviewed: number;
  /** The recent games that have yet to be reviewed. */
  pending: number;
  /**
   * Whether the last attempt failed, because the bots are loading, busy or down. Each call tries
   * again.
   */
  stalled: boolean;
}

/** The request of `GetWeaknesses`. */
export interface GetWeaknessesRequest {
  /**
   * How many of the caller's latest games to cover, up to 100. Default: 50. Void games, puzzles,
   * practice, and games in which the caller made no move are skipped.
   */
  games: number;
}

/** The response of `GetWeaknesses`. */
export interface GetWeaknessesResponse {
  /** The report on the games that are reviewed so far. */
  weaknesses: Weaknesses;
  /** How many games it covers, and how many are still to come. */
  progress: ReviewProgress;
}

/** A position in which the player made a costly mistake. */
export interface Exercise {
  /** The exercise's id. */
  exerciseId: string;
  /** The position as the player saw it, with its `choices` but without `legalPlays`. */
  view: GameView;
  /** The point of the game, for `AnalysePosition`, `PlayOn` or a replay. */
  point: GamePoint;
  /** The area of the mistake. Show it only after the answer, since `AREA_BOMBING` gives that away. */
  area: Area;
  /** The `harm` of the move that the player made in the game. */
  harm: number;
  /** Whether an answer is judged by expected points instead of win chance. */
  byPoints: boolean;
  /** How many wrong answers the player has given. */
  wrongAnswers: number;
}

/** The request of `ListExercises`. */
export type ListExercisesRequest = Record<string, never>;

/** The response of `ListExercises`. */
export interface ListExercisesResponse {
  /** Up to ten exercises, which are the costliest. Those with fewer wrong answers come first. */
  exercises: Exercise[];
  /** How many exercises of the recent games are unsolved, including those that are listed. */
  unsolved: number;
  /** How many exercises of the recent games are solved. */
  solved: number;
  /** How many games may still add exercises. */
  progress: ReviewProgress;
}

/** The request of `AnswerExercise`. */
export interface AnswerExerciseRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  exerciseId: string;
  /** Required. */
  move?: Move;
}

/** The response of `AnswerExercise`. */
export interface AnswerExerciseResponse {
  /** Whether the move is about as good as the best: its `harm` is below 0.02. */
  correct: boolean;
  /** The caller's move, with its estimates, and in card play its explanation. */
  answer: Suggestion;
  /** The bot's move, likewise. It may be the same move. */
  best: Suggestion;
  /** What the answer would have cost, as in `ReviewedMove.harm`. */
  harm: number;
  /** The move that the caller made in the game. */
  made: Step;
}

/** Confirms that a move is stored, and gives its position in the game's record. */
export interface Receipt {
  /** The game's id. */
  gameId: string;
  /** The move's place in `GameRecord.steps`, counting from 1. */
  stepNumber: number;
}

/** The request of `AddNonce`. */
export interface AddNonceRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The view's `commitment`, which ties the nonce to one game. */
  commitment: Hex;
  /** Required. From 1 to 32 random bytes. */
  nonce: Hex;
}

/** The response of `AddNonce`. */
export interface AddNonceResponse {
  /** The table with the nonce added. */
  view: TableView;
}

/** The request of `Bid`. */
export interface BidRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The view's `turn`. */
  turn: number;
  /** Required. One of the view's `choices` during the bidding. */
  choice: Choice;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `Bid`. */
export interface BidResponse {
  /** The table after the move. */
  view: TableView;
  /** The confirmation that the move is stored. */
  receipt?: Receipt;
}

/** The request of `Double`. */
export interface DoubleRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The view's `turn`. */
  turn: number;
  /** Required. One of the view's `choices` during the doubling phase. */
  choice: Choice;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `Double`. */
export interface DoubleResponse {
  /** The table after the move. */
  view: TableView;
  /** The confirmation that the move is stored. */
  receipt?: Receipt;
}

/** The request of `Play`. */
export interface PlayRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The view's `turn`. */
  turn: number;
  /** The cards, with or without their suits. */
  cards?: Cards;
  /** Cards as people type them, such as `10 J Q K A` or `45677 as 45678`. */
  text?: string;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
  /** Which play the cards are meant as. Needed only if wild cards allow several legal plays. */
  reading?: Reading;
}

/** The response of `Play`. */
export interface PlayResponse {
  /** The table after the move. */
  view: TableView;
  /** The confirmation that the move is stored. */
  receipt?: Receipt;
}

/** The request of `Pass`. */
export interface PassRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tableId: string;
  /** Required. The view's `turn`. */
  turn: number;
  /** Optional fields to fill in the returned view. */
  options?: ViewOptions;
}

/** The response of `Pass`. */
export interface PassResponse {
  /** The table after the move. */
  view: TableView;
  /** The confirmation that the move is stored. */
  receipt?: Receipt;
}

/** The request of `GetHint`. */
export interface GetHintRequest {
  /** Required. */
  tableId: string;
  /** Adds an `explanation` to each suggestion in card play, which takes longer. */
  explain: boolean;
  /**
   * A legal move to compare with the best, such as the cards that the player has selected. If it is
   * not among the best, it takes the last place.
   */
  also?: Move;
}

/** The response of `GetHint`. */
export interface GetHintResponse {
  /** Up to five moves, best first. Plays name exact cards of the caller's hand. */
  suggestions: Suggestion[];
  /** The `turn` that the suggestions are for. */
  turn: number;
  /**
   * Whether the order is by expected points, with a near tie going to the better win chance.
   * Otherwise it is by win chance.
   */
  byPoints: boolean;
}

/** One message to `Session`. */
export interface SessionRequest {
  /**
   * An idempotency key, which the answer repeats. A retry with the same value is applied only once,
   * whether it comes on this stream, on another stream or as a unary call.
   */
  requestId: string;
  /**
   * Names the table, and the cursor to resume from. It must be the first request, and is sent
   * only once. Its answer is the first update.
   */
  watch?: WatchRequest;
  /** Makes a move. */
  move?: SessionRequestMakeMove;
  /** Adds a nonce. */
  addNonce?: SessionRequestAddNonce;
  /** Asks for another game. */
  playAgain?: SessionRequestPlayAgain;
}

/** Any move, with the turn that it is for. */
export interface SessionRequestMakeMove {
  /** Required. The view's `turn`. */
  turn: number;
  /** Required. */
  move?: Move;
}

/** The same as `AddNonce`. */
export interface SessionRequestAddNonce {
  /** Required. The view's `commitment`. */
  commitment: Hex;
  /** Required. From 1 to 32 random bytes. */
  nonce: Hex;
}

/** The same as `PlayAgain`. */
export type SessionRequestPlayAgain = Record<string, never>;

/** One message from `Session`: an update, an answer, or both. The reply to a heartbeat has neither. */
export interface SessionResponse {
  /** The new events, and the state of the table after them. */
  update?: Update;
  /**
   * The answer to a request. It is sent with the update that shows the request's effect, or after
   * that update.
   */
  answer?: SessionResponseAnswer;
}

/** The outcome of one request. */
export interface SessionResponseAnswer {
  /** The request's `requestId`. */
  requestId: string;
  /** Present if a move was stored. */
  receipt?: Receipt;
  /** Present if the request failed. */
  refusal?: Refusal;
}

/** How a record is written to a file. See docs/records.md. */
export type RecordFormat =
  /** No file. */
  | ""
  /** Tags and one move a line, for people to read. Save it as `.ddz`. */
  | "text"
  /** `GameRecord` in protobuf's JSON mapping. */
  | "json";

/** Where a game's cards came from. */
export type Origin =
  /** Not set. */
  | ""
  /**
   * A shuffle from the server's seed and the players' nonces. The cards are dealt again if every
   * seat declines to bid.
   */
  | "seed"
  /**
   * A shuffle from a seed that a tournament's tables share, without nonces. The game is void if
   * every seat declines to bid.
   */
  | "board"
  /** A given endgame, played face up and never rated. */
  | "position"
  /**
   * Given hands and a kitty, with no seed to check. It occurs only in files, such as those of
   * `landlord arena`.
   */
  | "deal";

/**
 * The start or end of a player's stream of the table. A client that only polls causes no such
 * events.
 */
export interface ConnectionEvent {
  /** The player's seat. */
  seat?: number;
  /**
   * When the server noticed the change, which for a dead connection can be about 20 s late. The
   * time is before `startTime` if the player was already disconnected at the deal.
   */
  time?: Time;
  /**
   * False if the player's last stream ended, and true if a stream began. A start with no end before
   * it is a first connection, a second device, or a reconnection after a replica died.
   */
  connected: boolean;
}

/** A whole game, with nothing hidden. */
export interface GameRecord {
  /** The version of this format: 1. */
  formatVersion: number;
  /** The game's id. */
  gameId: string;
  /** The id of the game's table. */
  tableId: string;
  /** The mode of the game's table. */
  mode: Mode;
  /** The id of the game's tournament, ladder rung or puzzle, if it has one. */
  contestId: string;
  /** The rules, with the defaults filled in. */
  rules?: Rules;
  /** The players, by seat. */
  players: Occupant[];
  /** When the cards were first dealt. */
  startTime?: Time;
  /** When the game ended. */
  endTime?: Time;
  /** Where the cards came from. */
  origin: Origin;
  /** The proof that the deal was fair. Absent for a given position or deal. */
  proof?: DealProof;
  /**
   * Each seat's starting cards, lowest first: those of the last deal without the kitty, or those of
   * the given position.
   */
  hands: Cards[];
  /** The last deal's kitty. Empty for a given position. */
  kitty: Card[];
  /** The seat that bid first on the last deal, or that led in the position. */
  firstBidder?: number;
  /** The landlord's seat. Absent if the bidding did not end. */
  landlord?: number;
  /** Every move, starting with the declines of each earlier deal. */
  steps: Step[];
  /** Who made each of `steps`. */
  actors: Actor[];
  /** Why the game ended. */
  ending: Ending;
  /** Who won, and the scores. Absent for a void game. */
  outcome?: Outcome;
  /** The wild rank, under `wildCards`. Absent if the bidding did not end. */
  wild: Rank;
  /** The seats that asked before the deal to play face up. */
  shownSeats: number[];
  /**
   * What each seat's purse held before the game, or 0 for no limit. Empty if the game had no
   * purses.
   */
  purses: number[];
  /** When each of `steps` was made, in seconds after `startTime`. Empty if the times are not known. */
  stepSeconds: number[];
  /** The last 20 connection events of each seat, oldest first. */
  connections: ConnectionEvent[];
  /** The id given to `CreateMatch`. Sent only with the admin key. */
  matchId: string;
  /** Each seat's `userId`, which is empty for a guest or a house bot. Sent only with the admin key. */
  userIds: string[];
  /** The cards that the last deal set aside, in the game for two. */
  aside: Card[];
  /** The game's coin room. Sent only to the operator. */
  roomId: string;
  /** The fee that each player paid in that room. Sent only to the operator. */
  fee: number;
  /** Present if the game was practice, which counts for nothing. */
  practice?: Practice;
}

/** What the rules say about a record's steps, so that a front end can replay it without the rules. */
export interface RecordOutline {
  /** The index in `steps` at which the last deal starts. */
  dealStart: number;
  /** The index in `steps` of each play that opened a trick. */
  trickStarts: number[];
  /** In the game for two, the peasant won or would have won with this many cards left. */
  handicap: number;
}

/** The request of `GetRecord`. */
export interface GetRecordRequest {
  /** Required. */
  gameId: string;
  /**
   * The table's invite code or watch code. Needed for a private game that the caller did not play
   * in.
   */
  inviteCode: string;
  /** Also returns the record as a file in this format. */
  format: RecordFormat;
}

/** The response of `GetRecord`. */
export interface GetRecordResponse {
  /** The game's record. */
  record: GameRecord;
  /** The file that `format` asked for, which `landlord replay` reads. */
  content: string;
  /** Where the record's last deal and its tricks start. */
  outline: RecordOutline;
}

/** The request of `ShareGame`. */
export interface ShareGameRequest {
  /** Required. */
  gameId: string;
}

/** The response of `ShareGame`. */
export interface ShareGameResponse {
  /** The code for `GetSharedRecord`. The browser table shows the game at `#/shared/CODE`. */
  shareCode: string;
}

/** The request of `GetSharedRecord`. */
export interface GetSharedRecordRequest {
  /** Required. */
  shareCode: string;
  /** Also returns the record as a file in this format. */
  format: RecordFormat;
}

/** The response of `GetSharedRecord`. */
export interface GetSharedRecordResponse {
  /** The game's record. */
  record: GameRecord;
  /** The file that `format` asked for. */
  content: string;
  /** Where the record's last deal and its tricks start. */
  outline: RecordOutline;
  /** The seat of the player who shared the game. Absent for a code from an earlier release. */
  seat?: number;
}

/** The evaluation of one of a player's moves. */
export interface ReviewedMove {
  /** The move's place in `GameRecord.steps`, counting from 1. */
  stepNumber: number;
  /** The move. */
  step?: Step;
  /** Whether the player, a house bot or a timeout made the move. */
  actor: Actor;
  /** The player's cards before the move, lowest first. */
  hand: Card[];
  /** The play that the move had to beat. Absent for a lead, a bid or a double. */
  toBeat?: Play;
  /** The chance, from 0 to 1, that the player's side wins after the move. */
  winChance: number;
  /**
   * The bot's move, if it was better: it had more expected points if `byPoints` is true, and
   * otherwise a higher win chance.
   */
  better?: Suggestion;
  /**
   * How much lower the win chance was than that of `better`. It is 0 if there is no `better`, or if
   * the chance was not lower.
   */
  cost: number;
  /** The player's expected score for the game after the move. Absent if the bot has no estimate. */
  expectedPoints?: number;
  /**
   * How much lower the expected score was than that of `better`. It is 0 if there is no `better`,
   * or if the score was not lower.
   */
  pointsCost: number;
  /**
   * Whether the move is judged by expected points instead of win chance. Bids and doubles are
   * judged by points, and so is card play, except in rated games, ladder games and puzzles. It is
   * false if a near tie in points went to the better chance, or the bot gave no expected points.
   */
  byPoints: boolean;
  /**
   * How serious the mistake was, on one scale for all moves. It equals `cost`, unless `byPoints`
   * is true. Then it is `pointsCost` divided by twice the amount that the player won or lost in
   * the game.
   */
  harm: number;
  /**
   * Why the move was worse than `better`, which then has an explanation too. Present only if
   * `explain` asked for it, for the player's own moves in card play.
   */
  explanation?: Explanation;
}

/** The evaluation of one player's moves in a game. */
export interface Review {
  /** The game's id. */
  gameId: string;
  /** The player's seat. */
  seat?: number;
  /** Each of the seat's moves on the last deal, in order, without any that `PlayOn` copied. */
  moves: ReviewedMove[];
  /**
   * The worst mistakes, worst first: up to three `moves` that the player made themselves and whose
   * `harm` is at least 0.02.
   */
  costliest: ReviewedMove[];
}

/** The request of `ReviewGame`. */
export interface ReviewGameRequest {
  /** Required. */
  gameId: string;
  /**
   * Explains each of the caller's own moves in card play that has a `better` move, and that
   * move. That takes longer the first time.
   */
  explain: boolean;
}

/** The response of `ReviewGame`. */
export interface ReviewGameResponse {
  /** The evaluation of the caller's moves. */
  review: Review;
}

/** The stage that a tournament is in. */
export type TournamentStatus =
  /** Not set. */
  | ""
  /** Players may register. */
  | "registering"
  /** Deals are being played. */
  | "running"
  /** The standings are final. */
  | "finished"
  /** The tournament never started, or the operator stopped it. `Tournament.cancellation` says why. */
  | "cancelled";

/** Why a tournament was cancelled. */
export type Cancellation =
  /** The tournament was not cancelled, or an earlier release cancelled it. */
  | ""
  /** Its organiser cancelled it. */
  | "by_organiser"
  /** The operator cancelled or stopped it. */
  | "by_operator"
  /** Nobody had registered by its start time. */
  | "no_entrants"
  /** It had no start time, and was not started within a day. */
  | "not_started"
  /** Its organiser was deleted or banned before the start. */
  | "organiser_gone";

/** How a tournament ranks its entrants. */
export type TournamentFormat =
  /**
   * A duplicate tournament. Every table plays the same deals, and each entrant earns matchpoints
   * against the entrants who held the same cards.
   */
  | ""
  /**
   * A knockout. Every table has its own cards, and scores add up from round to round. After each
   * round the lowest scores go out, until one table is left.
   */
  | "knockout";

/** Why a house bot earned an entrant's results. */
export type Absence =
  /** The entrant played. */
  | ""
  /** The entrant left after the start. */
  | "withdrew"
  /**
   * The entrant never came, or missed most of the scored deals. In a knockout, only the deals of
   * the entrant's last round count.
   */
  | "missed"
  /** The organiser removed the entrant. */
  | "removed";

/** The prize for one place, or for each of several places in a row. */
export interface Prize {
  /** The coins that each of these places wins, from 1 to 10^12. */
  coins: number;
  /** How many places win this prize. Default: 1. */
  places?: number;
}

/**
 * A tournament's settings. In a request, an absent field means its default. A response has the
 * defaults filled in.
 */
export interface TournamentTerms {
  /**
   * The rules at every table, which may be for any number of `players`. Only a private tournament
   * may have no clock, and a knockout must have clocks.
   */
  rules?: Rules;
  /**
   * The number of rounds, from 1 to 100. Seats are drawn again for each round. Default: 3. Leave it
   * out for a knockout: the server sets it from the number of entrants once the first round begins,
   * and lowers it if many are absent.
   */
  rounds?: number;
  /** The number of deals in a round, from 1 to 10. Default: 2. */
  dealsPerRound?: number;
  /**
   * The smallest number of entrants, from two full tables to 30. House bots are added to reach this
   * number, and then to fill the last table. Default: `maxPlayers`, but at least two tables and at
   * most three, which is from 6 to 9 in the game for three.
   */
  minEntrants?: number;
  /**
   * The tournament starts automatically once this many players have registered. From 1 to 300, or to
   * 3,000 in a knockout. Default: the most.
   */
  maxPlayers?: number;
  /** The level of the house bots that fill the empty places. Default: skilled. */
  houseLevel?: BotLevel;
  /**
   * The pause before each deal, up to 10 minutes. A table of house bots alone does not pause.
   * Default: 10 s, or no pause if the bidding has no clock.
   */
  breakTime?: Milliseconds;
  /** Default: a duplicate tournament. */
  format: TournamentFormat;
  /**
   * Only for a knockout: the percentage of each round's entrants who go through, from 10 to 75. The
   * number is rounded up to whole tables, but at least one table goes out. Default: 50.
   */
  advancePercent?: number;
  /**
   * The coins that entering costs, up to 10^12. Only the admin key may set a fee or prizes, and only
   * the operator's accounts may then enter.
   */
  entryFee: number;
  /**
   * The prizes, from first place down, for up to 300 places in up to 20 items. They are paid when
   * the tournament finishes. The prize of a house bot, or of an entrant with an `absence`, is not
   * paid. Entrants who share a rank share its prizes, rounded down.
   */
  prizes: Prize[];
}

/** A knockout's current round, or else its last. */
export interface KnockoutRound {
  /** How many entrants play in this round. */
  entrants: number;
  /**
   * The cut: entrants with this `place` or a better one go through. Fewer go through if most are
   * absent. It is 0 at the final table.
   */
  cut: number;
  /** How many tables have yet to finish the round. */
  tablesPlaying: number;
}

/** The caller's part in a tournament. */
export interface TournamentEntry {
  /**
   * The caller's number in the standings and results, from 1. It can change until the start.
   * In a knockout it is the order of registration, and has gaps where players left.
   */
  entrantNumber: number;
  /** The table at which the caller should sit now. Empty between games. */
  tableId: string;
  /**
   * The deal that the caller plays now or next, counting from 1. It is 0 before the start, and
   * after the caller's last deal.
   */
  dealNumber: number;
  /**
   * When that deal begins. Absent once the deal has begun, and while other tables are still
   * finishing the previous round.
   */
  dealTime?: Time;
  /**
   * Whether the caller has withdrawn, or was away when their last game ended. A house bot then
   * plays their seat from the first move of each game. `JoinTournament` ends the absence, and
   * `JoinTable` takes back the seat in the current game.
   */
  absent: boolean;
  /** Whether the caller has left after the start. They get no table until they join again. */
  withdrawn: boolean;
  /** Whether the organiser has removed the caller, who is then withdrawn and cannot join again. */
  removed: boolean;
  /** In a knockout that has begun: the caller's `Standing.rank`, over every game that has ended. */
  place: number;
  /** In a knockout: the sum of the caller's scores. */
  score: number;
  /** Whether the caller has gone out of a knockout. They get no more tables. */
  knockedOut: boolean;
  /** The coins that the caller has won, once the tournament has finished. */
  prize: number;
  /**
   * Whether `LeaveTournament` would take the caller out. It is false once they have withdrawn or
   * have no deal left to play.
   */
  mayWithdraw: boolean;
}

/** A player whose move a table without clocks is waiting for. */
export interface AwaitedEntrant {
  /** The entrant's id and name. */
  entrant?: Occupant;
  /** When their turn began. */
  turnTime?: Time;
  /**
   * Whether the entrant has no stream of their table open, because they never came or have gone.
   * Otherwise they may just be thinking. Disconnected entrants are listed first.
   */
  disconnected: boolean;
}

/** A tournament, as the caller sees it. */
export interface TournamentInfo {
  /** The tournament's id, which is also the `contestId` of its tables. */
  tournamentId: string;
  /**
   * The tournament's name. Users choose it, so escape it before you show it. Empty if the organiser
   * has been deleted.
   */
  name: string;
  /** The player who created the tournament. For the admin key, the `playerId` is `operator`. */
  organiser?: Occupant;
  /** Whether the tournament is unlisted, and needs the invite code to join or read. */
  private: boolean;
  /** The code with which others join. Sent only to the organiser, and to those who entered with it. */
  inviteCode: string;
  /** The settings, with the defaults filled in. */
  terms?: TournamentTerms;
  /** The stage that the tournament is in. */
  status: TournamentStatus;
  /** The number of registered players. After the start, it includes the house bots. */
  entrantCount: number;
  /** The current round, or else the last one, counting from 1. It is 0 before the start. */
  round: number;
  /**
   * How many deals every table has finished. A duplicate tournament's standings count only these.
   * In a knockout, it rises at the end of each round.
   */
  dealsScored: number;
  /** When the tournament was created. */
  createTime?: Time;
  /** When the tournament started, or will start automatically. */
  startTime?: Time;
  /** When the tournament finished or was cancelled. */
  endTime?: Time;
  /** The caller's part in the tournament. Absent unless the caller is an entrant. */
  entry?: TournamentEntry;
  /** Whether any guest may enter without the invite code. */
  openToAll: boolean;
  /**
   * The entrants whose turn has lasted 10 s or more. Sent only to the organiser of a tournament
   * without clocks.
   */
  awaited: AwaitedEntrant[];
  /** Present in a knockout, once its first round has begun. */
  knockout?: KnockoutRound;
  /** Why the tournament was cancelled. */
  cancellation: Cancellation;
  /**
   * Whether the organiser has removed the caller, who cannot join again. A caller who was removed
   * before the start has no `entry`.
   */
  removed: boolean;
}

/** One entrant's total over the deals scored. */
export interface Standing {
  /**
   * The entrant's place, counting from 1. Entrants with equal matchpoints share a rank, but those
   * with an `absence` come last. A knockout has no shared ranks. It orders by the round reached,
   * then puts those with an `absence` last, then orders by score, and then by entrant number.
   */
  rank: number;
  /** The entrant's number, from 1. */
  entrantNumber: number;
  /** The entrant's id and name. */
  entrant?: Occupant;
  /**
   * On each deal, the entrant earns 1 matchpoint for each entrant who scored less with the same
   * cards, and half a matchpoint for each who scored the same. A knockout has no matchpoints.
   */
  matchpoints: number;
  /** The matchpoints as a percentage of the most that were possible, from 0 to 100. */
  percentage: number;
  /** The sum of the entrant's scores. It orders the list within a shared rank. */
  score: number;
  /** The number of deals in which the player was away at the end, or timed out and never moved. */
  dealsMissed: number;
  /** Set if a house bot earned these results. */
  absence: Absence;
  /** In a knockout: the round that the entrant has reached. */
  round: number;
  /** Whether the entrant has gone out of a knockout. */
  knockedOut: boolean;
  /** The coins that the entrant has won, once the tournament has finished. */
  prize: number;
  /**
   * 1 for gold, 2 for silver and 3 for bronze, once the tournament has finished. Otherwise 0. An
   * entrant with an `absence` gets no medal.
   */
  medal: number;
}

/** What one entrant did with one hand. */
export interface SeatResult {
  /** The entrant's number, from 1. */
  entrantNumber: number;
  /** The entrant's id and name. */
  entrant?: Occupant;
  /** The game's score; 0 for a void game. */
  score: number;
  /** The matchpoints that the score earned against the same seat at the other tables. */
  matchpoints: number;
}

/** One table's game on one deal. */
export interface TableResult {
  /** The game's id, for `GetRecord`. */
  gameId: string;
  /** The code that `GetRecord` needs for this game, in a private tournament. */
  inviteCode: string;
  /** Why the game ended. */
  ending: Ending;
  /** The landlord's seat. Absent for a void game. */
  landlord?: number;
  /** The results, by seat. */
  seats: SeatResult[];
  /**
   * Whether the game was void through no fault of its players. Its seats then get average
   * matchpoints, and its scores are not compared with those of other tables.
   */
  averaged: boolean;
}

/** One deal at every table. */
export interface DealResult {
  /** The deal's number in the tournament, counting from 1. */
  dealNumber: number;
  /** The deal's round. */
  round: number;
  /**
   * The result at each table. In a duplicate tournament, the same seat held the same cards at every
   * table.
   */
  tables: TableResult[];
}

/** The request of `CreateTournament`. */
export interface CreateTournamentRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** The tournament's name, with the same limits as a player's name. Default: the organiser's name. */
  name: string;
  /** Whether the tournament is unlisted, and needs the invite code to join or read. */
  private: boolean;
  /** The tournament's settings. Leave them out for the defaults. */
  terms?: TournamentTerms;
  /**
   * When the tournament starts automatically, at most 30 days ahead. A tournament without a start
   * time is cancelled unless it starts within a day.
   */
  startTime?: Time;
  /**
   * Also registers the caller. If `maxPlayers` is 1, the tournament then starts at once, against
   * house bots.
   */
  join: boolean;
  /**
   * Lets any guest enter a public tournament. The risk is that one person can enter twice, and see
   * a deal at one table before playing it at another.
   */
  openToAll: boolean;
}

/** The response of `CreateTournament`. */
export interface CreateTournamentResponse {
  /** The new tournament, with its invite code. */
  tournament: TournamentInfo;
}

/** The request of `JoinTournament`. */
export interface JoinTournamentRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /**
   * Identifies a tournament that the caller has already entered, or a public one that admits the
   * caller.
   */
  tournamentId: string;
  /** Identifies any tournament, without `tournamentId`. Case, spaces and dashes are ignored. */
  inviteCode: string;
  /** The user to enter. Required with the admin key, and refused without it. */
  userId: string;
}

/** The response of `JoinTournament`. */
export interface JoinTournamentResponse {
  /** The tournament, with the player's entry. */
  tournament: TournamentInfo;
}

/** The request of `LeaveTournament`. */
export interface LeaveTournamentRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tournamentId: string;
  /** The user to withdraw. Required with the admin key, and refused without it. */
  userId: string;
}

/** The response of `LeaveTournament`. */
export type LeaveTournamentResponse = Record<string, never>;

/** The request of `StartTournament`. */
export interface StartTournamentRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tournamentId: string;
}

/** The response of `StartTournament`. */
export interface StartTournamentResponse {
  /** The tournament, started. */
  tournament: TournamentInfo;
}

/** The request of `CancelTournament`. */
export interface CancelTournamentRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tournamentId: string;
}

/** The response of `CancelTournament`. */
export interface CancelTournamentResponse {
  /** The tournament, cancelled. */
  tournament: TournamentInfo;
}

/** The request of `RemoveEntrant`. */
export interface RemoveEntrantRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tournamentId: string;
  /** Required. */
  playerId: string;
}

/** The response of `RemoveEntrant`. */
export interface RemoveEntrantResponse {
  /** The tournament afterwards. */
  tournament: TournamentInfo;
}

/** The request of `HandSeatToBot`. */
export interface HandSeatToBotRequest {
  /** An idempotency key: a retry with the same value is applied only once. */
  requestId: string;
  /** Required. */
  tournamentId: string;
  /** Required. */
  playerId: string;
}

/** The response of `HandSeatToBot`. */
export interface HandSeatToBotResponse {
  /** The tournament afterwards. */
  tournament: TournamentInfo;
}

/** The request of `WatchTournament`. */
export interface WatchTournamentRequest {
  /** This or `inviteCode` is required. */
  tournamentId: string;
  /** Needed for a private tournament, unless the caller organises it or has entered it. */
  inviteCode: string;
  /** Also asks for the standings. Without them, no message is sent when another player registers. */
  standings: boolean;
}

/** One message of `WatchTournament`. */
export interface WatchTournamentResponse {
  /** The tournament's current state. */
  tournament: TournamentInfo;
  /** Every entrant, best first, if `standingsChanged`. A knockout sends only its first 20. */
  standings: Standing[];
  /**
   * True in the first message, and whenever the standings differ from the last that were sent.
   * Always false unless they were asked for.
   */
  standingsChanged: boolean;
}

/** The request of `GetTournament`. */
export interface GetTournamentRequest {
  /** This or `inviteCode` is required. */
  tournamentId: string;
  /** Needed for a private tournament, unless the caller organises it or has entered it. */
  inviteCode: string;
}

/** The response of `GetTournament`. */
export interface GetTournamentResponse {
  /** The tournament's current state. */
  tournament: TournamentInfo;
}

/** The request of `ListTournaments`. */
export interface ListTournamentsRequest {
  /** Lists the tournaments that the caller organises or has entered, instead of the public ones. */
  mine: boolean;
  /** The page size. Default: 20. At most 100 items are returned. */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
  /**
   * The numbers of players at a table whose tournaments to list. Others are left out, so a page may
   * be shorter than `pageSize`. Default: only 3, or every number with `mine`.
   */
  players: number[];
  /**
   * Lists only the tournaments that are not over. With `mine`, this is cheap enough to poll every
   * few seconds from any screen, to learn that a table is waiting for the caller.
   */
  unfinished: boolean;
}

/** The response of `ListTournaments`. */
export interface ListTournamentsResponse {
  /** One page of the list. */
  tournaments: TournamentInfo[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The request of `GetStandings`. */
export interface GetStandingsRequest {
  /** This or `inviteCode` is required. */
  tournamentId: string;
  /** Needed for a private tournament, unless the caller organises it or has entered it. */
  inviteCode: string;
  /**
   * The page size. By default, and at most, a page has all of a duplicate tournament's entrants, or
   * 100 of a knockout's.
   */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
}

/** The response of `GetStandings`. */
export interface GetStandingsResponse {
  /** The tournament's state at the time of the standings. */
  tournament: TournamentInfo;
  /** One page of the entrants, best first. While games go on, an entrant can move between pages. */
  standings: Standing[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The request of `ListDealResults`. */
export interface ListDealResultsRequest {
  /** This or `inviteCode` is required. */
  tournamentId: string;
  /** Needed for a private tournament, unless the caller organises it or has entered it. */
  inviteCode: string;
  /**
   * The page size. Default: 20. At most 50 deals are returned. A knockout's page has at most 100
   * tables, so its last deal may continue on the next page.
   */
  pageSize: number;
  /** The previous response's `nextPageToken`. Empty for the first page. */
  pageToken: string;
}

/** The response of `ListDealResults`. */
export interface ListDealResultsResponse {
  /** One page of the list. */
  deals: DealResult[];
  /** The `pageToken` for the next page. Empty on the last page. */
  nextPageToken: string;
}

/** The unary methods, by name. */
export interface Calls {
  /** Returns the play that some cards form, if any. */
  Classify: { request: ClassifyRequest; response: ClassifyResponse };
  /** Lists the plays that a hand can make. */
  ListPlays: { request: ListPlaysRequest; response: ListPlaysResponse };
  /** Creates a leisure (unrated) table and seats the caller at it. */
  CreateTable: { request: CreateTableRequest; response: CreateTableResponse };
  /**
   * Seats the caller in a free seat, or returns them to their own seat. The game starts when all
   * seats are filled. A player who lost their seat by being away gets it back between games, with
   * their score, if it is still empty or has the house bot that replaced them. In a series, they
   * get it back from that bot during a game too.
   */
  JoinTable: { request: JoinTableRequest; response: JoinTableResponse };
  /**
   * Seats the caller at the public table where a game is most likely to start, or creates a table.
   * Players who call at the same moment are seated together.
   */
  FindTable: { request: FindTableRequest; response: FindTableResponse };
  /**
   * Gives up the caller's seat. During a game, a house bot plays the seat, and the result still
   * counts. A ladder game or a puzzle ends at once, as `ENDING_ABANDONED`.
   */
  LeaveTable: { request: LeaveTableRequest; response: LeaveTableResponse };
  /**
   * Puts a house bot in a free seat of the caller's table. If no seat is free at a private table,
   * the bot takes the seat of a player who is away. During a game or a series, the bot only stands
   * in for a `disconnected` player, and gives the seat back when they return.
   */
  AddBot: { request: AddBotRequest; response: AddBotResponse };
  /**
   * Removes a house bot from the caller's table, before or between games. Only the host may call
   * it. The host is the player in the lowest seat who is not away, which at first is the table's
   * creator.
   */
  RemoveBot: { request: RemoveBotRequest; response: RemoveBotResponse };
  /**
   * Removes another player from the caller's private table, before or between games, and keeps them
   * from sitting down again. Only the host may call it, and only for a player in a higher seat. The
   * seats of a series are set once it has begun.
   */
  RemovePlayer: { request: RemovePlayerRequest; response: RemovePlayerResponse };
  /** Lists the public tables that have a free seat, newest first. */
  ListOpenTables: { request: ListOpenTablesRequest; response: ListOpenTablesResponse };
  /** Lists the tables at which the caller sits, newest first. */
  ListMyTables: { request: ListMyTablesRequest; response: ListMyTablesResponse };
  /**
   * Returns the caller's current view of a table. The call also shows that the player is present,
   * so a client without a stream should make it at least every 10 s. With the admin key, it returns
   * a spectator's view of any table.
   */
  GetView: { request: GetViewRequest; response: GetViewResponse };
  /** Lets a house bot play the caller's seat, or takes the seat back. A puzzle has no autoplay. */
  SetAutoplay: { request: SetAutoplayRequest; response: SetAutoplayResponse };
  /**
   * Asks to play the next deal with the caller's hand face up, for five times the stake, or cancels
   * that request. The table must have `showHands`. Call it before `PlayAgain`, which may deal at
   * once.
   */
  ShowHand: { request: ShowHandRequest; response: ShowHandResponse };
  /**
   * Asks for another game at this table. The game starts when every player has asked. In an
   * operator's series, it also starts at the view's `deadline`.
   */
  PlayAgain: { request: PlayAgainRequest; response: PlayAgainResponse };
  /**
   * Agrees to end a series early, or withdraws that agreement. The series ends once every player
   * who is not away has agreed. A game in progress is finished first.
   */
  EndSeries: { request: EndSeriesRequest; response: EndSeriesResponse };
  /** Sends a fixed phrase or an emote. The view's `aids` must have `emotes`. */
  SendEmote: { request: SendEmoteRequest; response: SendEmoteResponse };
  /** Returns what a sign-in form needs to know about this server. Needs no token. */
  GetSignInTerms: { request: GetSignInTermsRequest; response: GetSignInTermsResponse };
  /** Creates a guest player and returns its token. Needs no token. */
  SignIn: { request: SignInRequest; response: SignInResponse };
  /** Returns the profile of the caller, or of any other player. It also accepts the admin key. */
  GetPlayer: { request: GetPlayerRequest; response: GetPlayerResponse };
  /**
   * Changes a guest's name, including in their unfinished tournaments. Tables at which the guest
   * already sits keep the old name.
   */
  RenamePlayer: { request: RenamePlayerRequest; response: RenamePlayerResponse };
  /**
   * Lists the caller's games whose records are still kept, newest first. A game appears shortly
   * after it ends. A tournament game appears once every table has finished its deal. With the admin
   * key, the call lists any player's games.
   */
  ListGames: { request: ListGamesRequest; response: ListGamesResponse };
  /**
   * Returns the caller's coins, or with the admin key any player's. They include every game that
   * has ended. A guest gets the starting sum, or a top-up that is due, by this call.
   */
  GetWallet: { request: GetWalletRequest; response: GetWalletResponse };
  /**
   * Lists the changes of the caller's balance, or with the admin key any player's, newest first.
   * Changes are kept at least as long as records.
   */
  ListLedger: { request: ListLedgerRequest; response: ListLedgerResponse };
  /**
   * Deletes the caller, who must be a guest, as the operator's `DeletePlayer` does. The token stops
   * working, so a retry fails with `TOKEN_INVALID`.
   */
  DeleteGuest: { request: DeleteGuestRequest; response: DeleteGuestResponse };
  /**
   * Lists the rooms that are open to the caller's kind of coins, with how many players are in each,
   * and the caller's balance. With the admin key, it lists every room.
   */
  ListRooms: { request: ListRoomsRequest; response: ListRoomsResponse };
  /**
   * Puts the caller in a room's queue. It returns the existing ticket if the caller is already in
   * this queue, or is seated in a game of this rated or coin room that has not ended.
   *
   * A coin room refuses with `NOT_ENOUGH_COINS`, `TOO_MANY_COINS`, or `PURSE_IN_USE` while another
   * room's table holds the caller's coins. In rated and coin rooms, tables are drawn at random
   * from those who wait, about every two seconds.
   */
  JoinQueue: { request: JoinQueueRequest; response: JoinQueueResponse };
  /**
   * Returns the caller's latest ticket. A client that polls should call it about twice a second.
   * The server deletes a ticket a few minutes after the ticket ends or its table closes.
   */
  GetTicket: { request: GetTicketRequest; response: GetTicketResponse };
  /**
   * Takes the caller out of a queue. If a table was found first, the ticket is returned as matched,
   * and the game counts.
   */
  LeaveQueue: { request: LeaveQueueRequest; response: LeaveQueueResponse };
  /**
   * Lists the players who have finished a rated game, highest rating first. Players with a
   * provisional rating come after all the others.
   */
  ListLeaders: { request: ListLeadersRequest; response: ListLeadersResponse };
  /**
   * Returns a token for one of the operator's users, and creates the account on the first call. An
   * account never expires, and its 20 newest tokens work until they are revoked.
   */
  IssueToken: { request: IssueTokenRequest; response: IssueTokenResponse };
  /** Changes an account's data, or its card counter, including at the tables where the user sits. */
  UpdateAccount: { request: UpdateAccountRequest; response: UpdateAccountResponse };
  /**
   * Adds coins to a player's balance, or takes them, once for each `transferId`. Taking more than
   * the player has fails with `NOT_ENOUGH_COINS`. Taking what a table holds fails with
   * `PURSE_IN_USE`.
   */
  AddCoins: { request: AddCoinsRequest; response: AddCoinsResponse };
  /** Adds up every player's coins, while games go on. Its time grows with the number of players. */
  AuditCoins: { request: AuditCoinsRequest; response: AuditCoinsResponse };
  /**
   * Creates a coin room, or replaces the room that has its id. Games in progress keep their terms.
   * A server has at most 100 coin rooms.
   */
  SetRoom: { request: SetRoomRequest; response: SetRoomResponse };
  /** Deletes a coin room, if there is one with this id. Games in progress are played to their end. */
  DeleteRoom: { request: DeleteRoomRequest; response: DeleteRoomResponse };
  /** Lists the tables that have not closed, newest first. */
  ListLiveTables: { request: ListLiveTablesRequest; response: ListLiveTablesResponse };
  /**
   * Lists the players who have a stream open, or have made a call in the last 30 s. For one room, it
   * lists the players who wait in its queue, and then those who sit at its tables.
   */
  ListOnlinePlayers: { request: ListOnlinePlayersRequest; response: ListOnlinePlayersResponse };
  /** Makes all of a player's tokens invalid, and ends the player's streams, on every replica. */
  RevokeTokens: { request: RevokeTokensRequest; response: RevokeTokensResponse };
  /**
   * Deletes a player's tokens, profile, history, rating, coins and seats, and removes their name
   * everywhere. Results keep the `userId` until they expire. The same `userId` can be used again
   * at once, as a new player.
   */
  DeletePlayer: { request: DeletePlayerRequest; response: DeletePlayerResponse };
  /**
   * Bans a player from every call, queue, table, tournament and leaderboard. The player is told the
   * reason. The ban replaces any earlier one.
   */
  BanPlayer: { request: BanPlayerRequest; response: BanPlayerResponse };
  /**
   * Lifts a player's ban, if there is one. The player's tokens work again, but the player does not
   * get their seats back.
   */
  UnbanPlayer: { request: UnbanPlayerRequest; response: UnbanPlayerResponse };
  /** Finds a player, with their user id, any ban and the tables at which they sit. */
  LookUpPlayer: { request: LookUpPlayerRequest; response: LookUpPlayerResponse };
  /** Finds a match's table and results. */
  LookUpMatch: { request: LookUpMatchRequest; response: LookUpMatchResponse };
  /**
   * Creates a table with assigned seats, for one unrated game or a series. The match starts when
   * all its players have arrived. It is void, as `ENDING_NO_SHOW`, if they do not arrive in time.
   */
  CreateMatch: { request: CreateMatchRequest; response: CreateMatchResponse };
  /**
   * Closes any table, and ends its game without a result. It does nothing to a table that has
   * already closed.
   */
  VoidTable: { request: VoidTableRequest; response: VoidTableResponse };
  /**
   * Reads one page of the results feed. Every game that ends on this server appears in the feed
   * exactly once. The call fails with `CURSOR_EXPIRED` if the results after the cursor are no
   * longer kept.
   */
  ListResults: { request: ListResultsRequest; response: ListResultsResponse };
  /**
   * Returns the ladder with the caller's progress. A game counts towards the progress as soon as it
   * ends.
   */
  GetLadder: { request: GetLadderRequest; response: GetLadderResponse };
  /**
   * Seats the caller at the next game of a rung's match. If the caller already has a ladder game in
   * progress, on any rung, the call returns that game instead.
   */
  StartLadderGame: { request: StartLadderGameRequest; response: StartLadderGameResponse };
  /** Lists every puzzle, easiest first, with the caller's progress. */
  ListPuzzles: { request: ListPuzzlesRequest; response: ListPuzzlesResponse };
  /** Starts a new attempt at a puzzle, and voids any attempt that is still in progress. */
  StartPuzzle: { request: StartPuzzleRequest; response: StartPuzzleResponse };
  /**
   * Returns the best moves in a position, each with its estimates and its explanation. A player who
   * sits in a game in progress that has no hints is refused with `AIDS_OFF`. A player's analyses run
   * one at a time, and the time that the bots spend on them is limited.
   */
  AnalysePosition: { request: AnalysePositionRequest; response: AnalysePositionResponse };
  /**
   * Opens a private table without clocks, at which the caller plays on from a point of an ended game
   * against house bots. The game is practice. Later games at that table are ordinary leisure games.
   * It is refused during a game without hints, as `AnalysePosition` is.
   */
  PlayOn: { request: PlayOnRequest; response: PlayOnResponse };
  /**
   * Takes back the caller's last move and all moves since, if the view has `mayTakeBack`. Moves
   * that left no choice are skipped. The game becomes practice, and the turn gets a new number. If
   * the game has just ended, its result stands, and the practice game gets a new id.
   */
  TakeBack: { request: TakeBackRequest; response: TakeBackResponse };
  /**
   * Returns what the caller's mistakes have cost in their recent games. It answers at once from the
   * reviews that are kept, and starts any that are missing. Call again until none is pending.
   */
  GetWeaknesses: { request: GetWeaknessesRequest; response: GetWeaknessesResponse };
  /**
   * Lists the positions of the caller's costliest recent mistakes that they have yet to get right.
   * It starts missing reviews, as `GetWeaknesses` does.
   */
  ListExercises: { request: ListExercisesRequest; response: ListExercisesResponse };
  /**
   * Judges a move in an exercise, and explains it. A right answer takes the exercise off the list.
   * An illegal move is refused as it would be at a table.
   */
  AnswerExercise: { request: AnswerExerciseRequest; response: AnswerExerciseResponse };
  /**
   * Adds a nonce (the caller's own random bytes) to the next shuffle, so that the server alone
   * cannot choose the deal. This is optional.
   */
  AddNonce: { request: AddNonceRequest; response: AddNonceResponse };
  /** Calls, robs, bids or declines. */
  Bid: { request: BidRequest; response: BidResponse };
  /** Makes the caller's choice in the doubling phase. */
  Double: { request: DoubleRequest; response: DoubleResponse };
  /** Plays cards. */
  Play: { request: PlayRequest; response: PlayResponse };
  /** Passes instead of beating the last play. */
  Pass: { request: PassRequest; response: PassResponse };
  /** Suggests moves on the caller's turn, if the view's `aids` have `hints`. */
  GetHint: { request: GetHintRequest; response: GetHintResponse };
  /**
   * Returns a game's record, which is kept after its table has closed. The admin key can also read
   * private records.
   */
  GetRecord: { request: GetRecordRequest; response: GetRecordResponse };
  /**
   * Returns a share code for a game that the caller played. Anyone with the code can read that
   * game's record, and nothing else. A player always gets the same code for a game, so the call is
   * safe to repeat.
   */
  ShareGame: { request: ShareGameRequest; response: ShareGameResponse };
  /** Returns the record of a game that was shared. Needs no token. */
  GetSharedRecord: { request: GetSharedRecordRequest; response: GetSharedRecordResponse };
  /**
   * Evaluates the caller's moves in a game that they played. Each move is judged only on what the
   * caller could see at the time. Reviewing a table's last game keeps the caller present at that
   * table for a minute. For longer, keep its stream open. A review is made once, and is then kept
   * as long as the record.
   */
  ReviewGame: { request: ReviewGameRequest; response: ReviewGameResponse };
  /** Creates a tournament that is open for registration, with the caller as its organiser. */
  CreateTournament: { request: CreateTournamentRequest; response: CreateTournamentResponse };
  /**
   * Registers the caller, or brings back an entrant who is absent or has withdrawn. A guest whose
   * rating is still provisional needs the invite code, unless the tournament is `openToAll`.
   * Registering holds the `entryFee` in the player's balance, until the tournament ends.
   */
  JoinTournament: { request: JoinTournamentRequest; response: JoinTournamentResponse };
  /**
   * Cancels the caller's registration, and returns their fee. After the start, it withdraws the
   * caller instead: a novice house bot plays their cards, they rank below everyone who played, and
   * the fee is kept. If the only player leaves a tournament without clocks, it finishes at once.
   * After the caller's last deal it changes nothing, which `TournamentEntry.may_withdraw` shows.
   */
  LeaveTournament: { request: LeaveTournamentRequest; response: LeaveTournamentResponse };
  /**
   * Starts the tournament: fills the empty places with house bots, and deals. Only the organiser
   * may call it.
   */
  StartTournament: { request: StartTournamentRequest; response: StartTournamentResponse };
  /**
   * Cancels a tournament that has not started, and returns every fee. Only the organiser may call
   * it. The admin key can also cancel a running tournament, which voids its games in play.
   */
  CancelTournament: { request: CancelTournamentRequest; response: CancelTournamentResponse };
  /**
   * Removes a player permanently. After the start, a house bot takes their seat, and they rank
   * below everyone who played. Only the organiser may call it.
   */
  RemoveEntrant: { request: RemoveEntrantRequest; response: RemoveEntrantResponse };
  /**
   * Lets a house bot play for an entrant in `Tournament.awaited`, until the entrant comes back.
   * Only the organiser may call it.
   */
  HandSeatToBot: { request: HandSeatToBotRequest; response: HandSeatToBotResponse };
  /** Returns a tournament, with the table at which the caller should sit now. */
  GetTournament: { request: GetTournamentRequest; response: GetTournamentResponse };
  /**
   * Lists the public tournaments, or the caller's own. Tournaments that are not over come first,
   * and each group is sorted newest first.
   */
  ListTournaments: { request: ListTournamentsRequest; response: ListTournamentsResponse };
  /** Returns a page of the registered players, the live standings or the final ranking. */
  GetStandings: { request: GetStandingsRequest; response: GetStandingsResponse };
  /**
   * Lists the deals that every table has finished, in order, with each table's result. A knockout
   * lists the deals of its finished rounds.
   */
  ListDealResults: { request: ListDealResultsRequest; response: ListDealResultsResponse };
}

/** The server streams, by name. */
export interface Streams {
  /**
   * Streams a table's updates to a player or a spectator, until the table closes. If the stream
   * breaks, call again on any replica with the last cursor: no event is missed or repeated. The
   * server notices a dead connection within 20 s over gRPC or WebSocket, and in about 15 s over
   * plain HTTP.
   */
  Watch: { request: WatchRequest; response: WatchResponse };
  /**
   * Streams the caller's latest ticket, at once and then whenever it changes. The stream ends when
   * the ticket is no longer waiting. If it breaks, call again on any replica.
   */
  WatchTicket: { request: WatchTicketRequest; response: WatchTicketResponse };
  /**
   * Streams the results feed. The first page is sent at once and may be empty; later results are
   * sent as games end. If the stream breaks, call again on any replica with the last cursor.
   */
  WatchResults: { request: WatchResultsRequest; response: WatchResultsResponse };
  /**
   * Streams a tournament's state, at once and then whenever a change concerns the caller. The
   * stream ends when the tournament does. If it breaks, call again on any replica. In a knockout,
   * the effect of other tables' games on the caller's place is sent every 10 s.
   */
  WatchTournament: { request: WatchTournamentRequest; response: WatchTournamentResponse };
}

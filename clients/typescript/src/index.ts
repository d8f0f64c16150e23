// The TypeScript SDK of Landlord War, which signs in, reconnects, resumes streams and retries calls.
export { Admin, type AdminOptions, type Who } from "./admin";
export type { Fields, RequestOf, ResponseOf, Servers, StreamMethod } from "./baseClient";
export { cardId, playedBy, withoutCards } from "./cards";
export {
  Client,
  type ClientOptions,
  type QuickMatchOptions,
  type SignInOptions,
} from "./client";
export type { AnalysisOptions, KnownPosition } from "./coach";
export type { Init } from "./codec";
export type { ConnectionOptions } from "./connection";
export { checkDeal, type DealFindings } from "./deal/check";
export type { DealStore, ObservedDeal } from "./deal/observations";
export { type Deal, dealCards } from "./deal/shuffle";
export { type Code, LandlordError, type Reason } from "./errors";
export * from "./gen/messages";
export { LAYOUTS, type Layout, layoutOf } from "./layout";
export type { LoginStorage } from "./login";
export type { AnyCards, AnyMove } from "./moves";
export type { WaitOptions } from "./queue";
export type { Fetch, Runtime, Socket, SocketClass } from "./runtime";
export type { Stream } from "./stream";
export { type Bot, Table, type TableOptions } from "./table";
export type { TableUpdate } from "./tableStream";
export { type StandingsPage, Tournament } from "./tournament";

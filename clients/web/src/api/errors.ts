import { LandlordError, type Reason } from "landlord-war";

/** Returns why a call failed. An error that is not the SDK's is `UNKNOWN`. */
export const reasonOf = (error: unknown): Reason =>
  error instanceof LandlordError ? error.reason : "UNKNOWN";

/** Returns the exact cause of a refusal, or "" if its reason says it all. */
export const detailOf = (error: unknown) => (error instanceof LandlordError ? error.detail : "");

// What this server lets players do.
import type { GetSignInTermsResponse, KindsOfPlay } from "landlord-war";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The server's terms. They are absent if the server has not answered. */
export const ServerTerms = createContext<GetSignInTermsResponse | undefined>(undefined);

/** Returns a function that says whether the server allows any of the kinds of play given to it. */
export function useAllows() {
  const allowed = useContext(ServerTerms)?.allowed;
  return (...kinds: (keyof KindsOfPlay)[]) => !allowed || kinds.some((kind) => allowed[kind]);
}

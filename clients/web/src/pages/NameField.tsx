import { players } from "../api";
import { useQuery } from "../api/hooks";
import { type Text, TextField } from "../ui/controls";
import { t } from "../words";

export const useSignInTerms = () => useQuery(() => players.getSignInTerms({})).value;

/** States this server's limit on a name. */
export function NameField(field: Text) {
  const terms = useSignInTerms();
  return <TextField {...field} note={terms && t().nameLimit(terms.maxNameLength)} />;
}

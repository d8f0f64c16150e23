import { useContext } from "preact/hooks";
import { ServerTerms } from "../api/terms";
import { type Text, TextField } from "../ui/controls";
import { t } from "../words";

/** A text field for a name, which shows the server's limit on its length. */
export function NameField(field: Text) {
  const terms = useContext(ServerTerms);
  return <TextField {...field} note={terms && t().nameLimit(terms.maxNameLength)} />;
}

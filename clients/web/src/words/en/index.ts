import { coach } from "./coach";
import { coins } from "./coins";
import { games } from "./games";
import { knockout } from "./knockout";
import { pages } from "./pages";
import { refusals } from "./refusals";
import { seats } from "./seats";
import { series } from "./series";
import { table } from "./table";
import { terms } from "./terms";

export const en = {
  ...games,
  ...pages,
  ...refusals,
  ...seats,
  ...table,
  ...terms,
  coach,
  coins,
  knockout,
  series,
};

import { Icon } from "../art/Icon";
import { link } from "../routes";
import { formatCompact, formatNumber, formatShort, t } from "../words";
import { lobby } from "./lobby";

/** Draws a number of coins. `format` may shorten it. */
export function Coins({
  value,
  format = formatCompact,
}: {
  value: number;
  format?: typeof formatCompact;
}) {
  return (
    <span class="coins" title={t().coins.count(formatNumber(value))}>
      <Icon name="coin" />
      {format(value)}
    </span>
  );
}

/** The player's balance, as a link to the ledger. It is hidden on a server that does not use coins. */
export function Balance() {
  const { wallet, rooms = [] } = lobby.value ?? {};
  if (!wallet || !(wallet.balance || rooms.length)) return null;
  const label = `${t().coins.balance}: ${formatNumber(wallet.balance)}`;
  return (
    <a class="balance" href={link("coins")} aria-label={label}>
      <Coins value={wallet.balance} format={formatShort} />
    </a>
  );
}

import { useState } from "preact/hooks";
import { players } from "../api";
import { expired, setLogin } from "../api/login";
import { Fan } from "../art/Fan";
import type { Player } from "../gen/landlord/v1/player_pb";
import { Form, LanguageButton, TextField } from "../ui/controls";
import { notify } from "../ui/notices";
import { t } from "../words";
import { NameField, useSignInTerms } from "./NameField";

function remember(token: string, player: Player | undefined): void {
  setLogin(player && { token, playerId: player.playerId, name: player.name });
}

/**
 * The sign-in screen. It does not change the route, so a player who came by an invite link reaches
 * that table after signing in.
 */
export function Welcome() {
  const [name, setName] = useState("");
  const [token, setToken] = useState("");
  const guests = useSignInTerms()?.guests ?? true;
  const signIn = async () => {
    const { token, player } = await players.signIn({ name });
    remember(token, player);
  };
  const resume = async () => {
    const secret = token.trim();
    if (!/^[!-~]+$/.test(secret)) return notify(t().notAToken);
    const { player } = await players.getPlayer(
      {},
      { headers: { authorization: `Bearer ${secret}` } },
    );
    remember(secret, player);
  };
  return (
    <main class="interlude welcome">
      <LanguageButton />
      <Fan />
      <h1 class="wordmark">{t().title}</h1>
      <p class="soft">{t().tagline}</p>
      {expired.value && <p role="alert">{t().loginExpired}</p>}
      {guests && (
        <Form action={signIn} submit={t().enter}>
          <NameField label={t().yourName} hint={t().nameHint} value={name} set={setName} />
        </Form>
      )}
      <details open={!guests || expired.value}>
        <summary>{t().haveToken}</summary>
        <Form action={resume} submit={t().signIn} look="inline">
          <TextField label={t().token} value={token} set={setToken} required />
        </Form>
      </details>
    </main>
  );
}

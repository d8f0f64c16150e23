import type { SignInOptions } from "landlord-war";
import { useContext, useState } from "preact/hooks";
import { client } from "../api";
import { expired, setLogin } from "../api/login";
import { ServerTerms } from "../api/terms";
import { Fan } from "../art/Fan";
import { Form, LanguageButton, TextField } from "../ui/controls";
import { refuse } from "../ui/notices";
import { t } from "../words";
import { NameField } from "./NameField";

async function signInWith(options: SignInOptions): Promise<void> {
  const { playerId, name } = await client.signIn(options);
  setLogin({ token: client.token, playerId, name });
}

/**
 * The sign-in screen. It does not change the route, so a player who came by an invite link reaches
 * that table after signing in.
 */
export function Welcome() {
  const [name, setName] = useState("");
  const [token, setToken] = useState("");
  const guests = useContext(ServerTerms)?.guests ?? true;
  const signIn = () => signInWith({ name });
  const resume = () =>
    /^[!-~]+$/.test(token.trim()) ? signInWith({ token: token.trim() }) : refuse(t().notAToken);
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

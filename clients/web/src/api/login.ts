import { signal } from "@preact/signals";
import { load, save } from "../saved";

export interface Login {
  token: string;
  playerId: string;
  name: string;
}

const read = () =>
  load<Login>("login", ({ token, playerId, name }) =>
    [token, playerId, name].every((field) => typeof field === "string"),
  );

export const login = signal(read());

export function setLogin(value: Login | undefined): void {
  save("login", value);
  login.value = value;
}

// Another tab signed in or out.
addEventListener("storage", ({ key }) => {
  if (key === "landlord.login") login.value = read();
});

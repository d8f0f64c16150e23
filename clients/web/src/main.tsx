import { effect } from "@preact/signals";
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { login } from "./api/login";
import { Competition } from "./pages/Competition";
import { Home } from "./pages/Home";
import { Join } from "./pages/Join";
import { Leisure } from "./pages/Leisure";
import { Master } from "./pages/Master";
import { Profile } from "./pages/Profile";
import { Queueing } from "./pages/Queueing";
import { TournamentPage } from "./pages/Tournament";
import { Welcome } from "./pages/Welcome";
import { ReplayScreen } from "./replay/ReplayScreen";
import { route } from "./routes";
import { TableScreen } from "./table/TableScreen";
import { Notice } from "./ui/notices";
import { t } from "./words";

function Screen() {
  const [name, first = "", second = ""] = route.value;
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  switch (name) {
    case "leisure":
      return <Leisure />;
    case "competition":
      return <Competition />;
    case "master":
      return <Master />;
    case "profile":
      return <Profile playerId={first} />;
    case "queue":
      return <Queueing name={first} />;
    case "tournament":
      return <TournamentPage tournamentId={first} inviteCode={second} />;
    case "join":
      return <Join inviteCode={first} />;
    case "watch":
      return <TableScreen tableId="" inviteCode={first} />;
    case "table":
      return <TableScreen tableId={first} inviteCode={second} />;
    case "replay":
      return <ReplayScreen gameId={first} inviteCode={second} />;
    default:
      return <Home />;
  }
}

function App() {
  return (
    <>
      {login.value ? (
        <Screen key={[login.value.playerId, ...route.value].join("/")} />
      ) : (
        <Welcome />
      )}
      <Notice />
    </>
  );
}

effect(() => {
  document.title = t().title;
});

render(<App />, document.body.appendChild(document.createElement("div")));

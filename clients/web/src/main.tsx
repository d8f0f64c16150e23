// The entry point. It draws the screen that the current route names.
import { Fragment, render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { call } from "./api";
import { useQuery } from "./api/hooks";
import { login, setLogin } from "./api/login";
import { ServerTerms } from "./api/terms";
import { GameAnalysis, PositionAnalysis } from "./coach/AnalysisScreen";
import { NeedsCoach } from "./coach/CoachPanel";
import { Exercises } from "./coach/Exercises";
import { PositionEditor } from "./coach/PositionEditor";
import { WeaknessesPage } from "./coach/Weaknesses";
import { roomIdOf } from "./coins/lobby";
import { Competition } from "./pages/Competition";
import { Home } from "./pages/Home";
import { Join, Seat } from "./pages/Join";
import { Ledger } from "./pages/Ledger";
import { Leisure } from "./pages/Leisure";
import { Master } from "./pages/Master";
import { useModes } from "./pages/Page";
import { Profile } from "./pages/Profile";
import { QueuePage } from "./pages/QueuePage";
import { TournamentPage } from "./pages/Tournament";
import { TournamentBanners } from "./pages/TournamentBanners";
import { Welcome } from "./pages/Welcome";
import { ReplayScreen, SharedReplay } from "./replay/ReplayScreen";
import { route } from "./routes";
import { KeptSeat } from "./table/KeptSeat";
import { TableScreen } from "./table/TableScreen";
import { ConfirmationDialog } from "./ui/confirmation";
import { ignoreDoubleClicks } from "./ui/doubleClick";
import { StatusScreen } from "./ui/layout";
import { Notice, Reconnecting } from "./ui/notices";

/** Returns the coach's screen that a route names, if it names one. */
function coachScreen([name, ...parts]: string[]) {
  const [id = "", steps, inviteCode = ""] = parts;
  switch (name) {
    case "position":
      return <PositionEditor />;
    case "analysis":
      return <PositionAnalysis parts={parts} />;
    case "game-analysis":
      return <GameAnalysis game={{ gameId: id, inviteCode }} steps={Number(steps)} />;
    case "shared-analysis":
      return <GameAnalysis game={{ shareCode: id }} steps={Number(steps)} />;
    case "weaknesses":
      return <WeaknessesPage />;
    case "exercises":
      return <Exercises />;
  }
}

function Screen() {
  const [name, first = "", second = ""] = route.value;
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  const modes = useModes().map(({ mode }) => mode);
  const coaching = coachScreen(route.value);
  if (coaching) return <NeedsCoach>{coaching}</NeedsCoach>;
  switch (name) {
    case "leisure":
      return modes.includes(name) ? <Leisure /> : <Home />;
    case "competition":
      return <Competition />;
    case "master":
      return modes.includes(name) ? <Master /> : <Home />;
    case "profile":
      return <Profile playerId={first} />;
    case "queue":
      return <QueuePage name={first} />;
    case "room":
      return <QueuePage roomId={roomIdOf(first)} />;
    case "coins":
      return <Ledger />;
    case "tournament":
      return <TournamentPage tournamentId={first} inviteCode={second} />;
    case "shared":
      return <SharedReplay shareCode={first} />;
    case "join":
      return <Join inviteCode={first} />;
    case "seat":
      return <Seat tableId={first} />;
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
  const terms = useQuery(() => call("GetSignInTerms"));
  return (
    <ServerTerms value={terms.value}>
      {login.value && <TournamentBanners key={login.value.playerId} />}
      {!terms.value && !terms.error ? (
        <StatusScreen />
      ) : login.value || route.value[0] === "shared" ? (
        <Fragment key={[login.value?.playerId, ...route.value].join("/")}>
          {route.value[0] !== "table" && <KeptSeat />}
          <Screen />
        </Fragment>
      ) : (
        <Welcome />
      )}
      <ConfirmationDialog />
      <Reconnecting />
      <Notice />
    </ServerTerms>
  );
}

/** Fetches the player's name again, because they may have changed it on another device. */
async function refreshName(): Promise<void> {
  const known = login.peek();
  const found = known && (await call("GetPlayer").catch(() => undefined));
  const name = found?.player.name;
  if (known && name && name !== known.name && known === login.peek()) setLogin({ ...known, name });
}

route.subscribe(refreshName);
addEventListener("focus", refreshName);
ignoreDoubleClicks();

render(<App />, document.body.appendChild(document.createElement("div")));

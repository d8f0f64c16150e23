import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.scenarios import CHAIN, CHAINS, NO_CLOCKS, ended_game, game_in_play, stage
from tests.web.tour import tour

SOURCE = Path(__file__).parents[2] / "clients" / "web"
SMALL = [{"width": 360, "height": 640}, {"width": 667, "height": 331}]

# Contrast is judged by the colours that a player would see. Of the parts that repeat, on one screen
# or on many, axe checks each kind once. Parts of one kind have the same tags, classes and state.
_VIOLATIONS = """async seen => {
  const kinds = new Set(seen);
  const page = document.querySelector("dialog") ?? document;
  const repeats = `.masthead, .toolbar > .button, .hand > *, .cards > *, .counter li, .plate,
    .list > li, .rooms > li, .puzzles > *, .facts > div, .avatar`;
  const exclude = [...page.querySelectorAll(repeats)].filter(part => {
    const kind = [part.parentElement, part, ...part.querySelectorAll(":not(svg *)")]
      .map(one => [one.tagName, one.getAttribute("class"), one.ariaPressed, one.ariaCurrent,
        one.disabled, one.dataset.rank < 4, one.matches(".toolbar *") && one.ariaLabel]).join();
    return kinds.has(kind) || !kinds.add(kind);
  });
  unpainted.disabled = true;
  const options = { resultTypes: ["violations"], selectors: false, preload: false };
  const context = page === document ? { exclude } : { include: [page], exclude };
  const { violations } = await axe.run(context, options);
  unpainted.disabled = false;
  const found = violations
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
  return [found, [...kinds]];
}"""

_COVERED = """() => [...document.querySelectorAll(".place:not(.near) :is(.card, .kind)")]
  .filter(part => {
    const own = part.getBoundingClientRect();
    return [...document.querySelectorAll(".advice, .actions .button")].some(control => {
      const { top, left, right } = control.getBoundingClientRect();
      return own.bottom > top && own.right > left && own.left < right;
    });
  })
  .map(part => part.textContent)"""

_CRAMPED = """() => [...document.querySelectorAll(".account td, .plate .name")]
  .filter(box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 3
    || box.querySelector(".score")?.getClientRects().length > 1)
  .map(box => box.textContent)"""


@pytest.fixture(scope="module")
def axe():
    script = SOURCE / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists():
        subprocess.run(["npm", "ci", "--loglevel", "error"], cwd=SOURCE, check=True)
    return script.read_text("utf-8")


def test_every_screen_passes_axe_and_fits_a_small_phone(visit, axe):
    ann, faults, kinds = visit(), {}, []
    page, desktop = ann.page, ann.page.viewport_size
    for screen in tour(ann):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe)
        found, kinds = page.evaluate(_VIOLATIONS, kinds)
        for size in SMALL:
            page.set_viewport_size(size)
            found += ann.overflowing()
        page.set_viewport_size(desktop)
        if found:
            faults[screen] = found
    assert not faults, "\n".join(f"{screen}: {found}" for screen, found in faults.items())


def test_the_advice_and_the_buttons_clear_the_plays_of_opponents_who_are_face_up(visit):
    ann = visit(guest="Ann", opens=False)
    stage(ann, game_in_play(CHAINS, to_beat=CHAIN, legal_plays=[CHAIN]))
    for size in SMALL:
        ann.page.set_viewport_size(size)
        ann.sees("Beat the chain")
        assert ann.page.evaluate(_COVERED) == []


def test_a_result_keeps_its_figures_and_names_whole_on_a_phone(visit):
    ann = visit(guest="Ann", opens=False)
    for result in (1000, 6), (1_000_000, 4), (1_000_000, 1280), (1_000_000, 4, 4):
        stage(ann, ended_game(*result))
        _check_result(ann)


def _check_result(ann):
    for size in SMALL:
        ann.page.set_viewport_size(size)
        assert ann.page.evaluate(_CRAMPED) == []
        expect(ann.button("Play again")).to_be_in_viewport(ratio=1)
        close, emote = (
            ann.button(name).bounding_box() for name in ("See the table", "Say something")
        )
        assert close["y"] >= emote["y"] + emote["height"]


def test_a_tournaments_actions_and_rename_are_above_a_phones_fold(ann):
    terms = {
        "maxPlayers": 1,
        "rules": NO_CLOCKS,
        "rounds": 1,
        "dealsPerRound": 1,
        "houseLevel": "BOT_LEVEL_NOVICE",
    }
    made = ann.call("TournamentService/CreateTournament", private=True, join=True, terms=terms)
    tournament = f"tournament/{made['tournament']['tournamentId']}"
    for size in SMALL:
        ann.page.set_viewport_size(size)
        for screen, button in [(tournament, "Go to your table"), ("profile", "Rename")]:
            ann.open(screen)
            expect(ann.button(button)).to_be_in_viewport(ratio=1)

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web import crowded
from tests.web.fit import PHONES, misfits, misfits_on_phones
from tests.web.scenarios import NO_CLOCKS, stage
from tests.web.tour import ALIKE, tour

SOURCE = Path(__file__).parents[2] / "clients" / "web"

# Contrast is judged by the colours that a player would see. Of the parts that repeat, on one screen
# or on many, axe checks each kind once. Parts of one kind have the same tags, classes and state.
_VIOLATIONS = """async seen => {
  const kinds = new Set(seen);
  const page = document.querySelector("dialog") ?? document;
  const repeats = `.masthead, .toolbar > .button, .hand > *, .cards > *, .counter li, .plate,
    .list > li, .rooms > li, .puzzles > *, .facts > div, .avatar, .reading, .scores li, tbody > tr`;
  const exclude = [...page.querySelectorAll(repeats)].filter(part => {
    const kind = [part.parentElement, part, ...part.querySelectorAll(":not(svg *)")]
      .map(one => [one.tagName, one.getAttribute("class"), one.ariaPressed, one.ariaCurrent,
        one.disabled, one.dataset.rank < 4, one.matches(".toolbar *") && one.ariaLabel]).join();
    return kinds.has(kind) || !kinds.add(kind);
  });
  // This button shows "1/12", and its name says the same in words, which axe cannot tell.
  exclude.push(".series-count");
  unpainted.disabled = true;
  const options = { resultTypes: ["violations"], selectors: false, preload: false };
  const context = page === document ? { exclude } : { include: [page], exclude };
  const { violations } = await axe.run(context, options);
  unpainted.disabled = false;
  const found = violations
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
  return [found, [...kinds]];
}"""


@pytest.fixture(scope="module")
def axe():
    script = SOURCE / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists():
        subprocess.run(["npm", "ci", "--loglevel", "error"], cwd=SOURCE, check=True)
    return script.read_text("utf-8")


def test_every_screen_passes_axe_and_fits_every_phone(visit, axe):
    ann, faults, kinds = visit(), {}, []
    page = ann.page
    for screen in tour(ann):
        found = misfits_on_phones(page)
        if screen not in ALIKE:
            if not page.evaluate("'axe' in window"):
                page.evaluate(axe)
            violations, kinds = page.evaluate(_VIOLATIONS, kinds)
            found += violations
        if found:
            faults[screen] = found
    assert not faults, "\n".join(f"{screen}: {found}" for screen, found in faults.items())


def test_the_check_for_small_screens_finds_each_kind_of_fault(visit):
    ann = visit(guest="Ann", opens=False)
    ann.page.set_viewport_size({"width": 320, "height": 568})
    stage(ann, crowded.game(0, 5, 5, shown=True))
    assert misfits(ann.page) == []
    plant = """css => {
      window.planted ??= document.adoptedStyleSheets[document.adoptedStyleSheets.length] =
        new CSSStyleSheet();
      planted.replaceSync(css);
    }"""
    for css, fault in [
        (".actions { translate: 0 -90px }", "is covered by button"),
        (".counter { translate: 0 -30px; pointer-events: none }", '"×1,280" is covered'),
        (".cards { --step: 0.2 }", "is covered by span.card"),
        (".hand > * { --pitch: 0.38em }", "is covered by span.card"),
        (".near .plate { translate: 150px }", "is cut off"),
        (".screen { height: 700px }", "is cut off"),
        (".stakes { width: 150px; overflow: hidden }", '"×1,280" is cut off'),
        (".stakes { height: 22px; align-items: start; overflow: auto }", "scrolls with no sign"),
        (".advice { width: 40px; overflow-wrap: anywhere }", 'breaks inside "airplane"'),
        (".actions .button { width: 20px; min-width: 0; padding: 0 }", '"Pass" spills out'),
        (".about .name { width: 2em }", "is too short"),
        (".open { font-size: 12px }", "is too small to read"),
    ]:
        ann.page.evaluate(plant, css)
        assert fault in " ".join(misfits(ann.page)), css
    # Chinese text has its true width, even on a machine that has no font for it.
    assert ann.page.locator(".left .name").evaluate("name => name.scrollWidth") > 18 * 9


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
    for width, height in PHONES[::2]:
        ann.page.set_viewport_size({"width": width, "height": height})
        for screen, button in [(tournament, "Go to your table"), ("profile", "Rename")]:
            ann.open(screen)
            expect(ann.button(button)).to_be_in_viewport(ratio=1)

"""What the docs print works as printed. What needs a server is run in tests/examples."""

import ast
import doctest
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from landlord.rules import Rules, classify, deal_cards
from landlord.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_embedding_examples_run():
    whole, added = (
        run(sys.executable, "-c", one) for one in blocks("docs/front-ends.md", "python")
    )
    assert (whole[:9], added[:6]) == ("scores: [", "port: ")


def test_the_chinese_pages_repeat_the_english_programs_and_figures():
    def code(program):
        return re.sub(r"(//|#) .*", "", program).split()

    def figures(page, heading):
        section = (ROOT / page).read_text().partition(heading)[2].partition("\n## ")[0]
        return sorted(re.findall(r"\d[\d.,]*\d%?", section))

    backend = (ROOT / "clients/examples/coins/backend.ts").read_text()
    assert code(blocks("docs/zh/guide.md", "ts")[0]) == code(backend)
    assert code(*blocks("README.zh.md", "python")) == code(*blocks("README.md", "python"))
    assert figures("README.zh.md", "## 局限与数据") == figures("README.md", "## Limits and figures")


def test_the_rules_pages_examples_are_right():
    page = ROOT / "docs/rules.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)
    plays = page.read_text().partition("## Plays")[2].partition("##")[0]
    rows = [re.findall("`(.*?)`", row) for row in plays.splitlines() if row.startswith("| `")]
    for row in rows:
        kinds, examples = row[: len(row) // 2], row[len(row) // 2 :]
        assert [classify(example).kind.name.lower() for example in examples] == kinds
    assert sum(map(len, rows)) == 28


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_documented_deal_is_the_engines(players):
    exec(blocks("docs/fair-deal.md", "python")[0], page := {})
    nonces = [b"one", b"", b"three", b"four"][:players]
    for redeals in range(50):
        key, clumped = (b"s" * 32, nonces, redeals), redeals % 2 == 1
        real = deal_cards(*key, Rules(players=players, no_shuffle=clumped))
        piles = *real.hands, real.kitty, real.aside
        *hands, kitty, aside = ([str(card) for card in cards] for cards in piles)
        expected = (hands, kitty, real.first_bidder, real.wild.letter)
        assert page["deal"](*key, clumped) == expected
        assert page["set_aside"](hands, kitty) == sorted(aside)


def test_the_api_reference_is_fresh():
    generated = run(sys.executable, ROOT / "scripts/api_reference.py")
    assert generated == (ROOT / "docs/api-reference.md").read_text(), "see docs/architecture.md"


def test_every_setting_is_documented_with_its_default():
    page = (ROOT / "docs/server.md").read_text()
    for setting in fields(Settings):
        row = re.search(rf"\| `--{setting.name.replace('_', '-')}`.*?\| (.*?) ?\|", page)
        assert row, setting.name
        if type(setting.default) in (int, float):
            assert float(row[1].replace(",", "")) == setting.default, setting.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def commands_and_names(page):
    """Returns each line of the page's shell examples, and each span of inline code."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    return [*lines, *re.findall(r"`([^`]+)`", prose)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_path_and_module_of_the_repository_exists(page):
    text = "\n".join(commands_and_names(page))
    folders = "benchmarks|clients|deploy|docs|harness|protos|scripts|service|tests"
    for path in re.findall(rf"(?<![\w/.])(?:{folders})/[\w./-]*", text):
        assert (ROOT / path).exists(), path
    for module in re.findall(r"python -m ([\w.]+)", text):
        path = module.replace(".", "/") + ".py"
        assert any((root / path).exists() for root in (ROOT, ROOT / "clients")), module


def selected_tests():
    """Returns the distinct arguments with which the pages run some of the tests."""
    commands = (command for page in PAGES for command in commands_and_names(page))
    found = (re.search(r"(?:scripts/test|pytest) (.*tests/.*)", one) for one in commands)
    return sorted({tuple(shlex.split(match[1], comments=True)) for match in found if match})


@pytest.mark.parametrize("arguments", selected_tests(), ids=" ".join)
def test_every_test_command_selects_a_test(arguments):
    """Reads the tests' source, because collecting them with pytest takes seconds a command."""
    wants_long = "long" in arguments
    for path in (ROOT / one for one in arguments if one.startswith("tests/")):
        files = path.rglob("test_*.py") if path.is_dir() else [path]
        assert any(wants_long in lengths_of_tests(file) for file in files), path


def lengths_of_tests(file):
    """Returns a set with True if the file has a test marked `long`, and False if it has another."""
    source, lengths = file.read_text(), set()
    if re.search(r"^pytestmark = .*mark\.long", source, re.MULTILINE):
        return {True}
    for node in ast.parse(source).body:
        if getattr(node, "name", "").startswith("test_"):
            marks = [ast.unparse(decorator) for decorator in node.decorator_list]
            lengths.add("pytest.mark.long" in marks)
            lengths.update(True for mark in marks if "marks=pytest.mark.long" in mark)
    return lengths

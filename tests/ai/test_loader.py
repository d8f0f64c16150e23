import sys

import pytest

from landlord.rules import Choice, Game, classify
from landlord_clients.ai import load_bot

VIEW = Game.from_position(["3345", "6", "7"]).view(0)
OWN_BOTS = """
text = lambda view: "3 3"
cards = lambda view: view.hand[:2]
move = lambda view: view.legal_moves()[-1]
passing = lambda view: " Pass "
nonsense = lambda view: "34"
silent = lambda view: None
number = 3

class Remembering:
    def __call__(self, view):
        return "33"
"""


@pytest.fixture(autouse=True)
def own_bots(tmp_path, monkeypatch):
    (tmp_path / "own_bots.py").write_text(OWN_BOTS)
    (tmp_path / "broken_bots.py").write_text("1 / 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("own_bots", None)


@pytest.mark.parametrize("name", ["text", "cards", "move", "Remembering"])
def test_a_bot_in_the_current_directory_may_answer_with_text_cards_or_a_move(name):
    assert load_bot(f"own_bots:{name}")(VIEW) == classify("33")


def test_a_bot_may_name_a_choice_in_words():
    assert load_bot("own_bots:passing")(VIEW) is Choice.PASS


@pytest.mark.parametrize("name", ["nonsense", "silent"])
def test_an_answer_that_is_no_move_is_blamed_on_its_bot(name):
    with pytest.raises(ValueError, match=f"own_bots:{name} answered"):
        load_bot(f"own_bots:{name}")(VIEW)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("wizard", "choose random, novice, skilled, expert, master"),
        ("own_bots:", "there is no bot"),
        ("absent:bot", "No module named 'absent'"),
        ("own_bots:absent", "no attribute 'absent'"),
        ("own_bots:number", "must be a function"),
        ("./own_bots.py:text", "as in own_bots:text"),
        ("broken_bots:bot", "ZeroDivisionError"),
    ],
)
def test_a_bot_that_cannot_be_loaded_says_why(name, cause):
    with pytest.raises(ValueError, match=cause):
        load_bot(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("skilled@points", "skilled has one way to play"),
        ("expert@gold", "win or points, not 'gold'"),
    ],
)
def test_an_objective_that_a_level_does_not_have_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        load_bot(name)

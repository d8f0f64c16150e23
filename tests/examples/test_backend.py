import json
import sys

from clients.examples.backend import drill

from harness.processes import Serve
from tests.support.bot_service import shared_bots


def test_the_back_end_keeps_every_coin_while_it_and_a_replica_are_killed(
    tmp_path, monkeypatch, capsys
):
    tiny = "--users", "9", "--series", "6", "--games", "2", "--kills", "1"
    monkeypatch.setattr(sys, "argv", ["drill", *tiny])
    with shared_bots(tmp_path) as bots:
        monkeypatch.setattr(drill, "Serve", lambda *arguments: Serve(*arguments, *bots))
        drill.main()
    tally = json.loads(capsys.readouterr().out)
    assert tally["coins at the end"] == tally["coins at the start"]
    assert (tally["kills"], tally["games"] >= 6) == (1, True)

"""The examples of docs/research.md run as printed and in order, with only the deals cut down."""

import os
import pickle
import re
import shlex
import sys
from pathlib import Path

import torch
from douzero.dmc.models import model_dict

from landlord_clients.cli import main
from tests.research.mirrors import douzero_deal

PAGE = (Path(__file__).parents[2] / "docs/research.md").read_text()


def test_every_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("LANDLORD_LANG", "en")
    Path("eval_data.pkl").write_bytes(pickle.dumps([douzero_deal(1), douzero_deal(2)]))
    (weights := Path("baselines/douzero_WP")).mkdir(parents=True)
    for position, network in model_dict.items():
        torch.save(network().state_dict(), weights / f"{position}.ckpt")

    def run(line):
        brief = ["--deals", "2", "--workers", "1"] if "landlord arena" in line else []
        monkeypatch.setattr(sys, "argv", [*shlex.split(line), *brief])
        try:
            main()
        except SystemExit as ending:
            assert not ending.code, capsys.readouterr().err

    printed = []
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", PAGE, re.DOTALL):
        if file := re.match(r"# (\w+\.py)\n", code):
            Path(file[1]).write_text(code)
            continue
        if language == "python":
            exec(code, {})
        else:
            list(map(run, code.splitlines()))
        printed.append(capsys.readouterr().out)
    assert len(printed) == 12
    assert all(printed)
    assert re.search(r"win rate +[\d.]+ ± [\d.]+", printed[0])
    assert "Game over" in printed[1]
    assert Path("ratings.svg").exists()

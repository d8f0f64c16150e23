import asyncio
import json
import signal

import pytest

from harness.processes import LANDLORD, Process, landlord
from harness.waiting import eventually
from tests.load.test_run import drop_a_move
from tests.sdk.network import serve, target

__all__ = ["serve", "target"]


async def load(*arguments):
    return await asyncio.to_thread(landlord, "load", *arguments)


async def test_it_prints_one_json_object_and_writes_a_page_with_plots(target, tmp_path):
    page = tmp_path / "report.html"
    done = await load(
        "--target", f"{target},{target}", "--tables", 2, "--seconds", 1, "--json", "--html", page
    )
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["errors"], report["lost_moves"]) == (0, "", 0, 0)
    rate = report["moves"] / report["seconds"]
    assert report["moves_per_s"] == pytest.approx(rate, rel=0.001, abs=0.1)
    assert report["games_finished"] >= 2
    assert 0 < report["p50_ms"] <= report["p99_ms"]
    html = page.read_text("utf-8")
    assert html.count("<svg") == 3
    assert f"All {report['audited_moves']:,} acknowledged moves" in html


async def test_it_exits_with_1_when_a_move_is_lost(serve):
    engine = await serve()
    drop_a_move(engine)
    done = await load("--target", engine.target, "--tables", 1, "--games", 1)
    assert (done.returncode, done.stderr) == (1, "Error: lost moves: 1\n")
    assert "1 lost, 0 doubled" in done.stdout


async def test_the_live_display_runs_until_ctrl_c_and_the_report_follows(target, tmp_path):
    flags = ["--target", target, "--tables", 1, "--seconds", 1000, "--rate", 20]
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    with Process(tmp_path, LANDLORD, "load", *flags, env=terminal) as process:
        await eventually(lambda: "moves/s" in process.log)
        process.send(signal.SIGINT)
        assert await asyncio.to_thread(process.wait) == 0
        assert "0 unfinished" in process.output


async def test_a_server_that_refuses_the_load_is_quoted(serve):
    done = await load("--target", (await serve(guests=False)).target)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ") and "guest" in done.stderr
    assert "Traceback" not in done.stderr

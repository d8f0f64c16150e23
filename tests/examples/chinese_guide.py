"""Runs the commands and programs of the Chinese guide, which it reads from the guide itself."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from harness.ports import free_port
from harness.processes import LANDLORD, Serve, environment

ROOT = Path(__file__).parents[2]
SDK = ROOT / "clients/typescript"
GUIDE = (ROOT / "docs/zh/guide.md").read_text("utf-8")
FILES = dict(re.findall(r"保存为 `(\w+\.ts)`.*?```ts\n(.*?)```", GUIDE, re.S))
_, SERVE, SET_ROOMS, INSTALL_SDK, RUN, AUDIT = re.findall(r"```sh\n(.*?)```", GUIDE, re.S)


def run_from_sources(server, key, project):
    """Follows the guide on a running server. For speed, it bundles the SDK's sources instead."""
    if not (SDK / "node_modules").is_dir():
        _shell("npm ci --ignore-scripts --prefer-offline", SDK, environment(project))
    esbuild, entry = SDK / "node_modules/.bin/esbuild", SDK / "src/node.mjs"
    require = "import { createRequire as c } from 'module'; const require = c(import.meta.url);"
    bundle = "--bundle", "--platform=node", "--format=esm", f"--banner:js={require}"
    build = esbuild, "main.ts", *bundle, f"--alias:landlord-war={entry}", "--outfile=main.mjs"
    _play(server, key, project, f"{shlex.join(map(str, build))}\nnode main.mjs")


def run_as_printed(directory):
    """Follows the guide from the start of its server, with the package packed and installed."""
    checkout, key = directory / "checkout", "a-key-for-the-chinese-guide"
    shutil.copytree(SDK, checkout / "clients/typescript", ignore=lambda *_: ["node_modules"])
    _shell(INSTALL_SDK, checkout, environment(directory))
    flags = SERVE.replace("8080", str(free_port())).split()[2:-1]
    with Serve(directory, *flags, env={"LANDLORD_ADMIN_KEY": key}) as server:
        _play(server, key, directory / "my-game", RUN)


def _play(server, key, project, run):
    for name, program in FILES.items():
        (project / name).write_text(program, "utf-8")
    variables = environment(
        project, LANDLORD_ADMIN_KEY=key, LANDLORD_TARGET=server.target, LANDLORD_URL=server.url
    )
    variables["PATH"] = f"{LANDLORD.parent}:{variables['PATH']}"
    output = _shell(SET_ROOMS + run + "\n" + AUDIT, project, variables)
    (printed,) = re.findall(r"```text\n(.*?)\d 号位", GUIDE, re.S)
    assert all(line in output.splitlines() for line in printed.splitlines()), output
    ((change, balance),) = re.findall(r"本局金币变化：(-?\d+)，余额：(\d+)", output)
    assert int(balance) == 1000 + int(change) and int(change) % 10 == 5, output


def _shell(script, directory, variables):
    done = subprocess.run(
        ["bash", "-ec", script], cwd=directory, env=variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout

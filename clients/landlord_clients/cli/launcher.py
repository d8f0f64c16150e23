"""`landlord launcher`: puts a file on the desktop that runs `landlord open`."""

import re
import shlex
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError
from landlord_clients.cli.open import DEFAULT_PORT, Port


def command(
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Put it here instead of on the desktop.")
    ] = None,
    port: Port = DEFAULT_PORT,
) -> None:
    """Put a launcher for the browser game on the desktop. It replaces an earlier one."""
    from platformdirs import user_desktop_path

    from landlord_clients.terminal.words import language
    from landlord_clients.terminal.words.language import _

    language.set_language(language.locale_language())
    folder = folder or user_desktop_path()
    if not folder.is_dir():
        raise CommandError(f"there is no folder {folder}: name another with --folder")
    arguments = [sys.executable, "-P", "-m", "landlord_clients.cli", "open", "--port", str(port)]
    suffix, text = launcher_for(sys.platform, arguments)
    path = folder / f"Landlord War{suffix}"
    path.write_text(text, "utf-8", newline="")
    path.chmod(0o755)
    typer.echo(_("Double-click {file} to play.", file=path))


def launcher_for(platform: str, arguments: Sequence[str]) -> tuple[str, str]:
    """Returns the suffix and the text of a file that runs the arguments in a terminal window."""
    if platform == "win32":
        line = " ".join(f'"{word}"' for word in arguments).replace("%", "%%")
        # The code page makes the next line UTF-8. The pause keeps an error on the screen.
        return ".cmd", f"@echo off\r\nchcp 65001 >nul\r\n{line}\r\nif errorlevel 1 pause\r\n"
    if platform == "darwin":
        return ".command", f"#!/bin/sh\nexec {shlex.join(arguments)}\n"
    entry = {
        "Type": "Application",
        "Name": "Landlord War",
        "Name[zh_CN]": "斗地主",
        "Exec": " ".join(map(_quote_for_exec, arguments)),
        "Icon": str(files("landlord.rpc.transports.http") / "page" / "icon.svg"),
        "Terminal": "true",
        "Categories": "Game;CardGame;",
    }
    lines = (f"{key}={value}\n".replace("\\", "\\\\") for key, value in entry.items())
    return ".desktop", "[Desktop Entry]\n" + "".join(lines)


def _quote_for_exec(word: str) -> str:
    """Quotes an argument as the Desktop Entry Specification asks."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'

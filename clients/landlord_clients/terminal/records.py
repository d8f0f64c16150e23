"""Saves a game's record as a file for `landlord replay`, or shares it by a link."""

import os
import shlex
import time
from pathlib import Path
from typing import Literal

from landlord_clients.sdk import Client
from landlord_clients.terminal.words.language import _


async def save_record(client: Client, game_id: str, invite_code: str = "", name: str = "") -> str:
    """Saves a record in a new file, and returns a message for the player. It never overwrites."""
    form: Literal["text", "json"] = "json" if name.lower().endswith(".json") else "text"
    content = await client.export(game_id, invite_code, form=form)
    name = name or time.strftime("landlord-%Y%m%d-%H%M%S.ddz")
    try:
        _write_new(Path(os.path.expanduser(name)), content.encode())
    except FileExistsError:
        return _("{file} already exists: choose another name.", file=name)
    except (OSError, ValueError) as error:
        return _("Cannot save {file}: {why}", file=name, why=getattr(error, "strerror", error))
    return _("Saved. To step through it: landlord replay {file}", file=shlex.quote(name))


def _write_new(path: Path, content: bytes) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise


async def share_record(client: Client, game_id: str) -> str:
    """Shares a record, and returns a message that tells the player its link."""
    code = await client.share(game_id)
    return _("Share the server's web address with #/shared/{code} after it.", code=code)

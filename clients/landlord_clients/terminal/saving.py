"""A game's record, as a file for `landlord replay`."""

import os
import shlex
from pathlib import Path

from landlord.v1 import record_pb2
from landlord_clients.sdk import Client
from landlord_clients.terminal.words.language import _


async def save_record(client: Client, game_id: str, invite_code: str = "", name: str = "") -> str:
    """Never overwrites a file. Returns what to tell the player."""
    as_json = name.lower().endswith(".json")
    request = record_pb2.GetRecordRequest(
        game_id=game_id,
        invite_code=invite_code,
        format=record_pb2.RECORD_FORMAT_JSON if as_json else record_pb2.RECORD_FORMAT_TEXT,
    )
    response = await client.call(request, record_pb2.GetRecordResponse)
    ended = response.record.end_time.ToDatetime()
    name = name or f"landlord-{ended:%Y%m%d-%H%M%S}.ddz"
    try:
        _write_new(Path(os.path.expanduser(name)), response.content.encode())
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

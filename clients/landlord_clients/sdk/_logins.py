"""Saves tokens between runs.

Each server's token has its own file, so programs that use different servers never write one file.
"""

import hashlib
import json
import os
import re
import tempfile
from pathlib import Path

_VERSION = 1
_LARGEST_FILE = 64 * 1024


class SavedLogin:
    """A file that keeps a player's token for one server.

    `server` is any text that identifies the server, such as its target. The file is in `directory`
    if given, or else in `$LANDLORD_LOGINS`, or else in `landlord/logins` under `$XDG_CONFIG_HOME`
    or `~/.config`. Only its owner can read it.
    """

    def __init__(self, server: str, directory: Path | None = None) -> None:
        self._server = ",".join(sorted(target.strip() for target in server.split(",")))
        readable = re.sub(r"[^a-z0-9]+", "-", self._server.lower())[:60].strip("-")
        digest = hashlib.sha256(self._server.encode(errors="replace")).hexdigest()[:12]
        self.path = (directory or _default_directory()) / f"{readable}-{digest}.json"

    def load(self) -> str | None:
        """Returns the saved token, if any. Raises `ValueError` if the file is unreadable."""
        try:
            with self.path.open("rb") as file:
                saved = json.loads(file.read(_LARGEST_FILE))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError) as error:
            raise self._unreadable(str(error)) from None
        match saved:
            case {"version": int(version)} if version > _VERSION:
                raise ValueError(f"a later release saved the login in {self.path}: upgrade")
            case {"version": 1, "token": str(token)} if re.fullmatch(r"[!-~]+", token.strip()):
                return token.strip()
        raise self._unreadable("it needs a version and a token")

    def save(self, token: str) -> None:
        """Saves the token, replacing the file atomically. Raises `OSError` on failure."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=self.path.parent, suffix=".tmp")
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                json.dump({"version": _VERSION, "server": self._server, "token": token}, file)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, self.path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _unreadable(self, cause: str) -> ValueError:
        return ValueError(
            f"cannot read the saved login {self.path}: {cause}. Delete it to sign in afresh"
        )


def _default_directory() -> Path:
    if chosen := os.environ.get("LANDLORD_LOGINS"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "landlord", "logins")

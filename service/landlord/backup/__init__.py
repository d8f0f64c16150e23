"""Backs up a whole store to one file, and restores that file into either kind of store."""

from landlord.backup.copying import back_up, restore
from landlord.backup.file import BackupError

__all__ = ["BackupError", "back_up", "restore"]

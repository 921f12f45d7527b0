"""A count of the saves, kept beside the database.

SQLite drops a damaged or emptied log without a word, and with it the latest turns. The tally is written after
each save, so a database that has fewer saves than its tally has lost some.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from firmware_bridge.files import give_to_owner

_DIGITS = 19


class Tally:
    """It never raises: a tally that is missing, damaged or behind only means that a loss goes unnoticed."""

    def __init__(self, directory: Path) -> None:
        self.path = directory / "games.tally"
        self._unsynced = False

    def read(self) -> int:
        with suppress(OSError, ValueError), self.path.open("rb") as file:
            line = file.read(len(_line(0)))
            if line == _line(saves := int(line[:_DIGITS])):
                return saves
        return 0

    def write(self, saves: int) -> None:
        with suppress(OSError):
            new = not self.path.exists()
            # In place, so that it takes no new block and is never empty.
            with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o644), "wb") as file:
                file.write(_line(saves))
            self._unsynced = True
            if new:
                give_to_owner(self.path)

    def sync(self) -> None:
        if self._unsynced:
            self._unsynced = False
            with suppress(OSError), self.path.open("rb") as file:
                os.fsync(file.fileno())


def _line(saves: int) -> bytes:
    count = b"%0*d" % (_DIGITS, saves)
    return b"%s %08x\n" % (count, zlib.crc32(count))

"""The table key, which a phone needs in order to change anything."""

import contextlib
import hmac
import os
import re
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from firmware_bridge.files import replace_file

_WELL_FORMED = re.compile(rb"[A-Za-z0-9_-]{22,128}")


class TableKey:
    """Kept in a file that only its owner can read. It is read at each use, so a renewal acts at once."""

    def __init__(self, directory: Path, *, expected: bool = False) -> None:
        """A key that is `expected`, because the table has been used, counts as lost if it has no file."""
        self.path = directory / "table.key"
        self.saved = False
        """False while the key is in memory only, where `maya-bridge pair` cannot find it."""
        self.on_change: Callable[[], None] = lambda: None
        """Called when `was_lost` changes."""
        self._mark_of_loss = directory / "table.key.lost"
        self.was_lost = os.path.lexists(self._mark_of_loss)
        """True from the replacing of a lost key until a phone has the new one, across restarts."""
        self._expected = expected or os.path.lexists(self.path)
        self._key = _fresh()
        self._lock = threading.Lock()

    def current(self) -> str:
        """The key. If the disk fails, the last one known serves on, and saving it is tried again later."""
        with contextlib.suppress(OSError):
            self.stored()
        return self._key

    def stored(self) -> str:
        """The key in the file, which is made if it is missing or damaged. Raises OSError."""
        with self._lock:
            self.saved = False
            if key := self._read():
                if key != self._key and os.path.lexists(self._mark_of_loss) != self.was_lost:
                    self._note_loss(not self.was_lost)  # `maya-bridge pair` has replaced it.
                self._key = key
            else:
                if self._expected:
                    self._note_loss(True)
                self._write(self._key)
            # From here on the key is known, and a file that goes is simply written again.
            self.saved, self._expected = True, False
            return self._key

    def renew(self) -> str:
        """Replaces the key, which unpairs every phone. Raises OSError."""
        self._write(_fresh())
        return self.stored()

    def matches(self, offered: str) -> bool:
        right = hmac.compare_digest(offered.encode(errors="replace"), self.current().encode())
        if right and self.was_lost:
            self._note_loss(False)
        return right

    def seal(self, text: str) -> str:
        """Only the present key gives this, and it does not give the key away."""
        return hmac.digest(self.current().encode(), text.encode(), "sha256")[:12].hex()

    def has_sealed(self, text: str, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(errors="replace"), self.seal(text).encode())

    def _note_loss(self, lost: bool) -> None:
        self.was_lost, self._expected = lost, False
        with contextlib.suppress(OSError):
            self._mark_of_loss.unlink(missing_ok=True)
            if lost:
                self._mark_of_loss.touch(exist_ok=False)
        self.on_change()

    def _read(self) -> str | None:
        try:
            key = self.path.read_bytes().strip()
        except FileNotFoundError:
            return None
        return key.decode() if _WELL_FORMED.fullmatch(key) else None

    def _write(self, key: str) -> None:
        replace_file(self.path, (key + "\n").encode(), private=True)


def _fresh() -> str:
    return secrets.token_urlsafe(16)

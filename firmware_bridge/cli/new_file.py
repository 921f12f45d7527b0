"""Writing a private file that the user has named, and never over another."""

import os
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.files import give_to_owner


def check_new(path: Path) -> None:
    if os.path.lexists(path):
        raise BridgeError("this file exists: remove it, or choose another name", file=str(path))


def write_new_file(path: Path, content: bytes) -> None:
    check_new(path)
    made = False
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            made = True
            give_to_owner(path)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        if made:
            path.unlink()
        raise BridgeError(f"cannot be written: {error.strerror}", file=str(path)) from None

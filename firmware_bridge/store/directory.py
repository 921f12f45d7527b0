"""The data directory, which belongs to one daemon at a time."""

import fcntl
import os
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.store.errors import InUseError


def claim_directory(directory: Path) -> int:
    """Makes the directory if need be, and locks it until the descriptor is closed or the process ends.

    The lock is on the directory itself, so it can be had on a full or read-only disk.
    """
    try:
        directory.mkdir(mode=0o750, parents=True, exist_ok=True)
        descriptor = os.open(directory, os.O_RDONLY)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BridgeError(f"this cannot be the data directory: {cause}", file=str(directory)) from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise InUseError(
            "another maya-bridge is using this data directory: stop it first", file=str(directory)
        ) from None
    return descriptor


def is_claimed(directory: Path) -> bool:
    """False, too, for a directory that this user may not look into."""
    try:
        descriptor = os.open(directory, os.O_RDONLY)
    except OSError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False

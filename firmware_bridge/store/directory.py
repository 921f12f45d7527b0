"""The data directory: where it is, and that it belongs to one daemon at a time."""

import fcntl
import os
from pathlib import Path

import platformdirs

from firmware_bridge.errors import BridgeError
from firmware_bridge.store.errors import InUseError

SERVICE_DATA_DIR = Path("/var/lib/maya-bridge")


def default_data_dir() -> Path:
    """$MAYA_BRIDGE_DATA, else the service's directory if it is installed, else the user's own."""
    if named := os.environ.get("MAYA_BRIDGE_DATA"):
        return Path(named)
    if SERVICE_DATA_DIR.is_dir():
        return SERVICE_DATA_DIR
    return platformdirs.user_data_path("maya-bridge", appauthor=False)


def demo_data_dir() -> Path:
    """Apart from the real table's, so that a demo never adds to its history."""
    return platformdirs.user_data_path("maya-bridge-demo", appauthor=False)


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

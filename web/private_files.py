"""Files that only their owner may read, and that stay the daemon's when root writes them."""

import contextlib
import os
import tempfile
from pathlib import Path


def write_private(path: Path, text: str) -> None:
    """Replaces the file in one step, and makes its directory if need be. Raises OSError."""
    directory = path.parent
    _make_directory(directory)
    descriptor, draft = tempfile.mkstemp(dir=directory, prefix=f".{path.name}-")
    try:
        with os.fdopen(descriptor, "w") as file:
            _hand_over(descriptor, directory)
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _make_directory(directory: Path) -> None:
    if not directory.is_dir():
        _make_directory(directory.parent)
        directory.mkdir(mode=0o700, exist_ok=True)
        _hand_over(directory, directory.parent)


def _hand_over(made: int | Path, directory: Path) -> None:
    """What root makes goes to the owner of its directory, who is the one to run the daemon."""
    if os.name == "posix" and os.geteuid() == 0:
        owner = directory.stat()
        # A service that runs as root may lack the capability, and then needs no handing over.
        with contextlib.suppress(PermissionError):
            os.chown(made, owner.st_uid, owner.st_gid)

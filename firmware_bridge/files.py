"""Writing a file so that a power cut leaves the old one or the new, and so that it stays the daemon's."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, data: bytes, *, private: bool = False) -> None:
    """A private file is for its directory's owner alone. The directory is made too. Raises OSError."""
    _make_directory(path.parent, private=private)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if private:
                give_to_owner(draft)
            else:
                os.fchmod(descriptor, 0o644)  # The service reads it as another user.
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def sync(path: Path) -> None:
    """For a directory, that is its list of names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def give_to_owner(path: Path) -> None:
    """That of its directory. Or a command run with sudo would leave a file that the service cannot write."""
    if os.geteuid() == 0:
        with suppress(OSError):  # A service that runs as root may lack the capability, and has no need of it.
            owner = path.parent.stat()
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _make_directory(directory: Path, *, private: bool) -> None:
    if not directory.is_dir():
        _make_directory(directory.parent, private=private)
        directory.mkdir(mode=0o700 if private else 0o777, exist_ok=True)
        if private:
            give_to_owner(directory)

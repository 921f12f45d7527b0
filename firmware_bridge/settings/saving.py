"""Where a board's files are, and writing them. Root writes beside the settings, the service in its data."""

import tempfile
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.files import give_to_owner, replace_file
from firmware_bridge.message import advised
from firmware_bridge.settings.schema import Settings
from firmware_bridge.store.directory import default_data_dir


def data_dir(settings: Settings) -> Path:
    return settings.data or default_data_dir()


def beside_settings(settings: Settings, name: str) -> Path:
    return settings.path.with_name(f"{settings.path.stem}.{name}")


def service_file(settings: Settings, name: str) -> Path:
    return data_dir(settings) / "board" / name


def check_writable(path: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_atomically(path: Path, data: bytes) -> None:
    try:
        replace_file(path, data)
    except OSError as error:
        raise _unwritable(path, error) from None


def remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_for_service(path: Path, data: bytes) -> None:
    """In a folder of the data directory. Whoever writes it, the service can replace it later."""
    folder = path.parent
    if folder.is_symlink():
        raise BridgeError("this must be a directory, not a link", file=str(folder))
    write_atomically(path, data)
    give_to_owner(folder)
    give_to_owner(path)


def _unwritable(path: Path, error: OSError) -> BridgeError:
    advice = "In a terminal, run the command with sudo." if isinstance(error, PermissionError) else ""
    return BridgeError(advised(f"cannot be written ({error.strerror})", advice), file=str(path))

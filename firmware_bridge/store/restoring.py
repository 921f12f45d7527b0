"""Replaces the games and some files of the data directory as one, whenever the power fails.

The files are written to a folder of their own first. The new database names that folder, so its one
transaction decides: a folder that the database names is moved into place, and any other is thrown away.
"""

import logging
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from firmware_bridge.files import give_to_owner, sync
from firmware_bridge.store.copies import Copy
from firmware_bridge.store.store import Store

_NOTE = "restored"
_PREFIX = "restoring-"

_log = logging.getLogger(__name__)


def replace_all(store: Store, games: Copy, write_files: Callable[[Path], None], *, set_aside: bool) -> None:
    """`write_files` is given a stand-in for the data directory. Raises BridgeError or OSError."""
    folder = store.directory / f"{_PREFIX}{secrets.token_hex(8)}"
    try:
        folder.mkdir()
        give_to_owner(folder)
        write_files(folder)
        sync(folder)
        sync(store.directory)
        games.note(_NOTE, folder.name)
        store.replace(games, set_aside=set_aside)
    except Exception:
        finish_restore(store)
        raise
    _settle(store, folder)


def unfinished(directory: Path) -> list[Path]:
    return sorted(filter(_is_folder, directory.glob(f"{_PREFIX}*")))


def finish_restore(store: Store) -> bool:
    """For a start. If it gives True, the board's files may have changed."""
    folders = unfinished(store.directory)
    for folder in folders:
        try:
            _settle(store, folder)
        except OSError as error:
            _log.warning("An interrupted restore cannot be finished: %s", error)
    return bool(folders)


def _settle(store: Store, folder: Path) -> None:
    if store.recall(_NOTE, str) == folder.name:
        _move_in(folder, store.directory)
    shutil.rmtree(folder)


def _move_in(source: Path, target: Path) -> None:
    for path in sorted(source.iterdir()):
        place = target / path.name
        if _is_folder(path) and _is_folder(place):
            _move_in(path, place)
        else:
            path.replace(place)
    sync(target)


def _is_folder(path: Path) -> bool:
    """Root may be at work here, where the service can make links."""
    return path.is_dir() and not path.is_symlink()

"""The backups of what restores have replaced. Their number is limited, but never at the cost of a game."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from firmware_bridge.errors import BridgeError
from firmware_bridge.files import give_to_owner
from firmware_bridge.message import Message
from firmware_bridge.settings import portable
from firmware_bridge.settings.saving import write_atomically
from firmware_bridge.store import archive
from firmware_bridge.store.copies import Played, played_in
from firmware_bridge.store.store import DATABASE_NAME

LIMIT = 10
MEMBERS = {DATABASE_NAME: archive.MAX_UNPACKED_BYTES, **portable.LIMITS}
_NAME = re.compile(r"before-restore-([0-9]{1,9})\.zip")


class NoRoomError(BridgeError):
    """Every kept copy holds a game that no other has."""


def paths(directory: Path) -> list[Path]:
    """The oldest first."""
    return sorted((path for path in directory.iterdir() if _NAME.fullmatch(path.name)), key=_number)


def named(directory: Path, name: str) -> Path | None:
    return next((path for path in paths(directory) if path.name == name), None)


def listing(directory: Path) -> list[dict[str, Any]]:
    """The newest first."""
    entries = []
    for path in reversed(paths(directory)):
        status = path.stat()
        at = datetime.fromtimestamp(status.st_mtime, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        games = _count(path, status.st_mtime_ns, status.st_size)
        entries.append({"name": path.name, "games": games, "at": at})
    return entries


def keep(directory: Path, packed: bytes) -> Path:
    """Adds a copy, and then drops those that are past the limit. NoRoomError leaves all as it was."""
    old = paths(directory)
    spare = _spare(old, packed, len(old) + 1 - LIMIT)
    path = directory / f"before-restore-{_number(old[-1]) + 1 if old else 1}.zip"
    write_atomically(path, packed)
    give_to_owner(path)
    for dropped in spare:
        dropped.unlink()
    return path


def _spare(old: list[Path], newest: bytes, count: int) -> list[Path]:
    if count <= 0:
        return []
    # One that cannot be read may be a newer release's, so only its owner deletes it.
    held = {path: games for path in old if (games := _games(path.read_bytes())) is not None}
    staying, spare = _games(newest) or set(), []
    for _ in range(count):
        for path, games in held.items():
            elsewhere = staying.union(*(others for other, others in held.items() if other != path))
            if not any(_only_in(games, elsewhere)):
                spare.append(path)
                break
        else:
            raise NoRoomError(Message("backup.no_room", n=LIMIT))
        del held[spare[-1]]
    return spare


def _only_in(games: set[Played], elsewhere: Collection[Played]) -> Iterable[Played]:
    """An unfinished game is not lost if it went on in another copy."""
    for game in games.difference(elsewhere):
        later = (other for other in elsewhere if other.number == game.number)
        if game.finished or not any(other.moves.startswith(game.moves) for other in later):
            yield game


def _games(packed: bytes) -> set[Played] | None:
    try:
        return played_in(archive.unpack(packed, MEMBERS).get(DATABASE_NAME, b""))
    except BridgeError:
        return None


@lru_cache(2 * LIMIT)
def _count(path: Path, _modified: int, _size: int) -> int:
    return len(_games(path.read_bytes()) or ())


def _number(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])

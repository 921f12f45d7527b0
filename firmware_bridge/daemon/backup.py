"""Games, settings and calibration into one file, and back. Whatever is left out is said."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from firmware_bridge.daemon import kept_copies
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.settings import portable
from firmware_bridge.settings.loading import Settings
from firmware_bridge.store import archive, rows
from firmware_bridge.store.copies import Copy, copy_of_bytes
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.restoring import replace_all
from firmware_bridge.store.store import DATABASE_NAME, Store
from firmware_bridge.wording import sentence

_SENSOR_NOTES = ("ignored", "zeros")
"""What the database says about the board's sensors. It goes with the calibration, not with the games."""


class Made(NamedTuple):
    packed: bytes
    notes: list[str]
    """What it lacks, in sentences."""


class Checked(NamedTuple):
    games: Copy
    board: portable.Restorable | None
    notes: list[str]


class Restored(NamedTuple):
    games: int
    board: bool
    """Whether the settings were restored too, and the calibration if the backup has one."""
    kept: str
    """The backup, in the data directory, of what was replaced."""
    notes: list[str]
    """What was not restored, in sentences."""


def make_backup(games: Copy, settings: Settings | None) -> Made:
    """The demo has no settings, and neither has a board that cannot read its own."""
    board, lacks = portable.export_board(settings) if settings else ({}, [])
    if not games.whole:
        lacks.append(Message("backup.lacks_games"))
    packed = archive.pack({DATABASE_NAME: games.connection.serialize(), **board})
    return Made(packed, [sentence(lack) for lack in lacks])


def check_backup(packed: bytes, settings: Settings | None, *, any_calibration: bool = False) -> Checked:
    """Changes nothing. Without settings, only the games are taken."""
    files = archive.unpack(packed, kept_copies.MEMBERS)
    try:
        games = copy_of_bytes(files.pop(DATABASE_NAME, b""), DATABASE_NAME)
        dropped = games.drop_damaged()
    except (DamagedError, DiskError) as error:
        raise BridgeError(Message("backup.damaged", problem=verbatim(error.cause[:200]))) from None
    notes = [Message("backup.games_left_out", n=dropped)] if dropped else []
    board = None
    if settings and not files:
        notes.append(Message("backup.has_only_games"))
    elif settings:
        try:
            board = portable.check_board(settings, files, any_calibration=any_calibration)
        except BridgeError:
            games.close()
            raise
        if not board.calibration:
            notes.append(Message("backup.has_no_calibration"))
    return Checked(games, board, [sentence(note) for note in notes])


def restore_backup(backup: Checked, store: Store, settings: Settings | None) -> Restored:
    """Nothing may be staged meanwhile. If what is there cannot be kept, nothing is replaced."""
    games, board = backup.games, backup.board

    def write_files(data: Path) -> None:
        if board:
            board.save(data)

    with closing(games):
        with closing(store.copy()) as old:
            kept = kept_copies.keep(store.directory, make_backup(old, settings).packed)
        if not (board and board.calibration):
            for name in _SENSOR_NOTES:
                games.note(name, store.recall(name, object))
        restored = rows.read_saved_state(games.connection)
        if settings and restored and store.saved_state:  # The demo sets its stones up by itself.
            games.add({}, restored.in_place_of(store.saved_state), {})
        replace_all(store, games, write_files, set_aside=not old.whole)
        return Restored(games.games, bool(board), kept.name, backup.notes)

"""Backups of the running daemon: the other side of `web.protocol.Backups`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from firmware_bridge.daemon.manager import Line
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.store.store import Store
from firmware_bridge.wording import sentence
from web.protocol import Json, OtherBoardRefusedError, RefusedError

# The modules that do the work are imported where they are used: most runs never need them, nor zipfile.

T = TypeVar("T")


class LiveBackups:
    def __init__(self, line: Line, store: Store) -> None:
        self._line = line
        self._store = store

    def make(self) -> tuple[bytes, list[str]]:
        from firmware_bridge.daemon.backup import make_backup

        def pack() -> tuple[bytes, list[str]]:
            loaded = self._line.loaded
            with closing(self._store.copy()) as games:
                packed, notes = make_backup(games, loaded.settings)
            return packed, notes if loaded.house else [sentence(Message("backup.lacks_board")), *notes]

        with self._working():
            return self._line.with_files(pack)

    def kept(self) -> list[Json]:
        from firmware_bridge.daemon.kept_copies import listing

        with self._working():
            return list(self._line.with_files(lambda: listing(self._store.directory)))

    def kept_copy(self, name: str) -> bytes:
        return self._with_kept(name, Path.read_bytes)

    def delete_kept(self, name: str) -> None:
        self._with_kept(name, Path.unlink)

    def restore(self, packed: bytes, *, games_only: bool, any_calibration: bool) -> Json:
        from firmware_bridge.daemon.backup import Checked, check_backup, restore_backup
        from firmware_bridge.daemon.kept_copies import NoRoomError
        from firmware_bridge.settings.portable import MisfitError, OtherBoardError

        def check() -> Checked:
            loaded = self._line.loaded
            settings = None if games_only else loaded.settings
            backup = check_backup(packed, settings, any_calibration=any_calibration)
            if not (games_only or loaded.house):
                backup.games.close()
                raise MisfitError(Message("backup.own_settings_damaged"))
            return backup

        with self._working():
            try:
                backup = self._line.with_files(check)
            except OtherBoardError as error:
                raise OtherBoardRefusedError(error.cause, 409) from None
            except BridgeError as error:
                raise RefusedError(error.cause, 409 if isinstance(error, MisfitError) else 400) from None
            try:
                done = self._line.restoring(
                    lambda: restore_backup(backup, self._store, self._line.loaded.settings)
                )
            except NoRoomError as error:
                raise RefusedError(error.cause, 507) from None
            return done._asdict()

    def _with_kept(self, name: str, work: Callable[[Path], T]) -> T:
        from firmware_bridge.daemon.kept_copies import named

        def find() -> T:
            if path := named(self._store.directory, name):
                return work(path)
            raise RefusedError(sentence(Message("backup.not_kept")), 404)

        with self._working():
            return self._line.with_files(find)

    @contextmanager
    def _working(self) -> Iterator[None]:
        loaded = self._line.loaded
        try:
            # An empty store stands in for one that cannot be opened.
            if self._store.directory != loaded.data:
                raise BridgeError(str(loaded.problem))
            yield
        except (BridgeError, OSError) as error:
            raise RefusedError(
                sentence(Message("backup.failed", problem=verbatim(str(error)))), 503
            ) from None

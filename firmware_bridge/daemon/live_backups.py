"""Backups of the running daemon: the other side of `web.protocol.Backups`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from firmware_bridge.daemon.manager import Line
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.store.store import Store
from firmware_bridge.wording import sentence
from web.protocol import Json, RefusedError

# daemon.backup is imported where it is used: most runs never need it, nor zipfile.


class LiveBackups:
    def __init__(self, desk: Line, store: Store) -> None:
        self._desk = desk
        self._store = store

    def make(self) -> bytes:
        from firmware_bridge.daemon.backup import make_backup

        def pack() -> bytes:
            with closing(self._store.copy()) as games:
                return make_backup(games, self._desk.survey.settings)

        with self._working():
            return self._desk.with_files(pack)

    def last_replaced(self) -> bytes | None:
        from firmware_bridge.daemon.backup import last_replaced

        with self._working():
            path = last_replaced(self._store.directory)
            return path.read_bytes() if path.exists() else None

    def restore(self, packed: bytes, *, games_only: bool) -> Json:
        from firmware_bridge.daemon.backup import MisfitError, check_backup, restore_backup

        with self._working():
            settings = self._desk.survey.settings
            try:
                backup = self._desk.with_files(lambda: check_backup(packed, None if games_only else settings))
            except BridgeError as error:
                raise RefusedError(error.cause, 409 if isinstance(error, MisfitError) else 400) from None
            return self._desk.restoring(lambda: restore_backup(backup, self._store, settings))._asdict()

    @contextmanager
    def _working(self) -> Iterator[None]:
        survey = self._desk.survey
        try:
            if (
                self._store.directory != survey.data
            ):  # An empty store stands in for one that cannot be opened.
                raise BridgeError(str(survey.problem))
            yield
        except (BridgeError, OSError) as error:
            raise RefusedError(
                sentence(Message("backup.failed", problem=verbatim(str(error)))), 503
            ) from None

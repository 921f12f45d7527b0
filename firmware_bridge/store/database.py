"""The database's files: opening them, on a bad disk too, and setting damaged ones aside."""

import itertools
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.files import give_to_owner
from firmware_bridge.store import schema
from firmware_bridge.store.errors import DamagedError, DiskError

_READER_PATIENCE = 2.0
_SUFFIXES = ("-wal", "-shm", "-journal", "")
"""The main file is last, so that a move which is cut short is finished by the next start."""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
"""Our own statements fail with the last two only if the tables are not as we made them."""
_NO_ACCESS = "the disk is read-only, or the files belong to another user"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "another program has locked the database",
}
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA wal_autocheckpoint = 200;
    PRAGMA cache_size = -256;
"""


class Database:
    """Any thread may use it. No file is made or changed until the first write."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._lock = threading.Lock()
        self._writer: sqlite3.Connection | None = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if not self._lock.acquire(timeout=_READER_PATIENCE):
            raise DiskError("the disk is not answering")
        try:
            with plain_errors():
                if self._writer:
                    yield self._writer
                else:
                    with closing(self._open_to_read()) as connection:
                        yield connection
        finally:
            self._lock.release()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._to_write() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @property
    def has_log(self) -> bool:
        return _size(Path(f"{self.path}-wal")) > 0

    def checkpoint(self) -> None:
        """Moves the log into the file. One bad sector of a log loses all that follows it."""
        with self._to_write() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def replace(self, source: sqlite3.Connection) -> None:
        """With all that the source holds, in one transaction."""

        def refuse_to_wait(status: int, *_: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise DiskError(_CAUSES[sqlite3.SQLITE_BUSY])

        with self._to_write() as connection:
            source.backup(connection, progress=refuse_to_wait)

    def set_aside(self) -> Path:
        """Moves the files, as they are, to a name that is not yet taken."""
        names = (self.path.with_name(f"damaged-{number}.db") for number in itertools.count(1))
        with self._lock, plain_errors():
            target = next(name for name in names if not name.exists())
            for suffix in _SUFFIXES:
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(f"{target}{suffix}")
            # Only now: on closing, SQLite folds the log into the file, unless the file has moved.
            self._close_writer()
        return target

    def close(self) -> None:
        with self._lock:
            self._close_writer()

    @contextmanager
    def _to_write(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                with plain_errors():
                    yield self._writer or self._open_to_write()
            except DiskError:
                # A file that was opened on a read-only disk stays read-only, so the next try opens it anew.
                self._close_writer()
                raise

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None

    def _open_to_write(self) -> sqlite3.Connection:
        self._writer = connect(self.path.as_uri())
        give_to_owner(self.path)
        self._writer.executescript(_PRAGMAS)
        schema.migrate(self._writer)
        return self._writer

    def _open_to_read(self) -> sqlite3.Connection:
        """SQLite's usual way to read needs to write a file beside the database. These ways do not."""
        has_log = self.has_log
        if not _size(self.path):
            if has_log and self.path.exists():
                raise DamagedError("the file has been emptied")
            return blank()
        options = "mode=ro&vfs=unix-none" if has_log else "immutable=1"
        connection = connect(f"{self.path.as_uri()}?{options}")
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if has_tables(connection, self.path):
                return connection
        except BaseException:
            connection.close()
            raise
        connection.close()
        return blank()


def has_tables(connection: sqlite3.Connection, path: Path) -> bool:
    version = schema.version_of(connection)
    if version > schema.VERSION:
        raise BridgeError(
            f"these games were saved by a newer Maya Bridge (format {version}, and this one reads "
            f"{schema.VERSION}): upgrade it, or use another data directory",
            file=str(path),
        )
    if version < 1 and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise DamagedError("it is not a database of games")
    return version >= 1


def connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, timeout=0.5, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection


def blank(version: int = schema.VERSION) -> sqlite3.Connection:
    connection = connect("file::memory:")
    schema.migrate(connection, version)
    return connection


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        # An error without a code is Python's own, about text that is not UTF-8.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _DAMAGE:
            raise DamagedError(str(error)) from None
        raise DiskError(_CAUSES.get(code, str(error))) from None
    except UnicodeDecodeError:
        raise DamagedError("its tables cannot be read") from None
    except OSError as error:
        raise DiskError(error.strerror or str(error)) from None

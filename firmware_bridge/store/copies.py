"""Copies of a database in memory, for backups. Rows are copied into our own tables, and nothing else is."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from firmware_bridge.store import rows, schema
from firmware_bridge.store.database import Database, blank, connect, has_tables, plain_errors
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.rows import StoredGame
from firmware_bridge.store.salvage import salvage
from firmware_bridge.table.saved_state import SavedState

_REPLAYED = 500
"""Of a backup's games. All would take a Pi minutes, and turns are checked again whenever they are read."""
_MAX_NOTES, _MAX_NOTE_BYTES = 100, 64 * 1024


class Played(NamedTuple):
    """Enough of a game to know it again in another copy."""

    number: int
    moves: str
    """One a line."""
    finished: bool


class Copy(NamedTuple):
    connection: sqlite3.Connection
    whole: bool = True
    """False if the original is damaged, and this holds only what could be read of it."""

    @property
    def games(self) -> int:
        return int(self.connection.execute("SELECT count(DISTINCT game) FROM turns").fetchone()[0])

    def add(
        self, games: Mapping[int, StoredGame], saved_state: SavedState | None, notes: dict[str, str]
    ) -> None:
        rows.write_changes(self.connection, games, saved_state, notes, saves=0)

    def note(self, name: str, value: object) -> None:
        self.add({}, None, {name: msgspec.json.encode(value).decode()})

    def drop_damaged(self) -> int:
        """Deletes the past games and the notes that we cannot have written, and gives the number of games."""
        connection, damaged = self.connection, []
        with plain_errors():
            numbers = connection.execute("SELECT number FROM games ORDER BY number DESC").fetchall()
            for age, (number,) in enumerate(numbers):
                try:
                    rows.read_summary(connection, number)
                    if age < _REPLAYED:
                        rows.read_game(connection, number)
                except DamagedError:
                    damaged.append(number)
            for number in damaged:
                rows.delete_game(connection, number)
            connection.execute(
                """DELETE FROM notes WHERE name NOT IN (SELECT name FROM notes
                    WHERE length(CAST(name || value AS BLOB)) <= ? ORDER BY length(name) LIMIT ?)""",
                (_MAX_NOTE_BYTES, _MAX_NOTES),
            )
            rows.read_notes(connection)
            rows.read_saves(connection)
            rows.read_saved_state(connection)
            connection.execute("VACUUM")
        return len(damaged)

    def close(self) -> None:
        self.connection.close()


def copy_of(database: Database) -> Copy:
    with suppress(DamagedError), database.reading() as connection:
        return _what_can_be_read(connection)
    return Copy(blank(), whole=False)


def copy_of_file(path: Path) -> Copy:
    """For a process that does not hold the directory. A daemon may be writing meanwhile."""
    if path.exists():
        # This way takes part in SQLite's locking. It fails on a disk that no daemon can write to either.
        uri = f"{path.absolute().as_uri()}?mode=ro"
        with suppress(DamagedError, DiskError), plain_errors(), closing(connect(uri)) as connection:
            connection.execute("BEGIN")
            if has_tables(connection, path):
                return _what_can_be_read(connection)
    return copy_of(Database(path))


def copy_of_bytes(content: bytes, name: str) -> Copy:
    """Raises BridgeError unless all of it can be read."""
    with _opened(content, name) as connection:
        return Copy(_rows_of(connection))


def played_in(content: bytes) -> set[Played]:
    """The games that have a turn. They are not replayed for this."""
    with _opened(content, "") as connection:
        _refuse_programs(connection)
        finished = dict(map(tuple, connection.execute("SELECT number, reason IS NOT NULL FROM games")))
        turns = connection.execute("SELECT game, move FROM turns ORDER BY game, number")
        return {
            Played(number, "".join(f"{move}\n" for _, move in moves), bool(finished.get(number)))
            for number, moves in groupby(turns, itemgetter(0))
        }


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[sqlite3.Connection]:
    with plain_errors(), closing(connect("file::memory:")) as connection:
        if not content.startswith(b"SQLite format 3\0"):
            raise DamagedError("it is not a database")
        # These two bytes would ask for a log, which a database in memory cannot have.
        connection.deserialize(content[:18] + b"\1\1" + content[20:])
        if not has_tables(connection, Path(name)):
            raise DamagedError("it is not a database of games")
        yield connection


def _what_can_be_read(connection: sqlite3.Connection) -> Copy:
    with suppress(DamagedError), plain_errors():
        return Copy(_rows_of(connection))
    copy = Copy(blank(), whole=False)
    copy.add(*salvage(connection))
    return copy


def _refuse_programs(source: sqlite3.Connection) -> None:
    """Reading a view or a virtual table would run whatever its author wrote."""
    if source.execute("SELECT 1 FROM sqlite_master WHERE rootpage = 0 OR sql LIKE 'CREATE V%'").fetchone():
        raise DamagedError("it is not a database of games")


def _rows_of(source: sqlite3.Connection) -> sqlite3.Connection:
    _refuse_programs(source)
    target = blank(schema.version_of(source))
    target.execute("PRAGMA foreign_keys = ON")
    tables = target.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid").fetchall()
    with target:
        target.execute("BEGIN")
        for (table,) in tables:
            columns, theirs = (_columns(each, table) for each in (target, source))
            if columns != theirs:
                raise DamagedError(f"its table of {table} is not ours")
            places = ", ".join("?" for _ in columns)
            target.executemany(
                f"INSERT INTO {table} VALUES ({places})", source.execute(f"SELECT * FROM {table}")
            )
    schema.migrate(target)
    rows.read_saved_state(target)
    return target


def _columns(connection: sqlite3.Connection, table: str) -> list[tuple[str, int]]:
    return [(row["name"], row["hidden"]) for row in connection.execute(f"PRAGMA table_xinfo({table})")]

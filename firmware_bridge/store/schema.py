"""The database's tables. A change adds a step to MIGRATIONS, and never edits one."""

import sqlite3

MIGRATIONS = (
    """
    CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        series INTEGER NOT NULL,
        platform TEXT NOT NULL,  -- These four are written as in a record's header.
        east TEXT NOT NULL,
        west TEXT NOT NULL,
        steps TEXT NOT NULL,
        winner TEXT,
        points INTEGER,
        reason TEXT,  -- Null if the game is unfinished.
        played_at TEXT NOT NULL  -- Of the last turn. For show only: a Pi's clock may be far out.
    );
    CREATE TABLE turns (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        move TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE players (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        side TEXT NOT NULL,
        name TEXT NOT NULL,
        points INTEGER NOT NULL,  -- In the series, before this game.
        PRIMARY KEY (game, side)
    ) WITHOUT ROWID;
    CREATE TABLE sitting (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        current_game INTEGER NOT NULL REFERENCES games,
        previous_game INTEGER REFERENCES games,
        unfinished TEXT,
        brightness REAL NOT NULL,
        computer TEXT,
        level TEXT NOT NULL,
        beginner INTEGER NOT NULL
    );
    """,
    # `extra` is a JSON object of the fields that have no column.
    """
    ALTER TABLE games ADD COLUMN extra TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE players ADD COLUMN extra TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE sitting ADD COLUMN extra TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE sitting ADD COLUMN saves INTEGER NOT NULL DEFAULT 0;  /* To compare with the tally. */
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """,
    # No table changes. A turn may now be a position that was set, which an older release would take for
    # damage, and `previous_game` may stand beside a game under way. A series has more people than seats.
    "",
)
VERSION = len(MIGRATIONS)


def version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(connection: sqlite3.Connection, to: int = VERSION) -> None:
    for version in range(version_of(connection), to):
        connection.executescript(f"BEGIN; {MIGRATIONS[version]} PRAGMA user_version = {version + 1}; COMMIT;")

"""Reading around damage: game by game, so that a bad page costs only the games that are on it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from firmware_bridge.store import rows
from firmware_bridge.store.database import plain_errors
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.rows import StoredGame
from firmware_bridge.table.saved_state import SavedState

_LONGEST_GAP = 2000
"""A page holds about 50 games. After this many numbers in a row that fail, the rest is taken as lost."""
_NEXT = {
    -1: "SELECT number FROM games WHERE number < ? ORDER BY number DESC LIMIT 1",
    +1: "SELECT number FROM games WHERE number > ? ORDER BY number LIMIT 1",
}

T = TypeVar("T")


def each_game(
    connection: sqlite3.Connection,
    read: Callable[[sqlite3.Connection, int], T | None],
    beyond: int,
    step: int,
) -> Iterator[T | DamagedError]:
    """What `read` gives for each game beyond that number, upwards (+1) or downwards (-1), or its error."""
    number, failures = beyond, 0
    while failures < _LONGEST_GAP and number + step > 0:
        last, number = number, number + step
        try:
            with plain_errors():
                row = connection.execute(_NEXT[step], (last,)).fetchone()
                if row is None:
                    return
                if (row[0] - last) * step <= 0:
                    raise DamagedError("the games are out of order")
                number = row[0]
                found = read(connection, number)
        except DamagedError as error:
            failures += 1
            yield error
        else:
            failures = 0
            if found is not None:
                yield found


def salvage(
    connection: sqlite3.Connection,
) -> tuple[dict[int, StoredGame], SavedState | None, dict[str, str]]:
    """The games that can be read, a saved state that goes on from the newest of them, and the notes."""
    games: dict[int, StoredGame] = {}
    notes: dict[str, str] = {}
    newest_is_whole = False
    with suppress(DiskError):
        for found in each_game(connection, rows.read_game, 0, +1):
            newest_is_whole = isinstance(found, StoredGame)
            if isinstance(found, StoredGame):
                games[found.seated.number] = found
    with suppress(DamagedError, DiskError), plain_errors():
        notes = rows.read_notes(connection)
    if not games:
        return games, None, notes
    newest = games[max(games)]
    current = newest.seated
    if current.game.result or not newest_is_whole:
        current = current.followed_by(current.game.setup)
        games[current.number] = StoredGame(current, newest.played_at)
    return games, SavedState(current), notes

"""Games and the saved state, to rows and back."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, fields, replace
from functools import cache
from typing import Any, get_type_hints

import msgspec

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import GOLD, SIDES, Game, Move, Result, Setup, other
from firmware_bridge.rules.set_position import supply
from firmware_bridge.store.errors import DamagedError
from firmware_bridge.table.people import Count, Player, SeatedGame
from firmware_bridge.table.saved_state import Preferences, SavedState, Word

_SETUP_COLUMNS = ("platform", "east", "west", "steps")
_SEATED_COLUMNS = ("game", "number", "series", "east", "west")
_NO_TURNS = Game.new()


@dataclass(frozen=True)
class StoredGame:
    seated: SeatedGame
    played_at: str
    """ISO 8601, in UTC."""


def write_changes(
    connection: sqlite3.Connection,
    games: Mapping[int, StoredGame],
    saved_state: SavedState | None,
    notes: dict[str, str],
    saves: int,
) -> None:
    for stored in games.values():
        write_game(connection, stored)
    if saved_state:
        write_saved_state(connection, saved_state, saves)
        on_table = saved_state.current.number, saved_state.earlier and saved_state.earlier.number
        for number, stored in games.items():
            if number not in on_table and not stored.seated.game.moves:
                delete_game(connection, number)
    connection.executemany("REPLACE INTO notes VALUES (?, ?)", notes.items())


def write_game(connection: sqlite3.Connection, stored: StoredGame) -> None:
    """Adds or replaces a game. Only the turns that differ are written."""
    seated, game = stored.seated, stored.seated.game
    old, new = _moves(connection, seated.number), [str(move) for move in game.moves]
    result = astuple(game.result) if game.result else (None, None, None)
    header = game.setup.header()
    setup = [header.pop(column) for column in _SETUP_COLUMNS]
    extra = extra_json(seated, _SEATED_COLUMNS, setup=header)
    connection.execute(
        """INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET
            series = excluded.series, platform = excluded.platform, east = excluded.east,
            west = excluded.west, steps = excluded.steps, winner = excluded.winner,
            points = excluded.points, reason = excluded.reason, extra = excluded.extra,
            played_at = CASE WHEN ? THEN played_at ELSE excluded.played_at END""",
        (seated.number, seated.series, *setup, *result, stored.played_at, extra, old == new),
    )
    _write_players(connection, seated)
    kept = 0
    while kept < min(len(old), len(new)) and old[kept] == new[kept]:
        kept += 1
    connection.execute("DELETE FROM turns WHERE game = ? AND number > ?", (seated.number, kept))
    connection.executemany(
        "INSERT INTO turns VALUES (?, ?, ?)",
        [(seated.number, number, move) for number, move in enumerate(new[kept:], start=kept + 1)],
    )


def write_seats(connection: sqlite3.Connection, seated: SeatedGame) -> None:
    """Who plays a stored game, and nothing else of it."""
    row = connection.execute("SELECT extra FROM games WHERE number = ?", (seated.number,)).fetchone()
    extra = extra_json(seated, _SEATED_COLUMNS, setup=_extra(row).get("setup", {}))
    connection.execute("UPDATE games SET extra = ? WHERE number = ?", (extra, seated.number))
    _write_players(connection, seated)


def _write_players(connection: sqlite3.Connection, seated: SeatedGame) -> None:
    connection.executemany(
        "REPLACE INTO players VALUES (?, ?, ?, ?, ?)",
        [
            (
                seated.number,
                side,
                # JSON can carry half of a surrogate pair, but UTF-8 cannot.
                player.name.encode(errors="replace").decode(),
                player.points,
                extra_json(player, ("name", "points")),
            )
            for side, player in zip(SIDES, (seated.east, seated.west), strict=True)
        ],
    )


def write_saved_state(connection: sqlite3.Connection, saved_state: SavedState, saves: int) -> None:
    """Its games must have been written. One that leaves the table without a turn played is dropped."""
    before = connection.execute("SELECT current_game, previous_game FROM sitting").fetchone() or ()
    on_table = saved_state.current.number, saved_state.earlier and saved_state.earlier.number
    connection.execute("DELETE FROM sitting")
    connection.execute(
        "INSERT INTO sitting VALUES (1, :current, :previous, :unfinished, :brightness, :computer, :level, "
        ":beginner, :extra, :saves)",
        asdict(saved_state.preferences)
        | {
            "current": on_table[0],
            "previous": on_table[1],
            "unfinished": saved_state.unfinished and str(saved_state.unfinished),
            "extra": extra_json(
                saved_state,
                ("current", "previous", "tidied_away", "unfinished", "preferences"),
                preferences=saved_state.preferences,
            ),
            "saves": saves,
        },
    )
    for number in set(before) - set(on_table):
        connection.execute(
            "DELETE FROM games WHERE number = :n AND NOT EXISTS (SELECT 1 FROM turns WHERE game = :n)",
            {"n": number},
        )


def delete_game(connection: sqlite3.Connection, number: int) -> None:
    connection.execute("DELETE FROM games WHERE number = ?", (number,))


def read_saved_state(connection: sqlite3.Connection) -> SavedState | None:
    row = connection.execute("SELECT * FROM sitting").fetchone()
    if row is None:
        if connection.execute("SELECT 1 FROM games").fetchone():
            raise DamagedError("it does not say which game is on the table")
        return None
    with _checked("the saved state"):
        current, previous = (read_game(connection, row[key]) for key in ("current_game", "previous_game"))
        if not current or current.seated.game.result or (row["previous_game"] and not previous):
            raise BridgeError("the game on the table is missing")
        unfinished = Move.parse(row["unfinished"]) if row["unfinished"] else None
        position = current.seated.game.position
        # The computer's move is kept with its removals, and a person's without.
        if unfinished and unfinished not in position.legal_moves(removals=bool(unfinished.removals)):
            raise BridgeError(f"{unfinished} is not legal")
        extra = _extra(row)
        preferences = msgspec.convert(extra.pop("preferences", {}) | dict(row), Preferences, strict=False)
        if previous and not (previous.seated.game.moves and previous.seated.number < current.seated.number):
            raise BridgeError("the previous game cannot have come before it")
        saved_state = SavedState(
            current.seated, None, unfinished, preferences, **extra_fields(SavedState, extra)
        )
        return saved_state.following(previous.seated if previous else None).checked()


def read_saves(connection: sqlite3.Connection) -> int:
    """How often the saved state has been written."""
    with _checked("the saved state"):
        return _whole(dict(connection.execute("SELECT * FROM sitting").fetchone() or {}).get("saves", 0))


def read_notes(connection: sqlite3.Connection) -> dict[str, str]:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'notes'").fetchone():
        return {}
    return {str(name): str(value) for name, value in connection.execute("SELECT name, value FROM notes")}


def read_game(connection: sqlite3.Connection, number: int | None) -> StoredGame | None:
    """Plays the stored turns through the rules, so that damage cannot pass for a game."""
    row = connection.execute("SELECT * FROM games WHERE number = ?", (number,)).fetchone()
    if row is None:
        return None
    with _checked(f"game {number}"):
        extra = _extra(row)
        setup = Setup.parse(**{column: row[column] for column in _SETUP_COLUMNS}, **extra.pop("setup", {}))
        game, result = Game.new(setup).play_all(_moves(connection, row["number"])), _result(row)
        if result and result.declared:
            game = game.resign(other(result.winner)) if result.winner else game.agree_draw()
        if game.result != result:
            raise BridgeError("its turns do not give its result")
        return StoredGame(_seated(connection, row, game), _time(row))


def read_seats(connection: sqlite3.Connection, number: int) -> SeatedGame | None:
    """Who played, and the result. The game is not replayed, and has no turns."""
    row = connection.execute("SELECT * FROM games WHERE number = ?", (number,)).fetchone()
    if row is None:
        return None
    with _checked(f"game {number}"):
        return _seated(connection, row, replace(_NO_TURNS, result=_result(row)))


def numbers_its_guests(connection: sqlite3.Connection, number: int) -> bool:
    """False for a game that an older release wrote."""
    rows = connection.execute("SELECT * FROM players WHERE game = ?", (number,))
    return all("guest" in _extra(row) for row in rows)


def read_summary(connection: sqlite3.Connection, number: int) -> dict[str, Any] | None:
    """None for a game in which no turn was played. The game is not replayed for this."""
    row = connection.execute(
        """SELECT *, (SELECT max(number) FROM turns WHERE game = games.number) AS turns,
            EXISTS (SELECT 1 FROM turns WHERE game = games.number AND move LIKE 'position:%') AS carried_on
            FROM games WHERE number = ? AND turns""",
        (number,),
    ).fetchone()
    if row is None:
        return None
    with _checked(f"game {number}"):
        seated = _seated(connection, row, replace(_NO_TURNS, result=_result(row)))
        return _summary(seated, _whole(row["turns"]), _time(row), carried_on=bool(row["carried_on"]))


def read_outcomes(connection: sqlite3.Connection, below: int) -> list[dict[str, Any]]:
    """Of the games with the same players and result only the newest, with their count as `times`."""
    alike = connection.execute(
        """SELECT max(number) AS newest, count(*) FROM games
            JOIN players one ON one.game = number AND one.side = 'east'
            JOIN players other ON other.game = number AND other.side = 'west'
            WHERE number < ? AND EXISTS (SELECT 1 FROM turns WHERE game = games.number)
            GROUP BY one.name, one.extra, other.name, other.extra, winner, reason ORDER BY newest DESC""",
        (below,),
    ).fetchall()
    summaries = ((read_summary(connection, number), times) for number, times in alike)
    return [summary | {"times": times} for summary, times in summaries if summary]


def summary_of(stored: StoredGame) -> dict[str, Any]:
    game = stored.seated.game
    return _summary(stored.seated, len(game.moves), stored.played_at, carried_on=game.moves != game.turns)


def _summary(seated: SeatedGame, turns: int, when: str, *, carried_on: bool) -> dict[str, Any]:
    result = seated.game.result
    return {
        "number": seated.number,
        "series": seated.series,
        "series_winner": seated.series_winner,
        "players": {side: seated.player(side).as_json() for side in SIDES},
        "turns": turns,
        "result": result and asdict(result),
        "played_at": when,
        "carried_on": carried_on,
    }


def _seated(connection: sqlite3.Connection, row: sqlite3.Row, game: Game) -> SeatedGame:
    east, west = _players(connection, row["number"])
    more = extra_fields(SeatedGame, _extra(row))
    return SeatedGame(game, row["number"], _whole(row["series"]), east, west, **more)


def _moves(connection: sqlite3.Connection, game: int) -> list[str]:
    rows = connection.execute("SELECT move FROM turns WHERE game = ? ORDER BY number", (game,))
    return [str(move) for (move,) in rows]


def _players(connection: sqlite3.Connection, game: int) -> tuple[Player, Player]:
    found = connection.execute("SELECT * FROM players WHERE game = ?", (game,))
    rows = {row["side"]: _extra(row) | dict(row) for row in found}
    return msgspec.convert(rows["east"], Player), msgspec.convert(rows["west"], Player)


def _extra(row: sqlite3.Row) -> dict[str, Any]:
    """A database of version 1 is read as it is, without the column."""
    return msgspec.json.decode(dict(row).get("extra", "{}"), type=dict[str, Any])


def _whole(value: object) -> int:
    return msgspec.convert(value, Count)


def _time(row: sqlite3.Row) -> str:
    return msgspec.convert(row["played_at"], Word)


def _result(row: sqlite3.Row) -> Result | None:
    if (row["reason"], row["winner"], row["points"]) == (None, None, None):
        return None
    result = msgspec.convert(dict(row), Result)
    if not 0 <= result.points <= supply(GOLD) or (result.winner is None) != (
        result.reason in ("blocked", "agreed")
    ):
        raise BridgeError("no game can have its result")
    return result


@contextmanager
def _checked(what: str) -> Iterator[None]:
    """SQLite keeps no checksums, so damage can leave any value in any column."""
    try:
        yield
    except (BridgeError, LookupError, TypeError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise DamagedError(f"{what} cannot be read: {error}") from None


_type_hints = cache(get_type_hints)


def extra_json(record: Any, columns: Collection[str], **more: object) -> str:
    """A field that takes no part in comparisons is not kept."""
    names = (field.name for field in fields(record) if field.compare and field.name not in columns)
    return msgspec.json.encode({name: getattr(record, name) for name in names} | more).decode()


def extra_fields(record_type: type, extra: Mapping[str, Any]) -> dict[str, Any]:
    """Each value checked against its annotation. A field that was not stored keeps its default."""
    types = _type_hints(record_type, include_extras=True) if extra else {}
    return {name: msgspec.convert(value, types[name]) for name, value in extra.items() if name in types}

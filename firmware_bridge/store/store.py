"""Keeps the saved state and every game played, and holds in memory whatever the disk has not taken yet."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.store import people, rows
from firmware_bridge.store.copies import Copy, copy_of
from firmware_bridge.store.database import Database, blank, plain_errors
from firmware_bridge.store.directory import claim_directory
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.rows import StoredGame
from firmware_bridge.store.salvage import each_game, salvage
from firmware_bridge.store.tally import Tally
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.wording import sentence

DATABASE_NAME = "games.db"
_LARGEST_NUMBER = 2**63 - 1
_GAMES_AT_ONCE = 100

T = TypeVar("T")


class Store:
    """Any thread may stage and read. One thread flushes."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._claim = claim_directory(directory)
        self._database = Database(directory / DATABASE_NAME)
        self._tally = Tally(directory)
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._unsaved: dict[int, StoredGame] = {}
        self._notes: dict[str, str] = {}
        self._saved_notes: dict[str, str] = {}
        self._saved: SavedState | None = None
        self._saves = 0
        self._damaged = False
        self.saved_state: SavedState | None = None
        """The one last staged, or else the one found on the disk."""
        self.notice: str | None = None
        """What the players should know about damage, until the next start."""
        self.on_notice: Callable[[], None] = lambda: None
        self.on_staged: Callable[[], None] = lambda: None
        try:
            self._load()
        except BridgeError:
            os.close(self._claim)
            raise

    def stage(self, saved_state: SavedState) -> None:
        """Notes what the next `flush` is to write. It never waits for the disk."""
        now = _timestamp()
        with self._lock:
            known = _games_of(self.saved_state)
            games, last = _games_of(saved_state), self.saved_state
            if last and last.current.number < games[0].number:  # Other settings have pushed it off the table.
                games.append(last.kept_result.filed())
            for seated in games:
                if seated not in known:
                    self._unsaved[seated.number] = StoredGame(seated, now)
            self.saved_state = saved_state
        self.on_staged()

    def keep(self, name: str, value: object) -> None:
        """Stages a note: anything that msgspec can encode, which belongs to the table but to no game."""
        text = msgspec.json.encode(value).decode()
        with self._lock:
            changed, self._notes = self._notes.get(name) != text, self._notes | {name: text}
        if changed:
            self.on_staged()

    def recall(self, name: str, kind: type[T]) -> T | None:
        """The note last kept under this name, if it is of this kind. It never waits for the disk."""
        try:
            return msgspec.json.decode(self._notes.get(name, ""), type=kind)
        except msgspec.DecodeError:
            return None

    def flush(self) -> None:
        """Writes all that was staged, in one transaction. After a DiskError all of it is still staged."""
        with self._flushing:
            try:
                self._write()
            except DamagedError:
                self._salvage()
                try:
                    self._write()
                except DamagedError as error:
                    raise DiskError(error.cause) from None

    def copy(self) -> Copy:
        """Of all that is known, with what the disk has not taken yet."""
        with self._flushing:
            copy = Copy(blank(), whole=False) if self._damaged else copy_of(self._database)
            with self._lock:
                saved_state, unsaved, notes = self.saved_state, dict(self._unsaved), self._notes
        copy.add(_with_games_of(saved_state, unsaved) if not copy.whole else unsaved, saved_state, notes)
        for claim in people.claims(saved_state) - people.claims(self._saved):
            people.grant(copy.connection, claim)
        return copy

    def amend(self, change: Callable[[sqlite3.Connection], None]) -> None:
        """Changes what is stored, while no table runs. Nothing that it takes out is left in the files."""
        with closing(self.copy()) as copy, plain_errors():
            if not copy.whole:
                raise DamagedError("the saved games are damaged")
            change(copy.connection)
            # SQLite leaves old values in free space. So the file is replaced whole, by one that has none.
            copy.connection.execute("VACUUM")
            self.replace(copy, set_aside=False)
        if self._database.has_log:
            raise DiskError("the change is saved, but the old contents stay in the file until the next start")

    def names(self) -> list[str]:
        """Of everybody who has played, or has a seat."""
        with self._database.reading() as connection:
            return people.names(connection, self.saved_state)

    def require_one_person(self, name: str, another: str) -> None:
        with self._database.reading() as connection:
            people.require_one_person(connection, name, another)

    def replace(self, copy: Copy, *, set_aside: bool) -> None:
        """Holds only what the copy does from now on. `set_aside` keeps the old files, for damaged ones."""
        with self._flushing:
            if set_aside:
                self._salvage()  # In case the new file cannot be written.
                self._start_afresh()
            self._tally.write(0)
            self._tally.sync()
            self._database.replace(copy.connection)
            with self._lock:
                self._unsaved, self.notice = {}, None
                self._load_from(copy.connection)
            self._checkpoint()
        self.on_notice()

    def sync_tally(self) -> None:
        """Apart from `flush`, so that the phones need not wait for it."""
        self._tally.sync()

    def past_games(self, before: int | None, count: int) -> list[dict[str, Any]]:
        """Summaries, newest first, of the games that have left the table with a turn played.

        Those that cannot be read are left out, with a notice.
        """
        with self._lock:
            saved_state, unsaved = self.saved_state, dict(self._unsaved)
        if saved_state is None:
            return []
        below = (
            saved_state.current.number if before is None else max(0, min(before, saved_state.current.number))
        )
        games = [
            rows.summary_of(stored)
            for number, stored in unsaved.items()
            if number < below and stored.seated.game.moves
        ]
        if not self._damaged:
            saved = self._saved_summaries(below, count + len(unsaved))
            games += [game for game in saved if game["number"] not in unsaved]
        return sorted(games, key=lambda game: -game["number"])[:count]

    def outcomes(self) -> Iterable[dict[str, Any]]:
        """Of all past games, as `past_games` gives them. One with `times` stands for so many like it."""
        with self._lock:
            below = self.saved_state.current.number if self.saved_state else 0
            all_saved = not self._damaged and all(number >= below for number in self._unsaved)
        if all_saved:
            with suppress(DamagedError), self._database.reading() as connection:
                return rows.read_outcomes(connection, below)
        return self._game_by_game()

    def game(self, number: int) -> StoredGame | None:
        """A past game, or the one on the table."""
        with self._lock:
            stored = self._unsaved.get(number)
        if stored or self._damaged or not 0 < number <= _LARGEST_NUMBER:
            return stored
        with self._database.reading() as connection:
            return rows.read_game(connection, number)

    def close(self) -> None:
        self._database.close()
        os.close(self._claim)

    def _load(self) -> None:
        try:
            with self._database.reading() as connection:
                self._load_from(connection)
        except DamagedError:
            self._salvage()
            self._tell(Message("warning.damaged"))
            return
        except DiskError as error:
            # Starting afresh would write over these games once the disk came back.
            raise BridgeError(f"the games cannot be read: {error}", file=str(self._database.path)) from None
        if self._tally.read() > self._saves:
            self._tell(Message("warning.turns_lost"))
        if self._database.has_log:
            self._checkpoint()

    def _load_from(self, connection: sqlite3.Connection) -> None:
        self.saved_state = self._saved = rows.read_saved_state(connection)
        self._saves = rows.read_saves(connection)
        with suppress(DamagedError), plain_errors():
            self._notes = self._saved_notes = rows.read_notes(connection)

    def _game_by_game(self) -> Iterator[dict[str, Any]]:
        """Slow, but it reads around damage, and reads version 1. Between its pages a turn can be saved."""
        before = None
        while page := self.past_games(before, _GAMES_AT_ONCE):
            yield from page
            before = page[-1]["number"]

    def _saved_summaries(self, below: int, count: int) -> list[dict[str, Any]]:
        summaries, whole = [], True
        try:
            with self._database.reading() as connection:
                for found in each_game(connection, rows.read_summary, below, -1):
                    if isinstance(found, DamagedError):
                        whole = False
                    else:
                        summaries.append(found)
                    if len(summaries) >= count:
                        break
        except DamagedError:
            whole = False
        if not whole:
            self._tell(Message("warning.history_damaged"))
        return summaries

    def _write(self) -> None:
        if self._damaged:
            self._start_afresh()
        with self._lock:
            saved_state, unsaved, notes = self.saved_state, dict(self._unsaved), self._notes
        if saved_state == self._saved and not unsaved and notes == self._saved_notes:
            return
        with self._database.writing() as connection:
            new_notes = dict(notes.items() - self._saved_notes.items())
            rows.write_changes(connection, unsaved, saved_state, new_notes, self._saves + 1)
            for claim in people.claims(saved_state) - people.claims(self._saved):
                people.grant(connection, claim)
        before, self._saved, self._saved_notes = self._saved, saved_state, notes
        with self._lock:
            self._unsaved = {n: stored for n, stored in self._unsaved.items() if stored is not unsaved.get(n)}
        if saved_state:
            self._saves += 1
            self._tally.write(self._saves)
            if not before or before.current.number != saved_state.current.number:
                self._checkpoint()

    def _checkpoint(self) -> None:
        # All is safe in the log meanwhile, and the next save meets the same trouble and reports it.
        with suppress(DamagedError, DiskError):
            self._database.checkpoint()

    def _salvage(self) -> None:
        """Stages all that can still be read, for a new database."""
        with suppress(DamagedError, DiskError), self._database.reading() as connection:
            games, saved_state, notes = salvage(connection)
            with self._lock:
                self.saved_state = self.saved_state or saved_state
                self._unsaved, self._notes = games | self._unsaved, notes | self._notes
        with self._lock:
            self._unsaved = _with_games_of(self.saved_state, self._unsaved)
        self._damaged = True

    def _start_afresh(self) -> None:
        kept = self._database.set_aside()
        self._damaged, self._saved, self._saved_notes = False, None, {}
        self._tell(Message("warning.set_aside", file=kept.name))

    def _tell(self, message: Message) -> None:
        notice = sentence(message)
        if notice != self.notice:
            self.notice = notice
            self.on_notice()


def _games_of(saved_state: SavedState | None) -> list[SeatedGame]:
    return [seated for seated in (saved_state.earlier, saved_state.current) if seated] if saved_state else []


def _with_games_of(saved_state: SavedState | None, games: dict[int, StoredGame]) -> dict[int, StoredGame]:
    known = [games[seated.number].seated for seated in _games_of(saved_state) if seated.number in games]
    lacking = (seated for seated in _games_of(saved_state) if seated not in known)
    return games | {seated.number: StoredGame(seated, _timestamp()) for seated in lacking}


def _timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

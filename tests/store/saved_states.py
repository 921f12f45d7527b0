"""Saved states to store, and a disk that is full."""

import resource
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from firmware_bridge.rules import Game, Setup, read_record
from firmware_bridge.store import rows
from firmware_bridge.store.store import DATABASE_NAME, Store
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.saved_state import SavedState

GAMES = Path(__file__).parents[1] / "samples" / "games"


def sample(name):
    return read_record((GAMES / f"{name}.txt").read_text())


def played(moves, saved_state=None):
    saved_state = saved_state or SavedState.first(Setup())
    game = saved_state.current.game.play_all(moves.split())
    return replace(saved_state, current=replace(saved_state.current, game=game), previous=None)


def left(game, saved_state=None):
    """The saved state once this game has been played at it, and has ended or been set aside."""
    saved_state = saved_state or SavedState.first(Setup())
    previous = replace(saved_state.current, game=game)
    return replace(saved_state, current=previous.followed_by(Setup()), previous=previous)


def save(store, *saved_states):
    for saved_state in saved_states:
        store.stage(saved_state)
        store.flush()


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@contextmanager
def full_disk():
    """The kernel refuses this process every write to a file, even if it is root."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def fill(directory, count):
    game = Game.new(Setup()).play("red@a1").agree_draw()
    with closing(Store(directory)) as store:
        save(store, left(game, SavedState(SeatedGame(game, count))))
    with closing(sqlite3.connect(directory / DATABASE_NAME)) as connection, connection:
        for number in range(1, count):
            rows.write_game(connection, rows.StoredGame(SeatedGame(game, number), "2026-01-01T00:00:00Z"))

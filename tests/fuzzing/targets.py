"""Each parser of ours with the inputs to start from, and what must hold whatever bytes it is given.

A target may raise BridgeError, which users see as a message. Any other exception is a finding.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from firmware_bridge.daemon.backup import check_backup
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import read_record, write_record
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.settings.calibration import encode_calibration, parse_calibration
from firmware_bridge.settings.loading import load_settings_file, parse_settings
from firmware_bridge.settings.template import settings_text
from firmware_bridge.store import archive, rows
from firmware_bridge.store.copies import copy_of_bytes
from firmware_bridge.store.database import blank, plain_errors
from firmware_bridge.store.salvage import salvage
from firmware_bridge.table import SavedState
from firmware_bridge.textfile import decode
from firmware_bridge.trace import RecordedTable, replay
from firmware_bridge.wording import translated
from firmware_bridge.wording.catalogues import language
from hw.interfaces import ButtonChange, Levels
from hw.pico.lines import frame
from tests.hw.test_pico_session import GREETING, LINE, new_session
from tests.released.release import KEPT

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS / "samples"
FOUND = Path(__file__).with_name("found")
"""Inputs that once broke a parser, each named after its target."""


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


def record(data):
    game = read_record(decode(data))
    again = read_record(write_record(game))
    assert (again.setup, again.moves, again.result) == (game.setup, game.moves, game.result)


def trace(data):
    _publish(replay(decode(data)).state)


def settings(data):
    read = parse_settings(decode(data), KEPT / "settings.toml")
    assert parse_settings(decode(settings_text(read).encode()), read.path) == read


def calibration(data):
    board = _board()
    read = parse_calibration(decode(data), board)
    assert parse_calibration(decode(encode_calibration(read)), board) == read
    table = RecordedTable(SavedState.first(board.setup), read.profile(), board.setup)
    for t, level in enumerate((512, 1023, 0, 612)):
        table.read(3 * t, dict.fromkeys(read.cells, 512) | {"a1": level})
    _publish(table.view().state)


def serial(data):
    """Each line gets its checksum, which no fuzzer would find. A blank one lets time pass."""
    session, now, latest, down = new_session(), 0, 0, set()
    for arrival in data.split(b"\n\n"):
        now += len(arrival) % 7 / 4
        lines = [frame(line.decode()) if line.isascii() else line for line in arrival.split(b"\n")]
        for reading in session.receive(b"".join(lines), now):
            assert latest <= reading.t <= now
            latest = reading.t
            if isinstance(reading, Levels):
                assert len(reading.values) == 2
                assert max(reading.values) < 1024
            elif isinstance(reading, ButtonChange):
                assert reading.down != (reading.name in down)
                down ^= {reading.name}
        assert session.outgoing().isascii()
    assert Levels(now, (512, 613)) in session.receive(b"\n" + GREETING + LINE, now), "it never heals"


def backup(data):
    _play_on(check_backup(data, _board()).games)


def database(data):
    """The games inside a backup, behind the zip's checksum."""
    _play_on(copy_of_bytes(data, "games.db"))


def database_rows(data):
    """A sound database file with any values in it, given as JSON."""
    with closing(blank()) as connection:
        try:
            for table, *values in json.loads(data):
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
        except (sqlite3.Error, ValueError, TypeError, OverflowError, RecursionError):
            raise BridgeError("these are no rows") from None
        database(connection.serialize())


def _play_on(copy):
    with closing(copy), plain_errors():
        games, saved_state, _ = salvage(copy.connection)
    for stored in games.values():
        _publish(rows.summary_of(stored))
        write_record(stored.seated.game)
    if saved_state:
        setup = saved_state.current.game.setup
        table = RecordedTable(saved_state, SensorProfile(), setup)
        table.read(0, dict.fromkeys(setup.platform.cells, 0))
        table.advance(10)
        _publish(table.view().state)


def _publish(state):
    json.dumps(translated(state, language("de")), allow_nan=False, ensure_ascii=False).encode()


@cache
def _board():
    return load_settings_file(KEPT / "pico.toml")


def _files(*paths):
    return [path.read_bytes() for path in paths]


def _openings(*paths):
    return [b"".join(data.splitlines(keepends=True)[:60]) for data in _files(*paths)]


def _databases():
    return _files(KEPT / "data/games.db", *TESTS.glob("store/databases/*.db"))


def _rows(content):
    with closing(copy_of_bytes(content, "games.db")) as copy:
        ask = copy.connection.execute
        tables = [name for (name,) in ask("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return json.dumps(
            [[table, *row] for table in tables for row in ask(f"SELECT * FROM {table}")]
        ).encode()


def _backups():
    board = {"settings.toml": KEPT / "pico.toml", "calibration.json": KEPT / "pico.calibration.json"}
    files = {name: path.read_bytes() for name, path in board.items()}
    return [archive.pack({"games.db": content} | files) for content in _databases()]


def _without_comments(data):
    return b"".join(line for line in data.splitlines(keepends=True) if not line.startswith(b"#"))


_LOOSE_RECORD = 'Sunday\nNo;East;West\nplatform;ooo/o.o/ooo\n1);"red@a1";blue@c3.\n2: a1->a2 c3\u2192c2\n'
_BUSY_TRACE = b"""{"trace": 1, "platform": "3x3", "sensors": "presence", "touch": "free", "game": 2, \
"moves": ["red@a1"], "ignored": ["c1"], "players": {"east": {"name": "Sun", "points": 3}, \
"west": {"name": "", "points": 0}}, "preferences": {"brightness": 0.5, "computer": "west", "level": "gentle"}}
{"t": 0, "cells": {"a1": 1, "b2": 0}}
{"t": 1, "found": "blue@c3"}
{"t": 2, "cells": {"c3": 1}}
{"t": 3, "button": "east-gold"}
{"t": 4, "command": "move", "body": {"move": "gold@c1"}}
{"t": 5, "hold": "undo"}
{"t": 6, "button": "undo"}
{"t": 7, "command": "answer", "body": {"option": 0}}
{"t": 8, "offline": "It is unplugged."}
{"t": 9, "chamber": 1, "held": "west-left"}
"""
_CONVERSATION = b"""HELLO maya-bridge 1 firmware 2
READ 10 0 0 02000200
READ 20 0 0 02000200

READ 1073741823 65535 64 02000265

READ 900 1 3 00000000
ERROR ValueError('invalid pin')

HELLO maya-bridge 2"""

TARGETS = {
    "record": Target(
        record, lambda: [*_files(KEPT / "record.txt", *SAMPLES.glob("games/*.txt")), _LOOSE_RECORD.encode()]
    ),
    "trace": Target(
        trace, lambda: [*_openings(KEPT / "trace.jsonl", *SAMPLES.glob("field/*.jsonl")), _BUSY_TRACE]
    ),
    "settings": Target(settings, lambda: [*map(_without_comments, _files(*KEPT.glob("*.toml")))]),
    "calibration": Target(calibration, lambda: _files(KEPT / "pico.calibration.json")),
    "serial": Target(serial, lambda: [_CONVERSATION]),
    "backup": Target(backup, _backups),
    "database": Target(database, _databases),
    "rows": Target(database_rows, lambda: [*map(_rows, _databases())]),
}

"""Where the page listens, and the note of it that `maya-bridge pair` reads."""

import json
import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from firmware_bridge.files import replace_file
from firmware_bridge.store.store import DATABASE_NAME
from web.address import DEFAULT_PORT
from web.key import TableKey

ADDRESS_NAME = "address.json"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listening:
    host: str
    port: int
    open_table: bool = False
    """Whether phones may act without the table key."""
    names: tuple[str, ...] = ()
    """Host names to answer to, beside the machine's own."""


class _Note(msgspec.Struct):
    host: Annotated[str, msgspec.Meta(min_length=1)]
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]


def noted_address(directory: Path, port: int | None = None, *, or_else: str = "127.0.0.1") -> Listening:
    """Where the page last listened. If that is not known, then on the host `or_else` and the usual port."""
    try:
        note = msgspec.json.decode((directory / ADDRESS_NAME).read_bytes(), type=_Note)
    except (OSError, msgspec.DecodeError, RecursionError, UnicodeError):
        note = _Note(or_else, DEFAULT_PORT)
    return Listening(note.host, note.port if port is None else port)


def note_address(directory: Path, host: str, port: int) -> None:
    """Writes only if the address has changed, to spare the SD card."""
    path, text = directory / ADDRESS_NAME, json.dumps({"host": host, "port": port}).encode() + b"\n"
    with suppress(OSError):
        if path.read_bytes() == text:
            return
    try:
        replace_file(path, text)
    except OSError as error:
        _log.warning("Cannot write %s, so `maya-bridge pair` may show a wrong port: %s", path, error.strerror)


def table_key(directory: Path) -> TableKey:
    """A table that has been served and played at is expected to have one already."""
    used = all(os.path.lexists(directory / name) for name in (ADDRESS_NAME, DATABASE_NAME))
    return TableKey(directory, expected=used)
